// The reasons for which the server stops: SIGINT, SIGTERM, SIGHUP or a failure. A second signal
// ends the process at once. Thread-safe.

#ifndef MANDEL_SERVER_STOP_REQUEST_H_
#define MANDEL_SERVER_STOP_REQUEST_H_

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "absl/status/status.h"
#include "program/interrupt_watcher.h"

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

  std::mutex mutex_;
  std::condition_variable changed_;
  bool signalled_ = false;  // Guarded by mutex_, as is the next.
  absl::Status failure_;
  cli::InterruptWatcher watcher_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_STOP_REQUEST_H_
