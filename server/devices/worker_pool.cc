#include "server/devices/worker_pool.h"

#include <pthread.h>

#include <utility>

namespace mandel {

WorkerPool::WorkerPool(int threads) : size_(threads) {
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { Work(); });
}

void WorkerPool::Post(Lane lane, Task task) {
  {
    const Lock lock(mutex_);
    if (stopped_) return;
    (lane == Lane::kTile ? tile_tasks_ : frame_tasks_).push_back(std::move(task));
  }
  posted_.notify_one();
}

void WorkerPool::Stop() {
  {
    const Lock lock(mutex_);
    stopped_ = true;
  }
  posted_.notify_all();
  threads_.clear();
  // A task may post another as it is destroyed, so these outlive the lock.
  std::deque<Task> dropped[2];
  const Lock lock(mutex_);
  dropped[0].swap(tile_tasks_);
  dropped[1].swap(frame_tasks_);
}

int WorkerPool::busy() const {
  const Lock lock(mutex_);
  return busy_;
}

void WorkerPool::Work() {
  pthread_setname_np(pthread_self(), "mandel-worker");
  Lock lock(mutex_);
  while (true) {
    posted_.wait(lock, [this]() MANDEL_REQUIRES(mutex_) {
      return stopped_ || !tile_tasks_.empty() || !frame_tasks_.empty();
    });
    if (stopped_) return;
    const bool frame = share_.SecondGoes(!tile_tasks_.empty(), !frame_tasks_.empty());
    std::deque<Task>& tasks = frame ? frame_tasks_ : tile_tasks_;
    Task task = std::move(tasks.front());
    tasks.pop_front();
    ++busy_;
    lock.unlock();
    const Clock::time_point start = Clock::now();
    std::move(task)();
    task = nullptr;
    const Duration time = Clock::now() - start;
    lock.lock();
    --busy_;
    share_.Charge(frame, time);
  }
}

}  // namespace mandel
