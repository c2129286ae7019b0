// One GPU's memory for the samples of patches that have been started, shared by its streams.
//
// A patch keeps its slot while it is set aside, and may go on in any stream. There are more slots
// than the streams can run at once, so a new patch never waits: if none is free, it takes that of a
// patch that is set aside, which then starts again. Thread-safe.

#ifndef MANDEL_SERVER_DEVICES_CUDA_SLOT_POOL_H_
#define MANDEL_SERVER_DEVICES_CUDA_SLOT_POOL_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/cuda/launch.h"
#include "program/mutex.h"
#include "server/clock.h"
#include "server/devices/cuda/handles.h"

namespace mandel::cuda {

class SlotPool {
 public:
  static constexpr size_t kSlotBytes =
      kSlotSamples * (kOrbitBytes + sizeof(uint32_t) + sizeof(float));

  // Stands for one patch.
  using Tenant = const void*;
  struct Lodging {
    int slot = 0;
    bool is_new = false;  // The slot does not hold the tenant's samples.
  };

  // Call it with the GPU current.
  static absl::StatusOr<std::shared_ptr<SlotPool>> Create(int slots);

  // The slot is safe until Rest. Fewer than all slots may be in use at once.
  Lodging Use(Tenant tenant, Clock::time_point now);
  // `work` is what the tenant has had since it last began, and would lose with its slot.
  // The more often it has lost one, the longer it may rest before it counts as stale.
  void Rest(int slot, Duration work, int losses, Clock::time_point now);
  // Whether a new patch would take the slot of one that is not stale.
  bool IsCrowded(Clock::time_point now);
  void Leave(Tenant tenant);

  // With only the GPU's arrays set.
  SlotArrays arrays() const { return {orbits_.get(), counts_.get(), fractions_.get()}; }

 private:
  struct Slot {
    Tenant tenant = nullptr;
    bool in_use = false;
    Duration work = {};
    Clock::time_point stale_from;
  };

  explicit SlotPool(int slots) : slots_(slots) {}

  DeviceArray<std::byte> orbits_;
  DeviceArray<uint32_t> counts_;
  DeviceArray<float> fractions_;
  Mutex mutex_;
  std::vector<Slot> slots_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace mandel::cuda

#endif  // MANDEL_SERVER_DEVICES_CUDA_SLOT_POOL_H_
