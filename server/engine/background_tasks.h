// Runs long computations, such as reference orbits and searches, as slices in the frames' lane of
// the worker pool. An address has at most one slice for each worker there, and its other slices
// wait their turn here. So however many it asks for, others keep their share. Thread-safe.

#ifndef MANDEL_SERVER_ENGINE_BACKGROUND_TASKS_H_
#define MANDEL_SERVER_ENGINE_BACKGROUND_TASKS_H_

#include <deque>
#include <map>
#include <string>

#include "program/mutex.h"
#include "server/devices/worker_pool.h"

namespace mandel {

class BackgroundTasks {
 public:
  // Stop the workers before destroying this.
  explicit BackgroundTasks(WorkerPool& workers) : workers_(workers) {}

  void Post(const std::string& address, WorkerPool::Task slice);

 private:
  struct Backlog {
    std::deque<WorkerPool::Task> slices;
    int runners = 0;  // Tasks in the pool, each of which runs the next slice.
  };
  using Backlogs = std::map<std::string, Backlog>;

  void Run(Backlogs::iterator backlog);

  WorkerPool& workers_;
  Mutex mutex_;
  Backlogs backlogs_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_BACKGROUND_TASKS_H_
