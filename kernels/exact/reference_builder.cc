#include "kernels/exact/reference_builder.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace mandel {
namespace {

// A point that is worked out from a waypoint has a relative error below 2^-44.
constexpr double kMostDriftNorm = 0x1p-88;
// And its margin then one below 2^-30.
constexpr double kLeastPlainMargin = 0x1p-11;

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
  reference.plain = true;
}

}  // namespace

ReferenceBuilder::ReferenceBuilder(const ReferenceSpec& spec)
    : radius_exponent_(spec.radius_exponent),
      limit_(spec.limit),
      steps_per_advance_(1 + 65'536 / spec.bits),
      orbit_(spec.bits, mpq_class(spec.re, 16), mpq_class(spec.im, 16)) {}

void ReferenceBuilder::Step(Partner* partner) {
  if (!unkept_) table_.AddStep(point_);
  orbit_.Step(partner);
  least_by_z1_exponent_ = std::min(least_by_z1_exponent_, orbit_.by_z1().exponent);
  point_ = {.z = orbit_.z(), .margin = orbit_.Margin(), .index = orbit_.steps()};
  if (!unkept_) KeepPoint();
}

MANDEL_WITH_FMA void ReferenceBuilder::KeepPoint() {
  const scalar::Complex<double> z = ToDoubles(point_.z);
  const double margin = ToDoubles(point_.margin).re;
  if (point_.index == 1) reference_.c = z;
  if (point_.index < kWholeSteps) {
    reference_.orbit.push_back(z);
    reference_.margins.push_back(margin);
    return;
  }
  as_read_ = scalar::Step(as_read_, reference_.c);
  const bool starts_stride = point_.index % scalar::kDeepStrideSteps == 0;
  const bool drifted = Norm(scalar::Complex<double>{as_read_.re - z.re, as_read_.im - z.im}) >=
                       kMostDriftNorm * Norm(z);
  if (!starts_stride && !drifted && std::abs(margin) > kLeastPlainMargin) return;
  if (starts_stride) reference_.stride_waypoints.push_back(reference_.waypoints.size());
  reference_.waypoints.push_back({z, margin, point_.index});
  as_read_ = z;
}

// Samples that outlive the orbit start over from its beginning, with z as their delta. That loses
// nothing once their differences from it are as large as Z.
bool ReferenceBuilder::IsLongEnough() const {
  // The samples have spread around 0: this is a minibrot's period, or they have all gone their
  // ways.
  const bool spread = point_.z.exponent <= radius_exponent_ + orbit_.by_c().exponent;
  // Merely escaping is not enough, since samples may differ by far less than a double's last place.
  const bool far_out = point_.z.exponent >= 2;
  // Samples that are still close have been shown to be inside the set.
  const bool settled = orbit_.settled();
  return spread || far_out || settled || point_.index >= limit_ + scalar::kMaxExtraSteps;
}

bool ReferenceBuilder::Advance(Partner* partner) {
  for (int i = 0; i < steps_per_advance_; ++i) {
    Step(partner);
    if (IsLongEnough()) {
      if (!unkept_) table_.Finish(point_);
      if (radius_exponent_ >= kLeastPlainExponent) MakePlain(reference_);
      reference_.waypoints.push_back({.index = UINT32_MAX});
      // n turns take |dz/dz1| down to about n^-2.
      reference_.turns =
          std::min<double>(scalar::PowerOfTwo((1 - least_by_z1_exponent_) / 2), steps());
      return true;
    }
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
