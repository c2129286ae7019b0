#include "server/devices/cuda/slot_pool.h"

#include <algorithm>
#include <chrono>
#include <tuple>

namespace mandel::cuda {
namespace {

// A patch that has had no turn for so long is far back in its caller's line.
constexpr Duration kStale = std::chrono::seconds(1);

}  // namespace

absl::StatusOr<std::shared_ptr<SlotPool>> SlotPool::Create(int slots) {
  std::shared_ptr<SlotPool> pool(new SlotPool(slots));
  const size_t samples = slots * kSlotSamples;
  RETURN_IF_ERROR(Allocate(pool->orbits_, samples * kOrbitBytes));
  RETURN_IF_ERROR(Allocate(pool->counts_, samples));
  RETURN_IF_ERROR(Allocate(pool->fractions_, samples));
  return pool;
}

SlotPool::Lodging SlotPool::Use(Tenant tenant, Clock::time_point now) {
  const Lock lock(mutex_);
  auto slot = std::ranges::find(slots_, tenant, &Slot::tenant);
  const bool is_new = slot == slots_.end();
  if (is_new) {
    // The one with least to lose. So when more patches take turns than there are slots, those that
    // are furthest on still get to their end.
    slot = std::ranges::min_element(slots_, {}, [now](const Slot& other) {
      return std::tuple(other.in_use, other.tenant != nullptr, now < other.stale_from, other.work);
    });
  }
  *slot = {.tenant = tenant, .in_use = true};
  return {static_cast<int>(slot - slots_.begin()), is_new};
}

void SlotPool::Rest(int slot, Duration work, int losses, Clock::time_point now) {
  const Lock lock(mutex_);
  slots_[slot] = {.tenant = slots_[slot].tenant,
                  .work = work,
                  .stale_from = now + kStale * (1 << std::min(2 * losses, 20))};
}

bool SlotPool::IsCrowded(Clock::time_point now) {
  const Lock lock(mutex_);
  return std::ranges::all_of(
      slots_, [now](const Slot& slot) { return slot.in_use || now < slot.stale_from; });
}

void SlotPool::Leave(Tenant tenant) {
  const Lock lock(mutex_);
  if (const auto slot = std::ranges::find(slots_, tenant, &Slot::tenant); slot != slots_.end()) {
    *slot = {};
  }
}

}  // namespace mandel::cuda
