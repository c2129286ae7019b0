// Watches the renders under way, to fail one when its timeout comes, or all when the engine ends.
// Thread-safe.

#ifndef MANDEL_SERVER_ENGINE_OPEN_RENDERS_H_
#define MANDEL_SERVER_ENGINE_OPEN_RENDERS_H_

#include <condition_variable>
#include <map>
#include <memory>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "program/mutex.h"
#include "server/engine/render.h"

namespace mandel {

class OpenRenders {
 public:
  explicit OpenRenders(TimeSource now);
  ~OpenRenders();

  // After FailAll, this fails the render at once.
  void Add(Clock::time_point deadline, const std::shared_ptr<Render>& render);
  void Remove(Clock::time_point deadline, const Render& render);

  Clock::time_point now() const { return now_(); }
  void Wake();

  // Only the first call's status is used.
  void FailAll(const absl::Status& status);

 private:
  using Key = std::pair<Clock::time_point, const Render*>;

  void Watch();

  const TimeSource now_;
  Mutex mutex_;
  std::condition_variable changed_;
  std::map<Key, std::shared_ptr<Render>> by_deadline_ ABSL_GUARDED_BY(mutex_);
  Clock::time_point next_look_ ABSL_GUARDED_BY(mutex_);
  absl::Status ended_ ABSL_GUARDED_BY(mutex_);
  std::jthread watcher_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_OPEN_RENDERS_H_
