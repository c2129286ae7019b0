#include "server/devices/cpu_device.h"

#include <algorithm>
#include <deque>
#include <latch>
#include <numeric>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "kernels/cpu/patch_run.h"
#include "program/mutex.h"
#include "server/devices/time_share.h"
#include "server/devices/usable_cores.h"

namespace mandel {
namespace {

constexpr char kName[] = "cpu";
// Small enough that four cores share a tile, and that its samples stay in the second-level cache.
constexpr int64_t kPatchSamples = int64_t{128} * 128;
constexpr int kSlicesUntilSlow = 10;
// Parked patches take long turns, so that those of like cost finish one by one and not all at once.
constexpr int kSlicesPerParkedTurn = 100;
constexpr int kParkedPerWorker = 16;

class StartedPatch {
 public:
  explicit StartedPatch(std::unique_ptr<Assignment> assignment)
      : assignment_(std::move(assignment)) {}

  // Runs one slice, and returns how long it took.
  Duration RunSlice() {
    done_ = assignment_->abandoned();
    if (done_) return {};
    ++slices_;
    const Clock::time_point start = Clock::now();
    if (!run_) run_.emplace(assignment_->patch());
    done_ = RunForASlice([this] { return run_->Advance(); });
    const int undecided = done_ ? run_->Finish(assignment_->destination()) : 0;
    const Duration time = Clock::now() - start;
    compute_time_ += time;
    if (done_) assignment_->Finish(undecided, compute_time_);
    return time;
  }

  bool done() const { return done_; }
  bool abandoned() const { return assignment_->abandoned(); }
  bool slow() const { return slices_ >= kSlicesUntilSlow; }
  bool turn_is_over() const { return (slices_ - kSlicesUntilSlow) % kSlicesPerParkedTurn == 0; }

 private:
  std::unique_ptr<Assignment> assignment_;
  std::optional<PatchRun> run_;
  Duration compute_time_ = {};
  int64_t slices_ = 0;
  bool done_ = false;
};

// Feeds one lane's patches to the workers. A pump is a task that runs a slice and posts itself
// again. There is at most one for each worker, and none when the lane is empty.
class LanePumps {
 public:
  LanePumps(Lane lane, const DeviceContext& context)
      : lane_(lane), source_(*context.source), workers_(*context.workers) {}

  void AddPump() {
    {
      const Lock lock(mutex_);
      if (pumps_ == workers_.size()) return;
      ++pumps_;
    }
    Post(nullptr);
  }

 private:
  using PatchPtr = std::unique_ptr<StartedPatch>;

  void Post(PatchPtr patch) {
    workers_.Post(lane_, [this, patch = std::move(patch)]() mutable { Pump(std::move(patch)); });
  }

  void Pump(PatchPtr patch) {
    if (!patch) {
      patch = NextOrRetire();
      if (!patch) return;
      AddPump();  // There may be more.
    }
    const bool was_parked = patch->slow();
    const Duration time = patch->RunSlice();
    if (patch->done()) patch.reset();
    {
      const Lock lock(mutex_);
      share_.Charge(was_parked, time);
      if (patch && patch->slow()) {
        const auto place = patch->turn_is_over() ? parked_.end() : parked_.begin();
        parked_.insert(place, std::exchange(patch, nullptr));
      }
    }
    Post(std::move(patch));
  }

  // Asks the source under the lock, so that a pump cannot retire past an AddPump for new work.
  PatchPtr NextOrRetire() {
    const Lock lock(mutex_);
    std::erase_if(parked_, [](const PatchPtr& patch) { return patch->abandoned(); });
    const int room = kParkedPerWorker * workers_.size() - static_cast<int>(parked_.size());
    if (!share_.SecondGoes(room > 0, !parked_.empty())) {
      const Demand demand = {kName, kPatchSamples, workers_.size(), room};
      if (auto assignment = source_.Take(lane_, demand)) {
        return std::make_unique<StartedPatch>(std::move(assignment));
      }
      if (!share_.SecondGoes(false, !parked_.empty())) {
        --pumps_;
        return nullptr;
      }
    }
    PatchPtr patch = std::move(parked_.front());
    parked_.pop_front();
    return patch;
  }

  const Lane lane_;
  PatchSource& source_;
  WorkerPool& workers_;
  Mutex mutex_;
  int pumps_ ABSL_GUARDED_BY(mutex_) = 0;
  std::deque<PatchPtr> parked_ ABSL_GUARDED_BY(mutex_);
  TimeShare share_ ABSL_GUARDED_BY(mutex_){1};  // Between new patches and parked ones.
};

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(const Rates& rates) : rates_(rates) {}

  void Start(DeviceContext context) override {
    workers_ = context.workers;
    tiles_ = std::make_unique<LanePumps>(Lane::kTile, context);
    frames_ = std::make_unique<LanePumps>(Lane::kFrame, context);
  }

  void Wake(Lane lane) override { (lane == Lane::kTile ? tiles_ : frames_)->AddPump(); }

  DeviceInfo info() const override {
    DeviceInfo info = {.name = kName,
                       .description = std::string(CpuInstructionSet()),
                       .patch_samples = kPatchSamples,
                       .rates = rates_};
    if (workers_ != nullptr) {
      info.threads = workers_->size();
      info.busy = workers_->busy();
    }
    return info;
  }

 private:
  const Rates rates_;
  const WorkerPool* workers_ = nullptr;
  std::unique_ptr<LanePumps> tiles_;
  std::unique_ptr<LanePumps> frames_;
};

}  // namespace

std::unique_ptr<Device> MakeCpuDevice(const Rates& rates) {
  return std::make_unique<CpuDevice>(rates);
}

Rates MeasureCpu(int threads) {
  threads = std::min(threads, UsableCores());
  const auto time = [threads](const Patch& patch) -> absl::StatusOr<Duration> {
    // Each thread times itself, since starting many takes as long as the probe.
    std::latch started(threads);
    std::vector<Duration> times(threads);
    {
      std::vector<std::jthread> runners;
      runners.reserve(threads);
      for (Duration& taken : times) {
        runners.emplace_back([&] {
          PatchRun run(patch);
          started.arrive_and_wait();
          const Clock::time_point start = Clock::now();
          while (!run.Advance()) {
          }
          taken = Clock::now() - start;
        });
      }
    }
    return std::reduce(times.begin(), times.end()) / threads;
  };
  return *MeasureRates(/*rows=*/16, threads, std::chrono::milliseconds(2), time);
}

}  // namespace mandel
