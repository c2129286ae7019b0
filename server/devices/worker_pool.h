// The threads that do all heavy work on the CPU: iterating, encoding, planning, orbits and
// searches. They decide nothing: each takes the next turn from the source. Thread-safe.

#ifndef MANDEL_SERVER_DEVICES_WORKER_POOL_H_
#define MANDEL_SERVER_DEVICES_WORKER_POOL_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <thread>
#include <vector>

#include "program/mutex.h"
#include "server/devices/work_source.h"

namespace mandel {

class WorkerPool {
 public:
  static constexpr char kName[] = "cpu";
  // Small enough that four cores share a tile, and that its samples stay in the second-level cache.
  static constexpr int64_t kPatchSamples = int64_t{128} * 128;
  // About what a count and a fraction for each sample take, with the orbits in flight.
  static constexpr int64_t kProgressBytes = 12 * kPatchSamples;

  WorkerPool(int threads, WorkSource& source);
  ~WorkerPool() { Stop(); }

  // Says that the source has new work.
  void Wake();

  // Waits for the turns under way, and takes no more.
  void Stop();

  int size() const { return size_; }
  // How many threads are in a turn.
  int busy() const { return busy_; }

 private:
  void Work();
  bool AwaitWake();

  const int size_;
  WorkSource& source_;
  std::atomic<int> busy_ = 0;
  std::atomic<bool> stopped_ = false;
  Mutex mutex_;
  std::condition_variable changed_;
  bool woken_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::jthread> threads_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_DEVICES_WORKER_POOL_H_
