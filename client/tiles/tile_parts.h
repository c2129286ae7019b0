// Every tile names its own place in its record, so only without that can two be the same.

#ifndef MANDEL_CLIENT_TILES_TILE_PARTS_H_
#define MANDEL_CLIENT_TILES_TILE_PARTS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace mandel::cli {

struct TileParts {
  std::string_view record;
  std::string picture;  // A whole file, with no record.
};

// Takes a PNG or a WebP that a server made.
absl::StatusOr<TileParts> SplitTile(std::string_view file);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_TILES_TILE_PARTS_H_
