#include "server/devices/cpu_device.h"

#include <algorithm>
#include <latch>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include "kernels/cpu/patch_run.h"
#include "server/devices/usable_cores.h"

namespace mandel {
namespace {

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(const Rates& rates) : rates_(rates) {}

  void Start(DeviceContext context) override { workers_ = context.workers; }
  void Wake() override { workers_->Wake(); }

  DeviceInfo info() const override {
    DeviceInfo info = {.name = WorkerPool::kName,
                       .description = std::string(CpuInstructionSet()),
                       .patch_samples = WorkerPool::kPatchSamples,
                       .rates = rates_};
    if (workers_ != nullptr) {
      info.threads = workers_->size();
      info.busy = workers_->busy();
    }
    return info;
  }

 private:
  const Rates rates_;
  WorkerPool* workers_ = nullptr;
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
