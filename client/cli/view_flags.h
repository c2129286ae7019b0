// The flags that say what a picture shows, and how they override what --from reads. The flags write
// to their argument, which must outlive them.

#ifndef MANDEL_CLIENT_CLI_VIEW_FLAGS_H_
#define MANDEL_CLIENT_CLI_VIEW_FLAGS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "formats/location/location.h"
#include "mandel/v1/renderer.pb.h"
#include "program/command_line.h"

namespace mandel::cli {

// Coordinates stay as they were typed: the server reads and checks them.
struct ViewArguments {
  std::optional<std::string> from;
  std::optional<std::string> re;
  std::optional<std::string> im;
  std::optional<std::string> radius;
  std::optional<v1::Bounds> bounds;
  std::optional<Size> size;
  std::optional<bool> flip;
  std::optional<v1::Region> region;
};

// --from, --re, --im and --radius.
Flags PlaceFlags(ViewArguments& arguments, const std::string& radius_help);
// --size, --flip and --no-flip.
Flags CanvasFlags(ViewArguments& arguments);
// --bounds and --region.
Flags EdgeFlags(ViewArguments& arguments);
Flag TileSizeFlag(v1::RenderTileRequest& tile);

// Reads --from, prints its warnings and applies the other flags. The result has a tile only if it
// is still exactly that tile.
absl::StatusOr<location::Location> ResolveView(const ViewArguments& arguments);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_VIEW_FLAGS_H_
