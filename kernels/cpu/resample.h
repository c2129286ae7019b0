// Makes a flat frame from an exponential map, in linear light. Thread-safe.
//
// Towards the frame's middle, a pixel covers ever more of the map. So the map comes in levels, each
// half as fine as the last, and a pixel reads the one whose texels are a little smaller than itself.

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
  PolarGrid(int width, int height, bool flip);

  int width;
  int height;
  size_t stride;
  std::vector<float> across;
  std::vector<float> down;
};

// The rows of one level that a frame needs.
struct MapLevel {
  // A ring of rows, each of which ends with a copy of its first texel.
  const Texel* texels = nullptr;
  int width = 0;
  int capacity = 0;
  int first_row = 0;  // In the ring.
  int rows = 0;
  // The frame's corners lie so many rows below the middle of that first one.
  float corner_row = 0;
};

struct MapView {
  // Two levels are blended over so much of the way from one to the next.
  static constexpr float kFade = 0.3F;

  std::span<const MapLevel> levels;
  // The level that suits a pixel is this, plus one for each halving that it lies from the corners.
  float corner_level = 0;
  float turns = 0;  // By which the frame is turned, from 0 to 1.
};

// Writes those rows of the frame as 8-bit sRGB, packed tightly.
void Resample(const PolarGrid& grid, const MapView& map, int first_row, int rows, uint8_t* rgb);

}  // namespace mandel

#endif  // MANDEL_KERNELS_CPU_RESAMPLE_H_
