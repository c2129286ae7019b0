// Makes a flat frame from an exponential map, in linear light. Thread-safe.
//
// Towards the frame's middle, a pixel covers ever more of the map. So the map comes in levels, each
// half as fine as the last, and a pixel reads the one whose texels are a little smaller than
// itself.

#ifndef MANDEL_KERNELS_CPU_RESAMPLE_H_
#define MANDEL_KERNELS_CPU_RESAMPLE_H_

#include <cstdint>
#include <span>
#include <vector>

namespace mandel {

// The square roots of its red, green and blue light, in ten bits each.
using Texel = uint32_t;

// From 8-bit sRGB.
void ToTexels(std::span<const uint8_t> rgb, Texel* texels);
// Each of the (rows / 2) * (width / 2) results has the mean light of four.
void HalveTexels(const Texel* texels, int width, int rows, Texel* half);

// Where a frame's pixels lie in a map. Both ways, the unit is the map's width.
struct PolarGrid {
  // No pixel counts as nearer to the middle than this.
  static constexpr double kLeastRadius = 0.7;

  // The map's top edge passes through the frame's corners.
  PolarGrid(int width, int height);

  int width;
  int height;
  // In the order in which they are read: in columns of this width, each from top to bottom.
  static constexpr int kBlockColumns = 64;
  std::vector<float> across;
  std::vector<float> down;
};

// One level of a map, as a ring of rows. Its edges repeat, so that no read need wrap around: one
// column on the left, two on the right, and two rows below.
struct MapLevel {
  int stride() const { return width + 3; }
  size_t size() const { return static_cast<size_t>(capacity + 2) * stride(); }
  // The row's bytes need not be aligned.
  void SetRow(int row, const void* bytes) const;

  Texel* texels = nullptr;
  int width = 0;
  int capacity = 0;
};

// The rows of a level that a frame reads.
struct LevelRows {
  int first = 0;  // In the ring.
  int count = 0;
  // The frame's corners lie so many rows below the middle of the first.
  float corner = 0;
};

struct MapFrame {
  std::vector<LevelRows> rows;  // For each level.
  float turns = 0;              // By which it is turned, from 0 to 1.
  uint8_t* rgb = nullptr;       // For all its pixels, as 8-bit sRGB, packed tightly.
};

struct MapView {
  // In pixels, on the level that suits them. It is from 0.7 to 1.4 times this.
  static constexpr float kTexelSize = 0.55F;
  // Two levels are blended over so much of the way from one to the next.
  static constexpr float kFade = 0.2F;
  static constexpr size_t kMostFrames = 16;

  std::vector<MapLevel> levels;
  // The level that suits a pixel is this, plus one for each halving that it lies from the corners.
  float corner_level = 0;
  // Neighbours in a film read nearly the same texels, so drawing them together spares the memory.
  std::vector<MapFrame> frames;
};

// Draws those rows of each frame.
void Resample(const PolarGrid& grid, const MapView& map, int first_row, int rows);

}  // namespace mandel

#endif  // MANDEL_KERNELS_CPU_RESAMPLE_H_
