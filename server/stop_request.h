// The reasons for which the server stops: SIGINT, SIGTERM, SIGHUP or a failure. A second signal
// ends the process at once. Thread-safe.

#ifndef MANDEL_SERVER_STOP_REQUEST_H_
#define MANDEL_SERVER_STOP_REQUEST_H_

#include <chrono>
#include <condition_variable>

#include "absl/status/status.h"
#include "program/interrupt_watcher.h"
#include "program/mutex.h"

namespace mandel {

class StopRequest {
 public:
  // Make it before any other thread starts, so that they all inherit the blocked signals.
  StopRequest();

  void Fail(const absl::Status& status);

  // Returns once there is a reason to stop.
  void Wait();

  // Returns after `time`, or sooner if there is a failure.
  void PauseUnlessFailed(std::chrono::nanoseconds time);

  // The first failure so far, or OK.
  absl::Status failure();

 private:
  void NoteSignal(int signal);

  Mutex mutex_;
  std::condition_variable changed_;
  bool signalled_ ABSL_GUARDED_BY(mutex_) = false;
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  cli::InterruptWatcher watcher_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_STOP_REQUEST_H_
