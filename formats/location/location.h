// A place in the set, as a file or a link gives it.
//
// The readers in this folder are pure functions of bytes, and take any bytes. An error is DATA_LOSS
// for input that is empty or plainly cut short, and otherwise INVALID_ARGUMENT. Its message is
// printable, and completes the sentence "cannot read FILE: ...".

#ifndef MANDEL_FORMATS_LOCATION_LOCATION_H_
#define MANDEL_FORMATS_LOCATION_LOCATION_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "program/values.h"

namespace mandel::location {

// renderer.proto describes these four. Their strings are valid decimal numbers.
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
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t width = 0;
  uint32_t height = 0;
};

struct Tile {
  uint32_t z = 0;
  std::string x;
  std::string y;
};

inline constexpr std::string_view kOptionNames[] = {"iterations", "format",  "palette",  "period",
                                                    "offset",     "shading", "antialias"};

struct Location {
  // Always set. If there are bounds or a tile, this has their middle and their height.
  Centre centre;
  std::optional<Bounds> bounds;
  std::optional<Tile> tile;
  std::optional<cli::Size> size;
  bool flip = false;
  std::optional<Region> region;
  // By the names in kOptionNames. Each is unchecked text, as its flag would take it.
  std::map<std::string, std::string> options;
  // Of the server that made a PNG.
  std::optional<uint32_t> pixel_version;
  // What the user should know, such as a rotation that was ignored.
  std::vector<std::string> warnings;
};

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_LOCATION_H_
