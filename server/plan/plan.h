// Turns a request into a plan: checked options, exact geometry and a number type. After this
// point a request is refused only for the memory that it needs. All functions are thread-safe.

#ifndef MANDEL_SERVER_PLAN_PLAN_H_
#define MANDEL_SERVER_PLAN_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "formats/curve.h"
#include "formats/projection.h"
#include "kernels/exact/reference_spec.h"
#include "kernels/patch.h"
#include "kernels/tile_grid.h"
#include "mandel/v1/renderer.pb.h"
#include "server/plan/number_type.h"
#include "server/plan/palette.h"

namespace mandel {

// Pixels may be as close as 2^-bits: those of the largest tile of the last zoom, or of the largest
// frame with a radius of 1e-300000.
inline constexpr int kMaxTileDepthBits = 32'776;
inline constexpr int kMaxDepthBits = 996'594;

// What the operator allows.
struct PlanLimits {
  int64_t max_iterations = kMaxIterationLimit;
  int64_t max_frame_pixels = int64_t{1} << 32;
};

class Zones;

struct Plan {
  // The picture to deliver, as one patch. Devices get parts of it. It lacks its colours and its
  // reference, which cost time that a tile from the cache should not pay.
  Patch whole;
  // Set for an exponential map. `whole` then has the finest of its number types, and no places.
  std::shared_ptr<const Zones> zones;
  // Set for a deep view.
  std::optional<ReferenceSpec> reference;
  // With defaults filled in. Those that do not apply are unset.
  v1::Options options;
  // Null for counts and samples.
  std::shared_ptr<const Palette> palette;
  // The resolved request as JSON. Plans with equal records give equal pictures.
  std::string record;
  Curve curve;  // Empty if there is none.
  // What its render hands back, beside its file.
  enum class Keeps : uint8_t { kNothing, kSamples, kReference } keeps = Keeps::kNothing;

  // For a part of it, which must lie within one zone.
  Sampling SamplingOf(const Rect& part) const;

  // Plans with equal keys have equal samples, whatever their styles.
  std::string SamplesKey() const;

  // The table for its patches.
  std::shared_ptr<const ColourTable> Colours() const;

  // The memory that a request holds for it, with the copies that its render makes.
  int64_t bytes() const;

  const Rect& rect() const { return whole.sampling.rect; }
  size_t row_bytes() const {
    return static_cast<size_t>(rect().width) * whole.paint.bytes_per_pixel;
  }
};

// Whether PlanTile takes at most about a tenth of a millisecond. The deepest tiles take a hundred
// times that, and so may any frame.
bool IsQuickToPlan(const v1::RenderTileRequest& tile);

// An error is INVALID_ARGUMENT, or OUT_OF_RANGE for a tile that does not exist.
absl::StatusOr<Plan> PlanTile(v1::RenderTileRequest tile, const PlanLimits& limits);
absl::StatusOr<Plan> PlanFrame(v1::RenderFrameRequest frame, const PlanLimits& limits);

struct Geometry;

// Whether stable pixels need only the right counts, or smooth counts that are right to 0.001.
enum class Accuracy : uint8_t { kCounts, kSmoothCounts };

// A plan with no record. `depth_field` is the field to blame if the view is too deep.
absl::StatusOr<Plan> PlanView(const Geometry& geometry, std::string_view depth_field,
                              const v1::Options& options, const PlanLimits& limits,
                              Accuracy samples_accuracy = Accuracy::kSmoothCounts);

}  // namespace mandel

#endif  // MANDEL_SERVER_PLAN_PLAN_H_
