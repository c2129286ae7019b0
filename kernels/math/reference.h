// A reference orbit and its table of skips: what deep samples are computed against.
// docs/deep-zoom.md explains the method, and exact/reference_builder.h makes one.

#ifndef MANDEL_KERNELS_MATH_REFERENCE_H_
#define MANDEL_KERNELS_MATH_REFERENCE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/math/extended.h"

namespace mandel {

// A point of the orbit at which skips begin and end.
struct Stop {
  // Below that of any delta if Z itself has escaped.
  MANDEL_INLINE int32_t margin_exponent() const {
    return margin.re > 0 ? margin.exponent : 2 * scalar::kZeroExponent;
  }

  scalar::Extended z;
  scalar::Extended margin;  // 4 - |Z|^2, with all its digits even when it is tiny.
  uint32_t index = 0;       // In the orbit.
  int32_t skip = -1;        // The longest that begins here. The last stop has none.
};

// The loosest tolerance for which skips are safe.
inline constexpr int kLeastSkipBits = 10;

// A skip: many steps as one, by bilinear approximation (BLA).
// With w = (2Z + delta) delta at its first stop, delta becomes a w + b delta_c.
struct BlaStep {
  scalar::Extended a;
  scalar::Extended b;
  // Its relative error is about 2^-n if the exponents of w and of delta_c are n below these.
  int32_t w_exponent = 0;
  int32_t c_exponent = 0;
  int32_t end_stop = 0;
  int32_t shorter = -1;  // The next skip to try from the same stop, if there is one.
};

// A reference's arrays, in the memory of the device that reads them.
struct ReferenceView {
  const scalar::Complex<double>* orbit = nullptr;  // Z at 0 ... length.
  const double* margins = nullptr;                 // 4 - |Z|^2 at 0 ... length.
  const Stop* stops = nullptr;
  const BlaStep* skips = nullptr;
  uint32_t length = 0;
};

struct Reference {
  ReferenceView view() const {
    return {orbit.data(), margins.data(), stops.data(), skips.data(), stops.back().index};
  }

  size_t bytes() const {
    return orbit.size() * sizeof(orbit[0]) + margins.size() * sizeof(margins[0]) +
           stops.size() * sizeof(stops[0]) + skips.size() * sizeof(skips[0]);
  }

  std::vector<scalar::Complex<double>> orbit;
  std::vector<double> margins;
  std::vector<Stop> stops;
  std::vector<BlaStep> skips;
};

}  // namespace mandel

#endif  // MANDEL_KERNELS_MATH_REFERENCE_H_
