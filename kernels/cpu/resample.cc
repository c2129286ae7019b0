#include "kernels/cpu/resample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/resample.cc"
#include <hwy/foreach_target.h>

#include "kernels/cpu/shade-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mandel::HWY_NAMESPACE {

using Floats = Fractions;
using Ints = hn::Vec<hn::ScalableTag<int32_t>>;

constexpr Texel kWhiteRoot = 1023;
// Neighbours in a square read the same few rows of the map.
constexpr size_t kBlockColumns = 64;

MANDEL_INLINE void AddLight(Colours texel, Floats weight, Levels<Floats>& light) {
  const auto add = [&](Colours bits, Floats& sum) MANDEL_LAMBDA {
    const Floats root = ToFloat(bits & Splat<Colours>(kWhiteRoot));
    sum = hn::MulAdd(root * root, weight, sum);
  };
  add(texel, light.red);
  add(ShiftRight<10>(texel), light.green);
  add(ShiftRight<20>(texel), light.blue);
}

// Two texels side by side, of which the second gets the share `right` of the weight.
MANDEL_INLINE void AddPair(const Texel* texels, Ints index, Floats weight, Floats right,
                           Levels<Floats>& light) {
  const hn::Repartition<int64_t, DColour> d;
  const auto pairs = [&](auto at) MANDEL_LAMBDA {
    const auto* base = reinterpret_cast<const int64_t*>(texels);
    return hn::BitCast(DColour(), hn::GatherOffset(d, base, ShiftLeft<2>(at)));
  };
  const Colours lower = pairs(hn::PromoteLowerTo(d, index));
  const Colours upper = pairs(hn::PromoteUpperTo(d, index));
  AddLight(hn::ConcatEven(DColour(), upper, lower), weight - weight * right, light);
  AddLight(hn::ConcatOdd(DColour(), upper, lower), weight * right, light);
}

// Bilinear. A lane whose weight is 0 may lie outside the level's rows.
MANDEL_INLINE void AddLevel(const MapLevel& level, Floats across, Floats down, Floats weight,
                            Levels<Floats>& light) {
  const hn::DFromV<Ints> d;
  const Floats width = Splat<Floats>(level.width);
  // One turn more, so that it is never negative.
  const Floats x = hn::MulAdd(across, width, width - Splat<Floats>(0.5));
  const Floats y = hn::Clamp(hn::MulAdd(down, width, Splat<Floats>(level.corner_row)),
                             Splat<Floats>(0), Splat<Floats>(level.rows - 1));
  const auto wrapped = [](Ints i, int size) MANDEL_LAMBDA {
    return IfThenElse(i < Splat<Ints>(size), i, i - Splat<Ints>(size));
  };
  const Ints left = hn::ConvertInRangeTo(d, x);
  const Ints top = hn::ConvertInRangeTo(d, y);
  const Floats right = x - ToFloat(left);
  const Floats lower = weight * (y - ToFloat(top));
  const Ints column = wrapped(left, level.width);
  const Ints row = wrapped(top + Splat<Ints>(level.first_row), level.capacity);
  const Ints next_row = wrapped(row + Splat<Ints>(1), level.capacity);
  const Ints stride = Splat<Ints>(level.width + 1);
  AddPair(level.texels, row * stride + column, weight - lower, right, light);
  AddPair(level.texels, next_row * stride + column, lower, right, light);
}

MANDEL_INLINE Colours ColoursAt(const MapView& map, Floats across, Floats down) {
  constexpr float kHalvingsInWidth = 2 * std::numbers::pi / std::numbers::ln2;
  constexpr float kReach = (1 + MapView::kFade) / 2;
  const hn::DFromV<Floats> d;
  const Floats zero = hn::Zero(d);
  const Floats one = Splat<Floats>(1);
  const Floats turned = across + Splat<Floats>(map.turns);
  across = IfThenElse(turned < one, turned, turned - one);
  const Floats suits =
      hn::Clamp(hn::MulAdd(down, Splat<Floats>(kHalvingsInWidth), Splat<Floats>(map.corner_level)),
                zero, Splat<Floats>(map.levels.size() - 1));
  const auto last = static_cast<int>(hn::ReduceMax(d, suits) + kReach);
  Levels<Floats> light = {zero, zero, zero};
  for (auto level = static_cast<int>(hn::ReduceMin(d, suits) + 1 - kReach); level <= last; ++level) {
    const Floats within = Splat<Floats>(kReach) - hn::Abs(suits - Splat<Floats>(level));
    const Floats weight = hn::Clamp(within * Splat<Floats>(1 / MapView::kFade), zero, one);
    AddLevel(map.levels[level], across, down, weight, light);
  }
  const Floats scale = Splat<Floats>(1.0 / (kWhiteRoot * kWhiteRoot));
  return ColourOf(Levels<Floats>{LevelOfLight(light.red * scale), LevelOfLight(light.green * scale),
                                 LevelOfLight(light.blue * scale)});
}

