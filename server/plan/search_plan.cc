#include "server/plan/search_plan.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "formats/decimal.h"
#include "formats/schema.h"
#include "kernels/exact/minibrot_search.h"
#include "kernels/exact/rational.h"
#include "program/status_macros.h"
#include "server/plan/field_error.h"
#include "server/plan/geometry.h"
#include "server/plan/options.h"

namespace mandel {
namespace {

// A smaller copy could not fill a picture of a few thousand rows.
constexpr int kMaxSizeBits = kMaxDepthBits - 10;
// A copy is the whole set with each step taking a period, and this many steps show that well.
constexpr int64_t kPeriodsToShow = 500;

}  // namespace

absl::StatusOr<SearchPlan> SearchPlan::Create(v1::FindMinibrotRequest request,
                                              const PlanLimits& limits) {
  v1::Centre area;
  area.set_re(std::move(*request.mutable_re()));
  area.set_im(std::move(*request.mutable_im()));
  area.set_radius(std::move(*request.mutable_radius()));
  ASSIGN_OR_RETURN(Disc disc, ReadDisc(area));
  if (FloorLog2(disc.radius) < -kMaxDepthBits) {
    return FieldError("radius", absl::StrCat("must be at least 2^-", kMaxDepthBits), area.radius());
  }
  // A search that finds nothing, as deep in a cusp, runs to this. Deeper copies have longer
  // periods.
  const int64_t depth_bits = std::clamp<int64_t>(-FloorLog2(disc.radius), 100, 10'000);
  const int64_t max_period = std::min(limits.max_iterations, 100'000 * depth_bits);
  const auto bytes = static_cast<int64_t>(
      (64 << 10) + 8 * (area.ByteSizeLong() + std::abs(FloorLog2(disc.radius))));
  return SearchPlan(std::make_unique<MinibrotSearch>(SearchArea{
                        std::move(disc.re), std::move(disc.im), std::move(disc.radius),
                        static_cast<uint32_t>(max_period), kMaxSizeBits, request.copies_only()}),
                    limits.max_iterations, bytes);
}

SearchPlan::SearchPlan(std::unique_ptr<MinibrotSearch> search, int64_t max_iterations,
                       int64_t bytes)
    : search_(std::move(search)), max_iterations_(max_iterations), bytes_(bytes) {}
SearchPlan::SearchPlan(SearchPlan&&) noexcept = default;
SearchPlan& SearchPlan::operator=(SearchPlan&&) noexcept = default;
SearchPlan::~SearchPlan() = default;

bool SearchPlan::Advance() { return search_->Advance(); }

v1::SearchProgress SearchPlan::progress() const {
  const SearchProgress progress = search_->progress();
  v1::SearchProgress message;
  message.set_period(progress.steps);
  message.set_refined(progress.refined);
  return message;
}

absl::StatusOr<Minibrot> SearchPlan::Result() const {
  const std::optional<Nucleus>& nucleus = search_->result();
  if (!nucleus) {
    return absl::NotFoundError(
        "no minibrot was found there; try nearer the boundary, or a larger radius");
  }
  const int64_t size_bits = -FloorLog2(nucleus->size);
  if (size_bits > kMaxSizeBits) {
    return absl::NotFoundError(absl::StrCat("the minibrot there, of period ", nucleus->period,
                                            ", is too small to show; try a larger radius"));
  }
  // The copy reaches two sizes from its nucleus.
  const mpq_class radius = nucleus->size * 9 / 4;
  const int digits = static_cast<int>(std::max<int64_t>(size_bits, 0) * 302 / 1000 + 10);
  // Digits far below the copy's size mean nothing, even in a part that is nearly 0.
  const auto format = [&](const mpq_class& part) {
    const bool negligible = abs(part) < ScaleByPowerOfTwo(nucleus->size, -32);
    return negligible ? "0" : FormatDecimal(part, digits);
  };
  const int64_t iterations =
      std::max(DefaultIterations(size_bits), kPeriodsToShow * nucleus->period);
  Minibrot found;
  found.set_period(nucleus->period);
  found.set_re(format(nucleus->re));
  found.set_im(format(nucleus->im));
  found.set_size(FormatDecimal(nucleus->size, 4));
  found.set_radius(FormatDecimal(radius, 4));
  schema::SetIterations(found, std::min(iterations, max_iterations_));
  found.set_bulb(nucleus->bulb);
  return found;
}

}  // namespace mandel
