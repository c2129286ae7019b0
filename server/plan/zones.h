// The rows of an exponential map come in zones of a halving or two. Each has its own number type
// and its own scale, as a flat frame of that depth would. A zone depends only on the whole frame,
// so regions have the same pixels. Thread-safe.

#ifndef MANDEL_SERVER_PLAN_ZONES_H_
#define MANDEL_SERVER_PLAN_ZONES_H_

#include <cstdint>
#include <vector>

#include "kernels/math/extended.h"
#include "kernels/patch.h"
#include "server/plan/geometry.h"

namespace mandel {

class Zones {
 public:
  // For those of the map's rect. `whole` has its options, and its placement about the centre.
  Zones(const Geometry& map, const Sampling& whole, int32_t stretch_bits);

  // In each: a power of two.
  int rows() const { return rows_; }
  // The least n such that the pixels of the map's last row are at least 2^-n apart.
  int64_t pixel_bits() const { return DepthBits(grid_.height - 1, 1); }
  // The finest that any of them needs.
  NumberType number_type() const;

  // Where the centre lies, from the point of the reference orbit.
  void SetOffset(const scalar::Extended& offset) { offset_ = offset; }

  // For a rect within one zone.
  Sampling SamplingOf(const Rect& rect) const;

 private:
  // Of the zone that has this row.
  int64_t DepthBits(int row, int antialias) const;
  int32_t RadiusExponent(int row) const;

  const RingGrid grid_;
  const int rows_;
  const double log_radius_;
  const double log_step_;
  const int32_t stretch_bits_;
  Sampling whole_;
  // From the rect's first zone on, until one is so deep that all the rest need perturbation.
  std::vector<NumberType> number_types_;
  scalar::Extended offset_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_PLAN_ZONES_H_
