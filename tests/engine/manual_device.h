#ifndef MANDEL_TESTS_ENGINE_MANUAL_DEVICE_H_
#define MANDEL_TESTS_ENGINE_MANUAL_DEVICE_H_

#include <memory>
#include <utility>

#include "kernels/cpu/patch_run.h"
#include "server/devices/device.h"

namespace mandel {

// A device that does only what the test tells it to, on the test's thread.
class ManualDevice final : public Device {
 public:
  void Start(DeviceContext context) override { context_ = std::move(context); }
  void Wake() override {}
  DeviceInfo info() const override { return {.name = "manual"}; }

  std::unique_ptr<Turn> TakeTurn(const Demand& demand = {1 << 20}) const {
    return context_.source->Take(demand);
  }

  // Keeps the next turn's patch, which is then never set aside.
  std::unique_ptr<Assignment> Take(int64_t max_samples = 1 << 20) const {
    const std::unique_ptr<Turn> turn = TakeTurn({max_samples});
    return turn ? std::move(turn->task.patch) : nullptr;
  }

  static void Compute(Assignment& assignment) {
    PatchRun run(assignment.patch());
    const int undecided = run.Finish(assignment.destination());
    if (assignment.keeps_samples()) assignment.Keep(run.TakeSamples());
    assignment.Finish(undecided, {});
  }

  // Returns how many patches there were.
  int ComputeAll() const {
    int patches = 0;
    for (; const auto assignment = Take(); ++patches) Compute(*assignment);
    return patches;
  }

  void Fail(const absl::Status& status) const { context_.on_failure(status); }

 private:
  DeviceContext context_;
};

}  // namespace mandel

#endif  // MANDEL_TESTS_ENGINE_MANUAL_DEVICE_H_
