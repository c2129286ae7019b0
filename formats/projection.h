// The option `projection`. An exponential map has the angle across and the logarithm of the radius
// down, in pixels that are square.

#ifndef MANDEL_FORMATS_PROJECTION_H_
#define MANDEL_FORMATS_PROJECTION_H_

#include <cstdint>
#include <numbers>

#include "mandel/v1/renderer.pb.h"

namespace mandel {

// Of a frame, and of any picture that a server delivers.
inline constexpr int kMaxFrameSide = 65'536;
// A whole map may be taller than that, so that the regions of a long zoom belong to one frame.
inline constexpr int kMaxMapRows = 1 << 28;

inline bool IsExponential(const v1::Options& options) {
  return options.projection() == v1::PROJECTION_EXPONENTIAL;
}

// Of the radius, down so many rows of a map.
constexpr double HalvingsOfMap(double width, double rows) {
  return rows / width * (2 * std::numbers::pi / std::numbers::ln2);
}

}  // namespace mandel

#endif  // MANDEL_FORMATS_PROJECTION_H_
