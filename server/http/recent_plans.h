// The plans of tiles that were asked for lately, by their URLs. Planning a tile costs as much as
// all else that it takes to serve it from the cache. Thread-safe.

#ifndef MANDEL_SERVER_HTTP_RECENT_PLANS_H_
#define MANDEL_SERVER_HTTP_RECENT_PLANS_H_

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "program/mutex.h"
#include "server/plan/plan.h"

namespace mandel::http {

class RecentPlans {
 public:
  // Null if it is not among them.
  std::shared_ptr<const Plan> Find(std::string_view url) const {
    const Lock lock(mutex_);
    const auto& [its_url, plan] = slots_[SlotOf(url)];
    return its_url == url ? plan : nullptr;
  }

  void Keep(std::string_view url, const Plan& plan) {
    if (url.size() > kMaxUrlBytes) return;
    Slot slot = {std::string(url), std::make_shared<Plan>(plan)};
    const Lock lock(mutex_);
    slots_[SlotOf(url)].swap(slot);
  }

 private:
  using Slot = std::pair<std::string, std::shared_ptr<const Plan>>;

  // They bound its memory. A plan may hold a palette's tables.
  static constexpr size_t kSlots = 256;
  static constexpr size_t kMaxUrlBytes = 1024;

  static size_t SlotOf(std::string_view url) { return std::hash<std::string_view>()(url) % kSlots; }

  mutable Mutex mutex_;
  std::array<Slot, kSlots> slots_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_RECENT_PLANS_H_
