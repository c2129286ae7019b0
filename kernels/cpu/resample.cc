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
constexpr size_t kBlockColumns = PolarGrid::kBlockColumns;

// Each channel stays in its place among the bits, so its light is scaled by the square of that.
MANDEL_INLINE void AddLight(Colours texel, Floats weight, Levels<Floats>& light) {
  const auto add = [&](Texel bits, Floats& sum) MANDEL_LAMBDA {
    const Floats root = ToFloat(texel & Splat<Colours>(bits));
    sum = hn::MulAdd(root * root, weight, sum);
  };
  add(kWhiteRoot, light.red);
  add(kWhiteRoot << 10, light.green);
  add(kWhiteRoot << 20, light.blue);
}

MANDEL_INLINE Levels<Floats> Unscaled(const Levels<Floats>& light) {
  return {light.red, light.green * Splat<Floats>(0x1p-20), light.blue * Splat<Floats>(0x1p-40)};
}

// The shares that three texels in a line have in a pixel's side, which is one to two texels long.
struct Taps {
  // Returns the middle one.
  MANDEL_INLINE Ints Spread(Floats place, Floats side, Floats per_side) {
    const Ints nearest = hn::ConvertInRangeTo(hn::DFromV<Ints>(), place + Splat<Floats>(0.5));
    const Floats off = place - ToFloat(nearest);
    const Floats overhang = hn::MulSub(side, Splat<Floats>(0.5), Splat<Floats>(0.5));
    shares[0] = hn::ZeroIfNegative(overhang - off) * per_side;
    shares[2] = hn::ZeroIfNegative(overhang + off) * per_side;
    shares[1] = Splat<Floats>(1) - shares[0] - shares[2];
    return nearest;
  }

  Floats shares[3];
};

// Four texels from every fourth of these places.
template <class D>
MANDEL_INLINE hn::Vec<D> LoadRuns(D d, const Texel* texels, const int32_t* places) {
  if constexpr (hn::MaxLanes(d) == 4) {
    return hn::LoadU(d, texels + *places);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, LoadRuns(half, texels, places + hn::MaxLanes(half)),
                       LoadRuns(half, texels, places));
  }
}

// Three texels side by side, from each lane's place on. On many cores, gathers would take several
// times as long as these loads and shuffles.
MANDEL_INLINE void AddRow(const Texel* texels, const int32_t* places, Floats weight,
                          const Taps& columns, Levels<Floats>& light) {
  const DColour d;
  Colours runs[4];
  MANDEL_EACH_VECTOR(i, 4) runs[i] = LoadRuns(d, texels, places + i);
  const Colours even = hn::InterleaveLower(d, runs[0], runs[2]);
  const Colours odd = hn::InterleaveLower(d, runs[1], runs[3]);
  AddLight(hn::InterleaveLower(d, even, odd), weight * columns.shares[0], light);
  AddLight(hn::InterleaveUpper(d, even, odd), weight * columns.shares[1], light);
  AddLight(hn::InterleaveLower(d, hn::InterleaveUpper(d, runs[0], runs[2]),
                               hn::InterleaveUpper(d, runs[1], runs[3])),
           weight * columns.shares[2], light);
}

