#include "server/plan/zones.h"

#include <mpfr.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/exact/rational.h"
#include "kernels/math/reference.h"
#include "server/plan/number_type.h"

namespace mandel {
namespace {

using std::numbers::ln2;

// Rounded once, and so the same on every machine.
double Log(const mpq_class& x) {
  MPFR_DECL_INIT(log, 128);
  mpfr_set_q(log, x.get_mpq_t(), MPFR_RNDN);
  mpfr_log(log, log, MPFR_RNDN);
  return mpfr_get_d(log, MPFR_RNDN);
}

double StepOf(const RingGrid& grid) { return 2 * std::numbers::pi / grid.width; }

}  // namespace

Zones::Zones(const Geometry& map, const Sampling& whole, int32_t stretch_bits)
    : grid_(*map.rings),
      rows_(static_cast<int>(std::bit_floor<unsigned>(std::max(grid_.width / 5, 1)))),
      log_radius_(Log(map.neighbourhood.radius)),
      log_step_(Log(StepOf(grid_))),
      stretch_bits_(stretch_bits),
      whole_(whole) {
  const double step = StepOf(grid_);
  const double half_spacing = step / (2 * whole.antialias);
  whole_.rings = true;
  whole_.re = {step / 2, step, half_spacing};
  whole_.im = {log_radius_ - step / 2, -step, -half_spacing};
  Placement& placement = whole_.placement;
  if (grid_.flip) {
    placement.b = -placement.b;
    placement.d = -placement.d;
  }
  const Rect& rect = whole.rect;
  for (int row = rect.y - rect.y % rows_; row < rect.y + rect.height; row += rows_) {
    const int64_t depth_bits = DepthBits(row, whole.antialias);
    const Disc around = {placement.re, placement.im,
                         ScaleByPowerOfTwo(1, RadiusExponent(row) + stretch_bits)};
    number_types_.push_back(ChooseNumberType(whole, depth_bits, around, /*is_strip=*/false));
    if (depth_bits > kFp64DepthBits) break;
  }
}

int64_t Zones::DepthBits(int row, int antialias) const {
  const int end = std::min(row - row % rows_ + rows_, grid_.height);
  const double log_spacing = log_radius_ - StepOf(grid_) * end + log_step_;
  return static_cast<int64_t>(std::ceil(-log_spacing / ln2)) + std::bit_width(antialias - 1U);
}

// The apron of relief lies a row further out.
int32_t Zones::RadiusExponent(int row) const {
  const int first = row - row % rows_ - whole_.apron;
  return static_cast<int32_t>(std::ceil((log_radius_ - StepOf(grid_) * first) / ln2));
}

NumberType Zones::number_type() const { return std::ranges::max(number_types_); }

Sampling Zones::SamplingOf(const Rect& rect) const {
  Sampling sampling = whole_;
  sampling.rect = rect;
  const size_t zone = rect.y / rows_ - whole_.rect.y / rows_;
  sampling.number_type = number_types_[std::min(zone, number_types_.size() - 1)];
  if (sampling.number_type != NumberType::kPerturbation) return sampling;
  sampling.exponent = static_cast<int32_t>(-DepthBits(rect.y, sampling.antialias));
  sampling.skip_bits = kLeastSkipBits + RadiusExponent(rect.y) - sampling.exponent + stretch_bits_;
  sampling.im.origin -= sampling.exponent * ln2;
  const auto part = [&](double mantissa) {
    const double offset = std::ldexp(mantissa, offset_.exponent - sampling.exponent);
    return std::abs(offset) < 0x1p-30 ? 0 : offset;
  };
  sampling.placement.re = part(offset_.re);
  sampling.placement.im = part(offset_.im);
  return sampling;
}

}  // namespace mandel
