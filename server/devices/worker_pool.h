// The threads that do all heavy work on the CPU: iterating, encoding, orbits and searches.
//
// Tasks run in order within a lane. Tile tasks go first, but while both lanes wait, frames get an
// eighth of the time. Nothing is pre-empted, so a task should end within a few milliseconds, and
// post its own continuation if there is more to do. Thread-safe.

#ifndef MANDEL_SERVER_DEVICES_WORKER_POOL_H_
#define MANDEL_SERVER_DEVICES_WORKER_POOL_H_

#include <chrono>
#include <condition_variable>
#include <deque>
#include <thread>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "program/mutex.h"
#include "server/devices/patch_source.h"
#include "server/devices/time_share.h"

namespace mandel {

// Calls `advance` until it returns true, or else for as long as a task should run.
template <class Advance>
bool RunForASlice(Advance advance) {
  const Clock::time_point end = Clock::now() + std::chrono::milliseconds(2);
  while (!advance()) {
    if (Clock::now() >= end) return false;
  }
  return true;
}

class WorkerPool {
 public:
  using Task = absl::AnyInvocable<void() &&>;

  explicit WorkerPool(int threads);
  ~WorkerPool() { Stop(); }

  void Post(Lane lane, Task task);

  // Waits for the tasks that are running, and drops all others, now and later.
  void Stop();

  int size() const { return size_; }
  // How many threads are running a task.
  int busy() const;

 private:
  void Work();

  const int size_;
  mutable Mutex mutex_;
  std::condition_variable posted_;
  std::deque<Task> tile_tasks_ ABSL_GUARDED_BY(mutex_);
  std::deque<Task> frame_tasks_ ABSL_GUARDED_BY(mutex_);
  TimeShare share_ ABSL_GUARDED_BY(mutex_){7};
  int busy_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::jthread> threads_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_DEVICES_WORKER_POOL_H_
