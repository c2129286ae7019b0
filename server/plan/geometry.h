// Where a request's pixels lie, in exact arithmetic.

#ifndef MANDEL_SERVER_PLAN_GEOMETRY_H_
#define MANDEL_SERVER_PLAN_GEOMETRY_H_

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "formats/transform.h"
#include "kernels/patch.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel {

// Pixel i covers edge + i * step to edge + (i + 1) * step.
struct ExactAxis {
  mpq_class edge;
  mpq_class step;
};

struct Disc {
  mpq_class re;
  mpq_class im;
  mpq_class radius;
};

// An exponential map, whose outer edge is that of its neighbourhood.
struct RingGrid {
  int width = 0;
  int height = 0;
  bool flip = false;
};

// Radii from 2^inner to 2^outer, in a view's finest direction.
struct DepthSpan {
  int32_t inner = 0;
  int32_t outer = 0;
};

struct Geometry {
  // Not for an exponential map.
  ExactAxis re;
  ExactAxis im;
  Rect rect;  // The pixels to deliver.
  int64_t
      zoom;  // The z of the smallest tile that is at least as high as the whole view, on average.
  // Holds the whole view, and is the same for views that should share a reference orbit: a block of
  // tiles, or the regions of a frame.
  Disc neighbourhood;
  // All of the above is the upright view, which this then turns about its neighbourhood's centre.
  std::optional<Transform> transform;
  std::optional<RingGrid> rings;
  // Set for an exponential map and for views along it, which all share one reference orbit.
  std::optional<DepthSpan> span;
};

// Empty if `transform` and `rotate` leave a view as it is.
absl::StatusOr<std::optional<Transform>> ReadTransform(const v1::Options& options);

// Each checks the view's fields, and rewrites them in plain form with defaults filled in.
absl::StatusOr<Disc> ReadDisc(v1::Centre& centre);
absl::StatusOr<Geometry> TileGeometry(v1::RenderTileRequest& tile);
absl::StatusOr<Geometry> FrameGeometry(v1::RenderFrameRequest& frame);

// The flat view, 16 by 9, whose radius is that of an exponential map halved so many times.
Geometry ViewAlong(const Geometry& map, int64_t halvings);

// Refuses pixels that are under 2^-kMaxDepthBits apart. `field` takes the blame.
absl::Status CheckDepth(std::string_view field, int64_t pixel_bits);

}  // namespace mandel

#endif  // MANDEL_SERVER_PLAN_GEOMETRY_H_
