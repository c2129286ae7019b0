#include "server/devices/worker_pool.h"

#include <pthread.h>

#include <memory>

#include "kernels/cpu/patch_run.h"

namespace mandel {
namespace {

struct StartedPatch final : Assignment::Progress {
  explicit StartedPatch(const Patch& patch) : run(patch) {}

  PatchRun run;
  Duration compute_time = {};
};

// Calls `advance` until it returns true, or else until a slice has passed since `start`.
template <class Advance>
bool RunForASlice(Clock::time_point start, Advance&& advance) {
  while (!advance()) {
    if (Clock::now() >= start + kSlice) return false;
  }
  return true;
}

bool RunPatch(Clock::time_point start, Assignment& patch) {
  if (!patch.progress) patch.progress = std::make_unique<StartedPatch>(patch.patch());
  auto& started = static_cast<StartedPatch&>(*patch.progress);
  const bool done = RunForASlice(start, [&started] { return started.run.Advance(); });
  const int undecided = done ? started.run.Finish(patch.destination()) : 0;
  started.compute_time += Clock::now() - start;
  if (done && patch.keeps_samples()) patch.Keep(started.run.TakeSamples());
  if (done) patch.Finish(undecided, started.compute_time);
  return done;
}

void RunTurn(Turn& turn) {
  const Clock::time_point start = Clock::now();
  Task& task = turn.task;
  if (task.patch ? RunPatch(start, *task.patch) : RunForASlice(start, task.chore)) task = {};
  turn.time = Clock::now() - start;
}

}  // namespace

WorkerPool::WorkerPool(int threads, WorkSource& source) : size_(threads), source_(source) {
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { Work(); });
}

void WorkerPool::Wake() {
  {
    const Lock lock(mutex_);
    woken_ = true;
  }
  changed_.notify_one();
}

void WorkerPool::Stop() {
  {
    const Lock lock(mutex_);
    stopped_ = true;
  }
  changed_.notify_all();
  threads_.clear();
}

bool WorkerPool::AwaitWake() {
  Lock lock(mutex_);
  changed_.wait(lock, [this]() MANDEL_REQUIRES(mutex_) { return woken_ || stopped_; });
  woken_ = false;
  return !stopped_;
}

void WorkerPool::Work() {
  pthread_setname_np(pthread_self(), "mandel-worker");
  while (AwaitWake()) {
    while (const auto turn = stopped_ ? nullptr : source_.Take({kPatchSamples, kProgressBytes})) {
      if (++busy_ < size_ && source_.has_work()) Wake();
      RunTurn(*turn);
      --busy_;
    }
  }
}

}  // namespace mandel
