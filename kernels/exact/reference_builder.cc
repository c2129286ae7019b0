#include "kernels/exact/reference_builder.h"

#include <cmath>
#include <span>

namespace mandel {

using scalar::Extended;

ReferenceBuilder::ReferenceBuilder(const ReferenceSpec& spec)
    : radius_exponent_(spec.radius_exponent),
      limit_(spec.limit),
      steps_per_advance_(1 + 16'384 / spec.bits),
      c_(spec.bits, mpq_class(spec.re, 16), mpq_class(spec.im, 16)),
      z_(spec.bits) {}

void ReferenceBuilder::Step() {
  if (!unkept_bytes_per_step_) table_.AddStep(point_);
  by_c_ = Normal(Twice(point_.z) * by_c_ + Extended{1, 0, 0});
  if (point_.index > 0) by_z1_ = Normal(Twice(point_.z) * by_z1_);
  z_.SquareAndAdd(c_);
  ++point_.index;
  point_.z = z_.ToExtended();
  const scalar::Complex<double> z = ToDoubles(point_.z);
  const double margin = 4 - Norm(z);
  point_.margin = std::abs(margin) > 0x1p-8 ? Normal(Extended{margin, 0, 0}) : z_.Margin();
  if (unkept_bytes_per_step_) return;
  reference_.orbit.push_back(z);
  reference_.margins.push_back(ToDoubles(point_.margin).re);
}

// Samples that outlive the orbit start over from its beginning, with z as their delta. That loses
// nothing once their differences from it are as large as Z.
bool ReferenceBuilder::IsLongEnough() const {
  // The samples have spread around 0: this is a minibrot's period, or they have all gone their
  // ways.
  const bool spread = point_.z.exponent <= radius_exponent_ + by_c_.exponent;
  // Merely escaping is not enough, since samples may differ by far less than a double's last place.
  const bool far_out = point_.z.exponent >= 2;
  // Samples that are still close have been shown to be inside the set.
  const bool settled = 2 * by_z1_.exponent < scalar::kInsideSlopeExponent - 64;
  return spread || far_out || settled || point_.index >= limit_ + scalar::kMaxExtraSteps;
}

bool ReferenceBuilder::Advance() {
  for (int i = 0; i < steps_per_advance_; ++i) {
    Step();
    if (IsLongEnough()) {
      if (!unkept_bytes_per_step_) table_.Finish(point_);
      return true;
    }
  }
  return false;
}

int64_t ReferenceBuilder::peak_bytes() const {
  if (unkept_bytes_per_step_) return static_cast<int64_t>(*unkept_bytes_per_step_ * steps());
  return static_cast<int64_t>(reference_.bytes() + std::span(reference_.orbit).size_bytes());
}

void ReferenceBuilder::StopKeeping() {
  if (unkept_bytes_per_step_) return;
  unkept_bytes_per_step_ = static_cast<double>(peak_bytes()) / steps();
  reference_ = {};
}

Reference BuildReference(const ReferenceSpec& spec) {
  ReferenceBuilder builder(spec);
  while (!builder.Advance()) {
  }
  return builder.Take();
}

}  // namespace mandel
