#include "server/plan/gradient.h"

#include <algorithm>
#include <array>
#include <cstddef>

namespace mandel {
namespace {

// A weighted sum of the stops from the one before the place's own, on each channel.
template <class Weights>
Rgb Blend(std::span<const uint32_t> stops, double place, uint32_t scale, Weights weights_at) {
  const double position = place * static_cast<double>(stops.size());
  const auto segment = static_cast<size_t>(position);
  const std::array<double, 4> weights = weights_at(position - static_cast<double>(segment));
  std::array<double, 3> rgb = {0.5, 0.5, 0.5};  // The halves round the sums.
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    const uint32_t stop = stops[(segment + stops.size() + i - 1) % stops.size()];
    for (int channel = 0; channel < 3; ++channel) {
      rgb[channel] += weights[i] * ((stop >> (16 - 8 * channel)) & 0xFF) * scale;
    }
  }
  Rgb colour;
  std::ranges::transform(rgb, colour.begin(), [scale](double level) {
    return static_cast<uint32_t>(std::clamp(level, 0.0, 255.0 * scale));
  });
  return colour;
}

}  // namespace

Rgb LinearGradient(std::span<const uint32_t> stops, double place, uint32_t scale) {
  return Blend(stops, place, scale, [](double t) { return std::array<double, 4>{0, 1 - t, t, 0}; });
}

Rgb SplineGradient(std::span<const uint32_t> stops, double place, uint32_t scale) {
  return Blend(stops, place, scale, [](double t) {  // Catmull-Rom.
    const double s = 1 - t;
    return std::array<double, 4>{-t * s * s / 2, s + t * s * (1 - 1.5 * t),
                                 t + t * s * (1 - 1.5 * s), -t * t * s / 2};
  });
}

}  // namespace mandel
