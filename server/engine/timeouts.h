// Fails each open request when its time is up, or all of them when the engine ends. Thread-safe.

#ifndef MANDEL_SERVER_ENGINE_TIMEOUTS_H_
#define MANDEL_SERVER_ENGINE_TIMEOUTS_H_

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "program/mutex.h"
#include "server/clock.h"

namespace mandel {

struct Timeout {
  Duration time;
  std::string_view message;  // A literal.
};

class Timeouts {
 public:
  using Key = std::pair<Clock::time_point, uint64_t>;
  // It may still run just after Remove, so it must own what it uses.
  using Fail = std::function<void(const absl::Status&)>;

  explicit Timeouts(TimeSource now);
  ~Timeouts() { Stop(); }

  // After FailAll, this calls `fail` at once.
  Key Add(const Timeout& timeout, Fail fail);
  void Remove(const Key& key);

  // Call when the clock has jumped ahead.
  void Wake();

  // Only the first call's status is used.
  void FailAll(const absl::Status& status);
  // Cancels what is open, and waits for any `fail` that a timeout has begun.
  void Stop();

 private:
  struct Entry {
    std::string_view message;
    Fail fail;
  };

  void Watch();

  const TimeSource now_;
  Mutex mutex_;
  std::condition_variable changed_;
  std::map<Key, Entry> by_deadline_ ABSL_GUARDED_BY(mutex_);
  uint64_t added_ ABSL_GUARDED_BY(mutex_) = 0;
  Clock::time_point next_look_ ABSL_GUARDED_BY(mutex_);
  absl::Status ended_ ABSL_GUARDED_BY(mutex_);
  std::jthread watcher_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_TIMEOUTS_H_
