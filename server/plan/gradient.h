// Cyclic gradients through evenly spaced colours.

#ifndef MANDEL_SERVER_PLAN_GRADIENT_H_
#define MANDEL_SERVER_PLAN_GRADIENT_H_

#include <array>
#include <cstdint>
#include <span>

namespace mandel {

using Rgb = std::array<uint32_t, 3>;

// Each takes stops written 0xRRGGBB and a place in [0, 1). Stop i stands at i / stops.size(). White
// is 255 times `scale`.
using Gradient = Rgb (*)(std::span<const uint32_t> stops, double place, uint32_t scale);

// Straight lines between the stops in sRGB, as a CSS gradient has.
Rgb LinearGradient(std::span<const uint32_t> stops, double place, uint32_t scale);

// A smooth curve through the stops, so that the eye sees no crease at them.
Rgb SplineGradient(std::span<const uint32_t> stops, double place, uint32_t scale);

}  // namespace mandel

#endif  // MANDEL_SERVER_PLAN_GRADIENT_H_
