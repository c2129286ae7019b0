// Requests as plain structs, which are shorter to write than the proto's messages.

#ifndef MANDEL_TESTS_RIG_SPECS_H_
#define MANDEL_TESTS_RIG_SPECS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "server/plan/plan.h"

namespace mandel {

enum class Format : uint8_t { kPng, kPng8, kCounts, kSamples, kPng16, kWebp };
enum class Shading : uint8_t { kSmooth, kBanded, kRelief, kDistance, kSlope };

// The names that users know them by, in the same order.
inline constexpr std::string_view kFormatNames[] = {"png",     "png8",  "counts",
                                                    "samples", "png16", "webp"};
inline constexpr std::string_view kShadingNames[] = {"smooth", "banded", "relief", "distance",
                                                     "slope"};

struct Fractal {
  v1::Formula formula = v1::FORMULA_UNSPECIFIED;
  std::optional<int> power;
  std::string julia;
};

struct RenderOptions {
  std::optional<int64_t> iterations;
  Format format = Format::kPng;
  std::string palette;
  std::optional<double> period;
  std::optional<double> offset;
  std::optional<Shading> shading;
  std::optional<int64_t> antialias;
  std::string curve;
  std::string channels;
  Fractal fractal;
  std::string transform;
  std::optional<double> rotate;
  bool exponential = false;
};

struct TileSpec {
  int64_t z = 0;
  std::string x;
  std::string y;
  std::optional<int64_t> size;
  RenderOptions options;
};

struct FrameSpec {
  struct Centre {
    std::string re;
    std::string im;
    std::string radius;
  };
  struct Bounds {
    std::string left;
    std::string right;
    std::string bottom;
    std::string top;
  };
  struct Region {
    int64_t x = 0;
    int64_t y = 0;
    int64_t width = 0;
    int64_t height = 0;
  };

  std::variant<std::monostate, Centre, Bounds> view;
  int64_t width = 0;
  int64_t height = 0;
  bool flip = false;
  std::optional<Region> region;
  RenderOptions options;
};

v1::RenderTileRequest ToMessage(const TileSpec& tile);
v1::RenderFrameRequest ToMessage(const FrameSpec& frame);
v1::Region ToMessage(const FrameSpec::Region& region);
v1::FindMinibrotRequest SearchAround(const FrameSpec::Centre& area);
FrameSpec::Centre ViewOf(const v1::FindMinibrotResponse& found);

inline absl::StatusOr<Plan> PlanTile(const TileSpec& tile, const PlanLimits& limits) {
  return PlanTile(ToMessage(tile), limits);
}
inline absl::StatusOr<Plan> PlanFrame(const FrameSpec& frame, const PlanLimits& limits) {
  return PlanFrame(ToMessage(frame), limits);
}

}  // namespace mandel

#endif  // MANDEL_TESTS_RIG_SPECS_H_
