#include "server/plan/number_type.h"

#include <algorithm>
#include <cmath>

#include "kernels/exact/rational.h"
#include "kernels/math/scalar.h"
#include "server/plan/geometry.h"

namespace mandel {
namespace {

// By then, the error near the Feigenbaum point is too large at every depth that is asked about.
constexpr int64_t kMostProbeSteps = 1 << 16;
// In spacings. A pixel is stable within 1/64, and the estimate is about half again too large.
constexpr double kMostRoundingError = 1.4 / 64;

// How far c would have to move, to change its orbit as much as rounding to doubles does.
//
// Each step adds an error of about |c| 2^-53, and the orbit then magnifies it just as it does that
// step's part of dz/dc. The errors add as random ones do. So this is usually a few last places, but
// hundreds where the parts of dz/dc cancel, as they do around the Feigenbaum point.
double RoundingError(const scalar::Complex<double>& c, double spacing, int64_t limit) {
  scalar::Complex<double> z = {};
  scalar::Complex<double> slope = {};
  double variance = 0;
  // The greatest, since both pass near 0 now and then.
  double most_variance = 0;
  double most_slope_norm = 1;
  for (int64_t step = 0; step < std::min(limit, kMostProbeSteps); ++step) {
    // After either, the errors of further steps count for nothing.
    if (!scalar::IsBound(z) || most_slope_norm * spacing * spacing > 1) break;
    variance = 4 * scalar::Norm(z) * variance + scalar::Norm(c);
    slope = {2 * (z.re * slope.re - z.im * slope.im) + 1, 2 * (z.re * slope.im + z.im * slope.re)};
    z = scalar::Step(z, c);
    most_variance = std::max(most_variance, variance);
    most_slope_norm = std::max(most_slope_norm, scalar::Norm(slope));
  }
  return 0x1p-53 * std::sqrt(most_variance / most_slope_norm);
}

}  // namespace

NumberType ChooseNumberType(int64_t depth_bits, int64_t limit, const Disc& around) {
  if (depth_bits <= Fp32DepthBits(limit)) return NumberType::kFp32;
  if (depth_bits <= kSeamlessDepthBits) return NumberType::kFp64;
  if (depth_bits > kFp64DepthBits) return NumberType::kPerturbation;
  const double spacing = std::ldexp(1.0, static_cast<int>(-depth_bits));
  const double error =
      RoundingError({RoundToDouble(around.re), RoundToDouble(around.im)}, spacing, limit);
  return error > kMostRoundingError * spacing ? NumberType::kPerturbation : NumberType::kFp64;
}

}  // namespace mandel