// Adds to each frame's light the mean over a square of that side, in texels. A lane whose weight is
// 0 may lie outside the rows that the frame reads.
MANDEL_INLINE void AddLevel(const MapView& map, int index, Floats across, Floats down, Floats side,
                            Floats weight, Levels<Floats>* HWY_RESTRICT lights) {
  const MapLevel level = map.levels[index];
  const Floats one = Splat<Floats>(1);
  const Floats width = Splat<Floats>(level.width);
  const Floats per_side = one / side;
  const Ints capacity = Splat<Ints>(level.capacity);
  const size_t count = map.frames.size();
  // All places come first, so that they have long been stored when they are read.
  int32_t places[MapView::kMostFrames][kColourLanes];
  Taps columns[MapView::kMostFrames];
  Taps rows[MapView::kMostFrames];
  for (size_t i = 0; i < count; ++i) {
    const LevelRows held = map.frames[i].rows[index];
    const Floats turned = across + Splat<Floats>(map.frames[i].turns);
    const Floats x =
        hn::MulSub(IfThenElse(turned < one, turned, turned - one), width, Splat<Floats>(0.5));
    const Floats y = hn::Clamp(hn::MulAdd(down, width, Splat<Floats>(held.corner)),
                               Splat<Floats>(0.5), Splat<Floats>(held.count - 1.51F));
    const Ints column = hn::Min(columns[i].Spread(x, side, per_side), Splat<Ints>(level.width - 1));
    const Ints row = rows[i].Spread(y, side, per_side) + Splat<Ints>(held.first - 1);
    const Ints in_ring = IfThenElse(row < capacity, row, row - capacity);
    hn::StoreU(in_ring * Splat<Ints>(level.stride()) + column, hn::DFromV<Ints>(), places[i]);
  }
  for (size_t i = 0; i < count; ++i) {
    Levels<Floats> light = lights[i];
    MANDEL_EACH_VECTOR(row, 3) {
      AddRow(level.texels + row * level.stride(), places[i], weight * rows[i].shares[row],
             columns[i], light);
    }
    lights[i] = light;
  }
}

// Of a vector of pixels in each frame.
MANDEL_INLINE void GatherLight(const MapView& map, Floats across, Floats down,
                               Levels<Floats>* lights) {
  constexpr float kHalvingsInWidth = 2 * std::numbers::pi / std::numbers::ln2;
  constexpr float kReach = (1 + MapView::kFade) / 2;
  const hn::DFromV<Floats> d;
  const Floats zero = hn::Zero(d);
  const Floats one = Splat<Floats>(1);
  for (size_t i = 0; i < map.frames.size(); ++i) lights[i] = {zero, zero, zero};
  const Floats ideal =
      hn::MulAdd(down, Splat<Floats>(kHalvingsInWidth), Splat<Floats>(map.corner_level));
  const Floats suits = hn::Clamp(ideal, zero, Splat<Floats>(map.levels.size() - 1));
  const auto last = static_cast<int>(hn::ReduceMax(d, suits) + kReach);
  for (auto level = static_cast<int>(hn::ReduceMin(d, suits) + 1 - kReach); level <= last;
       ++level) {
    const Floats within = Splat<Floats>(kReach) - hn::Abs(suits - Splat<Floats>(level));
    const Floats weight = hn::Clamp(within * Splat<Floats>(1 / MapView::kFade), zero, one);
    const Floats finer = hn::Max(ideal - Splat<Floats>(level), hn::Neg(one));
    // Two to that power, near enough.
    const Floats growth =
        hn::MulAdd(finer, hn::MulAdd(finer, Splat<Floats>(0.22), Splat<Floats>(0.72)), one);
    // A little more than the pixel makes up for few samples, and a halved level's are means
    // already.
    const Floats side = hn::MulAdd(growth, Splat<Floats>(1 / MapView::kTexelSize),
                                   Splat<Floats>(level == 0 ? 0.15 : -0.3));
    AddLevel(map, level, across, down, hn::Clamp(side, one, one + one),
             weight * Splat<Floats>(1.0 / (kWhiteRoot * kWhiteRoot)), lights);
  }
}

