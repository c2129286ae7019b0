// Endless, seeded streams of requests. Equal settings and seeds give equal streams. A workload's
// memory is fixed, and it is not thread-safe.

#ifndef MANDEL_CLIENT_LOAD_WORKLOAD_H_
#define MANDEL_CLIENT_LOAD_WORKLOAD_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>

#include "mandel/v1/renderer.pb.h"
#include "program/values.h"

namespace mandel::cli {

using Request = std::variant<v1::RenderTileRequest, v1::RenderFrameRequest>;

enum class WorkloadKind : char {
  kViewer,  // People who pan and zoom along the boundary, a screenful of tiles at a time.
  kHot,     // A few tiles on the boundary, some far more popular than others.
  kRandom,  // Tiles from anywhere in the square, which are mostly cheap.
  kFrames,  // Frames of places on the boundary.
  kDeep,    // Screenfuls of tiles far beyond the reach of doubles.
};

std::string_view NameOf(WorkloadKind kind);

// But for kDeep, places are doubles, which tell tiles apart down to this level.
inline constexpr int kMaxWorkloadZoom = 48;

struct ZoomRange {
  int min = 0;
  int max = 0;
};

struct WorkloadSettings {
  WorkloadKind kind = WorkloadKind::kViewer;
  // A frame at a zoom level is as high as a tile at that level.
  std::optional<ZoomRange> zoom;
  std::optional<Size> size;
  v1::Options options;

  // `zoom` and `size`, or their defaults for `kind`.
  ZoomRange Levels() const;
  Size PictureSize() const;
};

// Each call gives the next request.
using Workload = std::function<Request()>;

Workload MakeWorkload(const WorkloadSettings& settings, uint64_t seed);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_LOAD_WORKLOAD_H_
