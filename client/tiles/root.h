// Where a pyramid lies in the plane. The functions are pure. They take and give tiles whose x and y
// are plain integers.

#ifndef MANDEL_CLIENT_TILES_ROOT_H_
#define MANDEL_CLIENT_TILES_ROOT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "client/tiles/pyramid.h"
#include "formats/location/location.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::cli {

// "Z/X/Y".
absl::StatusOr<v1::RenderTileRequest> ParseRoot(std::string_view text);

struct ChosenRoot {
  v1::RenderTileRequest tile;
  bool holds_all = false;
};

// The smallest tile that holds the square around a place. A place on the edge of much larger tiles
// gets one of its own size that holds its centre. `options` choose the grid and scale the radius.
absl::StatusOr<ChosenRoot> RootAround(const location::Centre& place, const v1::Options& options);

// The request for a tile of the pyramid with that root.
v1::RenderTileRequest TileBelow(const v1::RenderTileRequest& root, const TileAddress& address);

// A frame of the same square and options.
v1::RenderFrameRequest FrameOver(const v1::RenderTileRequest& tile);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_TILES_ROOT_H_
