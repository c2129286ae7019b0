#include "client/frontend/time_left.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"

namespace mandel::cli {
namespace {

constexpr absl::Duration kLeastEvidence = absl::Seconds(1);
constexpr absl::Duration kLeastMemory = absl::Seconds(5);

}  // namespace

std::optional<absl::Duration> TimeLeft::Update(double share, absl::Time now) {
  if (!start_ || share < older_.share) {
    start_ = now;
    older_ = newer_ = {share, now};
  }
  if (share > newer_.share && now - newer_.time >= std::max(kLeastMemory, (now - *start_) / 4)) {
    older_ = std::exchange(newer_, {share, now});
  }
  if (share <= older_.share || now - older_.time < kLeastEvidence) return std::nullopt;
  return (now - older_.time) * ((1 - share) / (share - older_.share));
}

std::string RoughDuration(absl::Duration duration) {
  const int64_t seconds = absl::ToInt64Seconds(duration + absl::Seconds(0.5));
  if (seconds < 60) return absl::StrCat(seconds, " s");
  if (seconds < 3600) return absl::StrCat(seconds / 60, " min ", seconds % 60, " s");
  return absl::StrCat(seconds / 3600, " h ", seconds / 60 % 60, " min");
}

}  // namespace mandel::cli
