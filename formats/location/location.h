// A place in the set, or a palette, as a file, a link or typed text gives it.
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

#include "mandel/v1/renderer.pb.h"
#include "program/values.h"

namespace mandel::location {

// Its strings are valid decimal numbers, or empty where the source gives none.
struct Centre {
  std::string re;
  std::string im;
  std::string radius;
};

struct SourceFile {
  std::string path;
  // The usual one for its kind, whatever its name. Empty for another program's picture.
  std::string_view extension;
};

struct Location {
  // If there are bounds or a tile, this has their middle and their height. A palette has none.
  Centre centre;
  std::optional<v1::Bounds> bounds;
  std::optional<v1::RenderTileRequest> tile;  // With only the options that choose its grid.
  std::optional<cli::Size> size;
  bool flip = false;
  std::optional<v1::Region> region;
  // By their names in v1::Options. Each is unchecked text, as its flag would take it.
  std::map<std::string, std::string> options;
  // Of the server that made a picture.
  std::optional<uint32_t> pixel_version;
  // As in v1::ReadLocationResponse.
  bool typed = false;
  std::string palette;
  bool auto_limit = false;
  bool auto_curve = false;
  SourceFile file;  // Empty for a link or text.
  // What the user should know, such as a projection that was ignored.
  std::vector<std::string> warnings;
};

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_LOCATION_H_
