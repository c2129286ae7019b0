#include "server/plan/search_plan.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "formats/decimal.h"
#include "formats/formula.h"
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

// Sets the area's shape, and makes its radius that of its longest direction.
void Stretch(const Transform& transform, SearchArea& area) {
  const mpq_class scale = transform.scales().most;
  const auto entry = [&](const mpq_class& x) { return RoundToDouble(x / scale); };
  area.radius *= scale;
  area.shape = {{entry(transform.a), entry(transform.c)}, {entry(transform.b), entry(transform.d)}};
}

// A copy may be skewed more than a view may be stretched. It then stays so by what is left over.
Transform ViewOf(const Shape& upright) {
  Transform view = {upright.by_re.re, upright.by_im.re, upright.by_re.im, upright.by_im.im};
  const double most = std::sqrt(0.99 * kMaxStretch);
  const double length = RoundToDouble(view.scales().most);
  if (length <= most) return view;
  // Its cofactors have the same directions, with the long and the short exchanged.
  const mpq_class own = most / length;
  const mpq_class other = 1 / most / length - own / length / length;
  const auto [a, b, c, d] = view;
  return {own * a + other * d, own * b - other * c, own * c - other * b, own * d + other * a};
}

// To a hundred-millionth of its finest direction, so that a plain one looks plain.
std::string TextOf(Transform view) {
  const Transform::Scales scales = view.scales();
  for (mpq_class* entry : {&view.a, &view.b, &view.c, &view.d}) {
    if (abs(*entry) < scales.least * 1e-8) *entry = 0;
  }
  return FormatTransform(view,
                         9 + static_cast<int>(FloorLog2(scales.most / scales.least) * 3 / 10));
}

}  // namespace

absl::StatusOr<SearchPlan> SearchPlan::Create(v1::FindMinibrotRequest request,
                                              const PlanLimits& limits) {
  v1::Centre area;
  area.set_re(std::move(*request.mutable_re()));
  area.set_im(std::move(*request.mutable_im()));
  area.set_radius(std::move(*request.mutable_radius()));
  ASSIGN_OR_RETURN(Disc disc, ReadDisc(area));
  const v1::Options shown = WhatIsShown(request.options());
  if (HasJulia(shown)) {
    return FieldError("julia", "must be off to search: a Julia set has no minibrots",
                      shown.julia());
  }
  if (IsExponential(shown))
    return FieldError("projection", "must be flat to search", "exponential");
  ASSIGN_OR_RETURN(const Plan plan, PlanOptions(shown, 0, limits));
  ASSIGN_OR_RETURN(const std::optional<Transform> transform, ReadTransform(shown));
  SearchArea search = {.re = std::move(disc.re),
                       .im = std::move(disc.im),
                       .radius = std::move(disc.radius),
                       .max_size_bits = kMaxSizeBits,
                       .pass_bulbs = request.copies_only(),
                       .formula = plan.whole.sampling.formula};
  if (transform) Stretch(*transform, search);
  if (FloorLog2(search.radius) < -kMaxDepthBits) {
    return FieldError("radius", absl::StrCat("must be at least 2^-", kMaxDepthBits), area.radius());
  }
  // A search that finds nothing, as deep in a cusp, runs to this. Deeper copies have longer
  // periods.
  const int64_t depth_bits = std::clamp<int64_t>(-FloorLog2(search.radius), 100, 10'000);
  search.max_period = static_cast<uint32_t>(std::min(limits.max_iterations, 100'000 * depth_bits));
  const auto bytes = static_cast<int64_t>(
      (64 << 10) + 8 * (area.ByteSizeLong() + std::abs(FloorLog2(search.radius))));
  Minibrot echo;
  if (request.has_options()) {
    echo.set_formula(std::max(shown.formula(), v1::FORMULA_MANDELBROT));
    echo.set_power(search.formula.power);
  }
  return SearchPlan(std::make_unique<MinibrotSearch>(std::move(search)), std::move(echo),
                    limits.max_iterations, bytes);
}

SearchPlan::SearchPlan(std::unique_ptr<MinibrotSearch> search, Minibrot echo,
                       int64_t max_iterations, int64_t bytes)
    : search_(std::move(search)),
      echo_(std::move(echo)),
      max_iterations_(max_iterations),
      bytes_(bytes) {}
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
  const int64_t size_bits = -nucleus->thinnest_exponent;
  if (size_bits > kMaxSizeBits) {
    return absl::NotFoundError(absl::StrCat("the minibrot there, of period ", nucleus->period,
                                            ", is too small to show; try a larger radius"));
  }
  // At power 2, the copy reaches two sizes from its nucleus.
  const Formula& formula = search_->formula();
  const mpq_class radius = nucleus->size * (9.0 / 8 * std::exp2(1.0 / (formula.power - 1)));
  const int digits = static_cast<int>(std::max<int64_t>(size_bits, 0) * 302 / 1000 + 10);
  // Digits far below the copy's size mean nothing, even in a part that is nearly 0.
  const auto format = [&](const mpq_class& part) {
    const bool negligible = abs(part) < ScaleByPowerOfTwo(1, -size_bits - 32);
    return negligible ? "0" : FormatDecimal(part, digits);
  };
  const int64_t iterations =
      std::max(DefaultIterations(size_bits), kPeriodsToShow * nucleus->period);
  Minibrot found = echo_;
  found.set_period(nucleus->period);
  found.set_re(format(nucleus->re));
  found.set_im(format(nucleus->im));
  found.set_size(FormatDecimal(nucleus->size, 4));
  found.set_radius(FormatDecimal(radius, 4));
  schema::SetIterations(found, std::min(iterations, max_iterations_));
  found.set_bulb(nucleus->bulb);
  if (formula.mirrors()) found.set_transform(TextOf(ViewOf(nucleus->upright)));
  return found;
}

}  // namespace mandel
