#include "client/cli/view_flags.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "formats/location/from_disk.h"
#include "formats/schema.h"
#include "program/console.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

using location::Location;

absl::StatusOr<std::string> AsTyped(std::string_view text) { return std::string(text); }

absl::StatusOr<uint32_t> ParseSide(std::string_view text) {
  const absl::StatusOr<Size> size = ParseSize(text);
  if (size.ok() && size->width == size->height) return size->width;
  return absl::InvalidArgumentError("must be the side of a square in pixels, such as 256");
}

Flag::Reader SetTo(bool value, std::optional<bool>& target) {
  return [value, &target](std::string_view) {
    target = value;
    return absl::OkStatus();
  };
}

// The location before any flag overrides it.
absl::StatusOr<Location> Start(const ViewArguments& arguments) {
  if (arguments.from) {
    absl::StatusOr<Location> view = location::LoadLocation(*arguments.from);
    // Whatever is wrong with the file, the user must name another.
    return view.ok() ? std::move(view) : absl::InvalidArgumentError(view.status().message());
  }
  if (arguments.bounds || (arguments.re && arguments.im && arguments.radius)) return Location();
  const char* missing = arguments.re ? (arguments.im ? "--radius" : "--im") : "--re";
  return absl::InvalidArgumentError(
      absl::StrCat(missing, " is missing: give --re, --im and --radius, or --from"));
}

}  // namespace

Flags PlaceFlags(ViewArguments& arguments, const std::string& radius_help) {
  return {
      {"--from", "PLACE",
       "A location file, a picture that holds one, a link or coordinates. Flags override it",
       ReadInto(AsTyped, arguments.from)},
      {"--re", "X", "Real part of the centre", ReadInto(AsTyped, arguments.re)},
      {"--im", "X", "Imaginary part of the centre", ReadInto(AsTyped, arguments.im)},
      {"--radius", "X", radius_help, ReadInto(AsTyped, arguments.radius)},
  };
}

Flags CanvasFlags(ViewArguments& arguments) {
  return {
      {"--size", "WxH", "Pixels. Default 1920x1080", ReadInto(ParseSize, arguments.size)},
      {"--flip", "", "Point the imaginary axis down", SetTo(true, arguments.flip)},
      {"--no-flip", "", "Point it up, whatever --from says", SetTo(false, arguments.flip)},
  };
}

Flags EdgeFlags(ViewArguments& arguments) {
  return {
      {"--bounds", "L,R,B,T", "Left, right, bottom and top, in place of a centre and radius",
       [&](std::string_view text) { return schema::ReadBounds(text, arguments.bounds.emplace()); }},
      {"--region", "X,Y,W,H", "Render only these pixels of the frame",
       [&](std::string_view text) { return schema::ReadRegion(text, arguments.region.emplace()); }},
  };
}

Flag TileSizeFlag(v1::RenderTileRequest& tile) {
  return {"--size", "N", "Pixels a side: 64, 128, 256 (default), 512 or 1024",
          Read(ParseSide, [&tile](uint32_t side) { tile.set_size(side); })};
}

absl::StatusOr<Location> ResolveView(const ViewArguments& arguments) {
  const bool centred = arguments.re || arguments.im || arguments.radius;
  if (centred && arguments.bounds) {
    return absl::InvalidArgumentError("--bounds cannot go with --re, --im or --radius");
  }
  absl::StatusOr<Location> view = Start(arguments);
  if (!view.ok()) return view;
  for (const std::string& warning : view->warnings) Warn(warning);

  location::Centre& centre = view->centre;
  centre = {arguments.re.value_or(centre.re), arguments.im.value_or(centre.im),
            arguments.radius.value_or(centre.radius)};
  if (centred || arguments.bounds) view->bounds = arguments.bounds;
  if (arguments.from && !view->bounds && centre.radius.empty()) {
    return absl::InvalidArgumentError("--radius is missing, and --from gives no radius or zoom");
  }
  const bool resized = arguments.size && arguments.size != view->size;
  if (resized) view->size = arguments.size;
  view->flip = arguments.flip.value_or(view->flip);
  if (resized && view->region && !arguments.region) {
    Warn("the picture's region is ignored, as it counts pixels of another --size");
  }
  if (resized || arguments.region) view->region = arguments.region;
  if (centred || resized || view->bounds || view->flip || view->region) view->tile.reset();
  return view;
}

}  // namespace mandel::cli