void ResampleRows(const PolarGrid& grid, const MapView& map, int first_row, int rows,
                  uint8_t* rgb) {
  const hn::DFromV<Floats> d;
  const size_t width = grid.width;
  uint32_t colours[kBlockColumns] = {};
  for (size_t left = 0; left < width; left += kBlockColumns) {
    const size_t columns = std::min(kBlockColumns, width - left);
    for (int row = 0; row < rows; ++row) {
      const size_t first = (first_row + row) * grid.stride + left;
      for (size_t x = 0; x < columns; x += kColourLanes) {
        hn::StoreU(ColoursAt(map, hn::LoadU(d, &grid.across[first + x]),
                             hn::LoadU(d, &grid.down[first + x])),
                   DColour(), colours + x);
      }
      PackRow(3, columns, colours);
      std::memcpy(rgb + 3 * (row * width + left), colours, 3 * columns);
    }
  }
}

void HalveRows(const Texel* texels, int width, int rows, Texel* half) {
  const DColour d;
  for (int row = 0; row < rows; row += 2, texels += 2 * width, half += width / 2) {
    for (int x = 0; x < width; x += 2 * kColourLanes) {
      const size_t count = std::min<size_t>(width - x, 2 * kColourLanes);
      const size_t second = count - std::min<size_t>(count, kColourLanes);
      Levels<Floats> light = {Splat<Floats>(0), Splat<Floats>(0), Splat<Floats>(0)};
      for (const Texel* from : {texels + x, texels + width + x}) {
        const Colours lower = hn::LoadN(d, from, count);
        const Colours upper = hn::LoadN(d, from + count - second, second);
        AddLight(hn::ConcatEven(d, upper, lower), Splat<Floats>(0.25), light);
        AddLight(hn::ConcatOdd(d, upper, lower), Splat<Floats>(0.25), light);
      }
      const auto root = [](Floats sum) MANDEL_LAMBDA {
        return Truncate(hn::Sqrt(sum) + Splat<Floats>(0.5));
      };
      hn::StoreN(root(light.red) + ShiftLeft<10>(root(light.green)) + ShiftLeft<20>(root(light.blue)),
                 d, half + x / 2, count / 2);
    }
  }
}

}  // namespace mandel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mandel {

HWY_EXPORT(ResampleRows);
HWY_EXPORT(HalveRows);

void ToTexels(std::span<const uint8_t> rgb, Texel* texels) {
  std::array<Texel, 256> roots;
  for (size_t level = 0; level < roots.size(); ++level) {
    const float light = scalar::ToFloat(scalar::LightOf<float>(level)) / scalar::kFullLight;
    roots[level] = std::lround(HWY_NAMESPACE::kWhiteRoot * std::sqrt(std::min(light, 1.0F)));
  }
  for (size_t i = 0; i < rgb.size(); i += 3) {
    *texels++ = roots[rgb[i]] | roots[rgb[i + 1]] << 10 | roots[rgb[i + 2]] << 20;
  }
}

void HalveTexels(const Texel* texels, int width, int rows, Texel* half) {
  HWY_DYNAMIC_DISPATCH(HalveRows)(texels, width, rows, half);
}

// Each row is padded to whole vectors with its last pixel.
PolarGrid::PolarGrid(int columns, int rows, bool flip)
    : width(columns),
      height(rows),
      stride(hwy::RoundUpTo(columns, HWY_NAMESPACE::kBlockColumns)),
      across(stride * rows),
      down(stride * rows) {
  constexpr double kTurn = 2 * std::numbers::pi;
  const double corner = std::hypot(width, height) / 2;
  for (size_t i = 0; i < across.size(); ++i) {
    const auto [row, column] = std::ldiv(i, stride);
    const double u = std::min<double>(column, width - 1) + 0.5 - width / 2.0;
    const double v = (height / 2.0 - 0.5 - row) * (flip ? -1 : 1);
    const double turns = std::atan2(v, u) / kTurn;
    across[i] = static_cast<float>(turns - std::floor(turns));
    down[i] = static_cast<float>(
        std::log(corner / std::max(std::sqrt(u * u + v * v), kLeastRadius)) / kTurn);
  }
}

void Resample(const PolarGrid& grid, const MapView& map, int first_row, int rows, uint8_t* rgb) {
  HWY_DYNAMIC_DISPATCH(ResampleRows)(grid, map, first_row, rows, rgb);
}

}  // namespace mandel
#endif  // HWY_ONCE