void ResampleRows(const PolarGrid& grid, const MapView& map, int first_row, int rows) {
  const hn::DFromV<Floats> d;
  const size_t width = grid.width;
  Levels<Floats> lights[MapView::kMostFrames];
  uint32_t colours[MapView::kMostFrames][kBlockColumns] = {};
  for (size_t left = 0; left < width; left += kBlockColumns) {
    const size_t columns = std::min(kBlockColumns, width - left);
    for (int row = first_row; row < first_row + rows; ++row) {
      const size_t first = left * grid.height + row * kBlockColumns;
      for (size_t x = 0; x < columns; x += kColourLanes) {
        GatherLight(map, hn::LoadU(d, &grid.across[first + x]), hn::LoadU(d, &grid.down[first + x]),
                    lights);
        for (size_t i = 0; i < map.frames.size(); ++i) {
          const auto [red, green, blue] = Unscaled(lights[i]);
          hn::StoreU(
              ColourOf(Levels<Floats>{LevelOfLight(red), LevelOfLight(green), LevelOfLight(blue)}),
              DColour(), colours[i] + x);
        }
      }
      for (size_t i = 0; i < map.frames.size(); ++i) {
        uint8_t* out = map.frames[i].rgb + 3 * (row * width + left);
        PackRow(3, columns, colours[i]);
        if (columns < kBlockColumns || row + 1 == grid.height) {
          std::memcpy(out, colours[i], 3 * columns);
          continue;
        }
        // No core would foresee so short a run in each row.
        std::memcpy(out, colours[i], 3 * kBlockColumns);
        for (size_t at = 0; at <= 3 * kBlockColumns; at += 64)
          __builtin_prefetch(out + 3 * width + at, 1, 2);
      }
    }
  }
}

void ConvertPixels(std::span<const uint8_t> rgb, Texel* HWY_RESTRICT texels) {
  std::array<Texel, 256> roots;
  for (size_t level = 0; level < roots.size(); ++level) {
    const float light = scalar::ToFloat(scalar::LightOf<float>(level)) / kFullLight;
    roots[level] = std::lround(kWhiteRoot * std::sqrt(std::min(light, 1.0F)));
  }
  for (size_t i = 0; i < rgb.size(); i += 3) {
    *texels++ = roots[rgb[i]] | roots[rgb[i + 1]] << 10 | roots[rgb[i + 2]] << 20;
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
      const auto root = [](Floats sum)
                            MANDEL_LAMBDA { return Truncate(hn::Sqrt(sum) + Splat<Floats>(0.5)); };
      light = Unscaled(light);
      hn::StoreN(
          root(light.red) + ShiftLeft<10>(root(light.green)) + ShiftLeft<20>(root(light.blue)), d,
          half + x / 2, count / 2);
    }
  }
}

}  // namespace mandel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mandel {

HWY_EXPORT(ResampleRows);
HWY_EXPORT(ConvertPixels);
HWY_EXPORT(HalveRows);

void ToTexels(std::span<const uint8_t> rgb, Texel* texels) {
  HWY_DYNAMIC_DISPATCH(ConvertPixels)(rgb, texels);
}

void HalveTexels(const Texel* texels, int width, int rows, Texel* half) {
  HWY_DYNAMIC_DISPATCH(HalveRows)(texels, width, rows, half);
}

void MapLevel::SetRow(int row, const void* bytes) const {
  for (; row < capacity + 2; row += capacity) {
    Texel* first = texels + static_cast<size_t>(row) * stride() + 1;
    std::memcpy(first, bytes, width * sizeof(Texel));
    first[-1] = first[width - 1];
    first[width] = first[width + 1] = first[0];
  }
}

// The last block is padded with each row's last pixel.
PolarGrid::PolarGrid(int columns, int rows) : width(columns), height(rows) {
  constexpr double kTurn = 2 * std::numbers::pi;
  const double corner = std::hypot(width, height) / 2;
  across.reserve(hwy::RoundUpTo(width, kBlockColumns) * height);
  down.reserve(across.capacity());
  for (int left = 0; left < width; left += kBlockColumns) {
    for (int i = 0; i < height * kBlockColumns; ++i) {
      const auto [row, column] = std::div(i, kBlockColumns);
      const double u = std::min(left + column, width - 1) + 0.5 - width / 2.0;
      const double v = height / 2.0 - 0.5 - row;
      const double turns = std::atan2(v, u) / kTurn;
      const double radius = std::max(std::sqrt(u * u + v * v), kLeastRadius);
      across.push_back(static_cast<float>(turns - std::floor(turns)));
      down.push_back(static_cast<float>(std::log(corner / radius) / kTurn));
    }
  }
}

void Resample(const PolarGrid& grid, const MapView& map, int first_row, int rows) {
  HWY_DYNAMIC_DISPATCH(ResampleRows)(grid, map, first_row, rows);
}

}  // namespace mandel
#endif  // HWY_ONCE
