// A pyramid is every tile of some levels below one root tile, which becomes its 0/0/0. Its tiles
// are numbered from 0, level by level along a Hilbert curve: that is the order of PMTiles, and it
// keeps neighbours together, which share a reference orbit. The functions are pure.

#ifndef MANDEL_CLIENT_TILES_PYRAMID_H_
#define MANDEL_CLIENT_TILES_PYRAMID_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::cli {

// Levels 0 to 12 have 22 million tiles, and take some hundreds of gigabytes.
inline constexpr int kMaxPyramidLevel = 12;

// The latitude at which the square world of map libraries ends.
inline constexpr double kMaxLatitude = 85.0511287798066;

struct TileAddress {
  int z = 0;
  uint32_t x = 0;
  uint32_t y = 0;
};

// How many tiles the levels before `level` have.
constexpr uint32_t TilesAbove(int level) { return ((uint32_t{1} << 2 * level) - 1) / 3; }

struct Levels {
  uint32_t count() const { return TilesAbove(max + 1) - TilesAbove(min); }
  TileAddress AddressOf(uint32_t number) const;
  std::string text() const;  // As ParseLevels reads it.

  int min = 0;
  int max = 0;
};

// "0-8", or "5" for one level.
absl::StatusOr<Levels> ParseLevels(std::string_view text);

struct Pyramid {
  std::string_view extension() const {
    return root.options().format() == v1::FORMAT_WEBP ? "webp" : "png";
  }

  Levels levels;
  v1::RenderTileRequest root;  // With the size and options of every tile, its limit among them.
  std::string record;          // The root's, as the server wrote it.
  uint32_t pixel_version = 0;
  std::string name;  // For people, in UTF-8.
};

// What sets the tiles of two such records apart, as in "--palette". Empty if nothing does.
std::string RecordDifference(std::string_view first, std::string_view second);

// With commas, as in "87,381".
std::string GroupedDigits(uint64_t number);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_TILES_PYRAMID_H_
