#include "kernels/exact/reference_builder.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "kernels/exact/rational.h"

namespace mandel {
namespace {

// A point that is worked out from a waypoint has a relative error below 2^-44.
constexpr double kMostDriftNorm = 0x1p-88;
// And its margin then one below 2^-30.
constexpr double kLeastPlainMargin = 0x1p-11;

// A point that is nearer to a fold than this share of its size is a waypoint too.
constexpr double kLeastPlainClearance = 0x1p-11;

// A view is at most 2^this times longer than its radius says, or than 1/256 of its spacing.
constexpr int32_t kExtentBits = 36;

// Of peak_bytes: a point, its copy and its margin, or a waypoint and its copy in each stride, and
// the sparsest table.
constexpr int64_t kLeastBytesAWholeStep = 45;
constexpr int64_t kLeastBytesALaterStep = 3;

// Samples skip in plain doubles if the radius is above this. A skip's factors are then below 2^900,
// and whatever underflows is lost beside delta_c.
constexpr int32_t kLeastPlainExponent = -750;

void MakePlain(Reference& reference) {
  const auto flatten = [](scalar::Extended& x) {
    const scalar::Complex<double> plain = ToDoubles(x);
    x = {plain.re, plain.im, 0};
  };
  for (Stop& stop : reference.stops) flatten(stop.z);
  for (BlaStep& skip : reference.skips) {
    flatten(skip.a);
    flatten(skip.b);
  }
  for (auto& [a, b] : reference.second_columns) {
    flatten(a);
    flatten(b);
  }
  for (auto& [re, im] : reference.stop_folds) {
    flatten(re);
    flatten(im);
  }
}

// A Julia set's samples that pass near 0 go on with their p-th power as delta. This is the exponent
// of the least that matters, if they come there with a radius of 2^exponent.
int32_t AfterZero(const Formula& formula, int32_t exponent) {
  return formula.power * (exponent - kExtentBits);
}

}  // namespace

ReferenceBuilder::ReferenceBuilder(const ReferenceSpec& spec)
    : formula_(spec.formula),
      c_re_(spec.re, 16),
      c_im_(spec.im, 16),
      julia_(!spec.z_re.empty()),
      span_bits_(spec.span_bits),
      limit_(julia_ ? std::min(spec.limit, ReferenceSpec::kMostSteps / 2) : spec.limit),
      steps_per_advance_(1 + 131'072 / formula_.power / spec.bits),
      follows_centre_(julia_),
      radius_exponent_(spec.radius_exponent) {
  if (julia_) {
    orbit_.emplace(formula_, spec.bits, c_re_, c_im_, mpq_class(spec.z_re, 16),
                   mpq_class(spec.z_im, 16));
  } else {
    orbit_.emplace(formula_, spec.bits, c_re_, c_im_);
  }
  reference_.c = {RoundToDouble(c_re_), RoundToDouble(c_im_)};
  reference_.plain =
      (julia_ ? AfterZero(formula_, radius_exponent_) : radius_exponent_) >= kLeastPlainExponent;
  ReadPoint();
}

void ReferenceBuilder::ReadPoint() {
  point_ = {.z = orbit_->z(), .margin = orbit_->Margin(), .index = first_place_ + orbit_->steps()};
  least_by_z1_exponent_ = std::min(least_by_z1_exponent_, orbit_->by_z1().exponent);
  most_by_z1_exponent_ = std::max(most_by_z1_exponent_, orbit_->by_z1().exponent);
}

// A point's fold is known only once the step from it has been taken.
void ReferenceBuilder::Step(Partner* partner) {
  orbit_->Step(partner);
  if (!unkept_) {
    table_.AddStep(point_, orbit_->fold());
    KeepPoint();
  }
  ReadPoint();
}

MANDEL_WITH_FMA void ReferenceBuilder::KeepPoint() {
  const scalar::Complex<double> z = ToDoubles(point_.z);
  const double margin = ToDoubles(point_.margin).re;
  const scalar::Complex<double> fold = formula_.folds()
                                           ? InUnitsOf(orbit_->fold(), scalar::Extended{1, 0, 0})
                                           : scalar::Complex<double>{1, 1};
  if (point_.index < kWholeSteps) {
    reference_.orbit.push_back(z);
    reference_.margins.push_back(margin);
  } else {
    as_read_ = formula_.is_quadratic() ? scalar::Step(as_read_, reference_.c)
                                       : scalar::Step(formula_, as_read_, reference_.c);
    const bool starts_stride = point_.index % scalar::kDeepStrideSteps == 0;
    const bool drifted = Norm(scalar::Complex<double>{as_read_.re - z.re, as_read_.im - z.im}) >=
                         kMostDriftNorm * Norm(z);
    const bool clear =
        std::abs(margin) > kLeastPlainMargin &&
        std::min(std::abs(fold.re), std::abs(fold.im)) > kLeastPlainClearance * LargerPart(fold);
    if (!starts_stride && !drifted && clear) return;
    if (starts_stride) reference_.stride_waypoints.push_back(reference_.waypoints.size());
    reference_.waypoints.push_back({z, margin, point_.index});
    as_read_ = z;
  }
  if (formula_.folds()) reference_.folds.push_back(fold);
}

// n turns take |dz/dz1| down to about n^-2.
double ReferenceBuilder::Turns() const {
  return std::min<double>(scalar::PowerOfTwo(std::min((1 - least_by_z1_exponent_) / 2, 32)),
                          orbit_->steps());
}

// Samples that outlive an orbit start over from Z = 0, with z as their delta. That loses nothing
// once their differences from it are as large as Z.
bool ReferenceBuilder::IsLongEnough() {
  if (orbit_->steps() == 0 && !follows_centre_) return false;
  const auto& [by_re, by_im] = orbit_->by_c();
  const int32_t growth =
      julia_ ? orbit_->by_z1().exponent : std::max(by_re.exponent, by_im.exponent);
  const int32_t reach = radius_exponent_ + growth;
  const int32_t gap = point_.z.exponent - reach;  // A view that is so many bits wider covers 0.
  if (follows_centre_ && gap <= span_bits_ + kExtentBits) {
    const int32_t wider = std::max(gap - kExtentBits, 0);
    reach_at_zero_ = std::min(reach_at_zero_, std::max(reach, radius_exponent_) + wider);
  }
  std::vector<Horizon>& horizons = reference_.horizons;
  if (!julia_ && gap > 0 && gap <= span_bits_ &&
      (horizons.empty() || radius_exponent_ + gap < horizons.back().radius_exponent)) {
    horizons.push_back({radius_exponent_ + gap, orbit_->steps(), Turns()});
  }
  // The samples have spread around 0: this is a minibrot's period, or they have all gone their
  // ways.
  const bool spread = gap <= 0;
  // Merely escaping is not enough, since samples may differ by far less than a double's last place.
  const bool far_out = point_.z.exponent >= 2;
  // Once it has settled into a cycle, samples that are still close are inside the set. Others may
  // be close only after each pass by 0, so it ends where the cycle is nearest. A Julia set's centre
  // may lose as much slope as its whole view does, just by passing 0.
  const int32_t next_slope =
      orbit_->by_z1().exponent + (formula_.power - 1) * (point_.z.exponent + 1);
  const int32_t loss = follows_centre_ ? AfterZero(formula_, std::min(radius_exponent_, 0)) : 0;
  if (next_slope < loss + FixedOrbit::kSettledExponent / 2) {
    cycle_exponent_ = std::min(cycle_exponent_, point_.z.exponent);
  }
  const bool settled =
      next_slope < loss + FixedOrbit::kSettledExponent && point_.z.exponent <= cycle_exponent_ + 1;
  return spread || far_out || settled || orbit_->steps() >= limit_ + scalar::kMaxExtraSteps;
}

void ReferenceBuilder::StartCriticalOrbit() {
  follows_centre_ = false;
  first_place_ = point_.index + 1;
  reference_.origin_stop = static_cast<int32_t>(reference_.stops.size());
  radius_exponent_ = AfterZero(formula_, reach_at_zero_);
  least_by_z1_exponent_ = most_by_z1_exponent_ = cycle_exponent_ = 0;
  orbit_.emplace(formula_, 48 - radius_exponent_, c_re_, c_im_);
  ReadPoint();
}

void ReferenceBuilder::Conclude() {
  if (reference_.plain) MakePlain(reference_);
  reference_.waypoints.push_back({.index = UINT32_MAX});
  reference_.turns = Turns();
  if (!julia_) return;
  // Outside the basin, no orbit comes so near 0 as to lose more than the orbit of 0 then gains.
  const bool attracted = Normal(Factor(formula_, point_.z) * orbit_->by_z1()).exponent < -16;
  reference_.spare_turns =
      attracted ? scalar::PowerOfTwo(std::min(most_by_z1_exponent_ + 1, 1000)) : INFINITY;
}

bool ReferenceBuilder::Advance(Partner* partner) {
  for (int i = 0; i < steps_per_advance_; ++i) {
    if (!IsLongEnough()) {
      Step(partner);
      continue;
    }
    if (!unkept_) {
      KeepPoint();
      table_.Finish(point_);
    }
    if (!follows_centre_) {
      Conclude();
      return true;
    }
    StartCriticalOrbit();
  }
  return false;
}

int64_t ReferenceBuilder::peak_bytes() const {
  if (unkept_) {
    const uint32_t whole = std::min(steps(), kWholeSteps) - std::min(unkept_->steps, kWholeSteps);
    const uint32_t rest = steps() - unkept_->steps - whole;
    return unkept_->bytes + whole * kLeastBytesAWholeStep + rest * kLeastBytesALaterStep;
  }
  size_t largest = 0;
  reference_.ForEachArray([&largest](const auto& array, auto) {
    largest = std::max(largest, std::span(array).size_bytes());
  });
  return static_cast<int64_t>(reference_.bytes() + largest);
}

void ReferenceBuilder::StopKeeping() {
  if (unkept_) return;
  unkept_ = {steps(), peak_bytes()};
  reference_ = {};
}

Reference BuildReference(const ReferenceSpec& spec) {
  ReferenceBuilder builder(spec);
  while (!builder.Advance()) {
  }
  return builder.Take();
}

}  // namespace mandel
