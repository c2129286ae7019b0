#include "server/http/specs.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "program/values.h"
#include "server/plan/field_error.h"
#include "server/plan/plan.h"
#include "program/status_macros.h"

namespace mandel::http {
namespace {

constexpr cli::Size kDefaultFrameSize = {1920, 1080};

template <class Parse, class T>
absl::Status ParseField(std::string_view field, std::string_view text, Parse parse, T& result) {
  auto value = parse(text);
  if (!value.ok()) return FieldError(field, value.status().message(), text);
  result = *std::move(value);
  return absl::OkStatus();
}

// Leaves `result` as it is if the query lacks the key.
template <class Parse, class T>
absl::Status Read(const Target& target, std::string_view key, Parse parse, T& result) {
  const std::optional<std::string_view> text = target.Find(key);
  return text ? ParseField(key, *text, parse, result) : absl::OkStatus();
}

template <class Enum, const auto& kNames>
absl::StatusOr<Enum> ParseName(std::string_view text) {
  const auto found = std::ranges::find(kNames, cli::Normalize(text));
  if (found != std::end(kNames)) return static_cast<Enum>(found - std::begin(kNames));
  return absl::InvalidArgumentError("must be one of " + absl::StrJoin(kNames, ", "));
}

absl::StatusOr<bool> ParseSwitch(std::string_view text) {
  if (text.empty()) return true;
  return cli::ParseChoice<bool>(text,
                                {{"true", true}, {"false", false}, {"1", true}, {"0", false}});
}

// The plan knows each field's range, and so has the better words for a number outside it.
absl::StatusOr<int64_t> ParseCount(std::string_view text) {
  constexpr int64_t kFar = int64_t{1} << 53;
  const absl::StatusOr<int64_t> number = cli::WholeIn(-kFar, kFar)(text);
  return number.ok() ? number : cli::ParseWhole(text).status();
}

// An option that does not apply is ignored, even if it is malformed.
absl::Status ReadOptions(const Target& target, bool counts, RenderOptions& options) {
  RETURN_IF_ERROR(Read(target, "iterations", ParseCount, options.iterations));
  RETURN_IF_ERROR(Read(target, "antialias", ParseCount, options.antialias));
  if (counts) {
    options.format = Format::kCounts;
  } else {
    RETURN_IF_ERROR(Read(target, "format", ParseName<Format, kFormatNames>, options.format));
  }
  if (options.format == Format::kCounts) return absl::OkStatus();
  RETURN_IF_ERROR(Read(target, "shading", ParseName<Shading, kShadingNames>, options.shading));
  options.palette = target.Find("palette").value_or("");
  absl::Status place = Read(target, "period", cli::ParseNumber, options.period);
  place.Update(Read(target, "offset", cli::ParseNumber, options.offset));
  if (place.ok()) return place;
  ASSIGN_OR_RETURN(const auto palette, FindPalette(options.palette));
  return palette->kind() == Paint::Kind::kGradient ? place : absl::OkStatus();
}

absl::Status ReadView(const Target& target, FrameSpec& frame) {
  const bool has_bounds = target.Find("bounds").has_value();
  FrameSpec::Centre centre;
  for (const auto& [key, text] :
       {std::pair{"re", &centre.re}, {"im", &centre.im}, {"radius", &centre.radius}}) {
    const std::optional<std::string_view> value = target.Find(key);
    if (value.has_value() == has_bounds) {
      return absl::InvalidArgumentError(
          absl::StrCat(key, has_bounds ? " cannot go with bounds" : " is missing",
                       ": a frame needs re, im and radius, or bounds"));
    }
    *text = value.value_or("");
  }
  frame.view = std::move(centre);
  return Read(target, "bounds", cli::ParseBounds<FrameSpec::Bounds>, frame.view);
}

}  // namespace

absl::StatusOr<TileSpec> ReadTile(std::string_view address, const Target& target) {
  const bool counts = absl::ConsumeSuffix(&address, ".u32");
  const bool has_extension = counts || absl::ConsumeSuffix(&address, ".png");
  const bool doubled = absl::ConsumeSuffix(&address, "@2x");
  const std::vector<std::string_view> zxy = absl::StrSplit(address, absl::MaxSplits('/', 3));
  if (!has_extension || zxy.size() != 3) {
    return FieldError("a tile's path", "must be /tiles/{z}/{x}/{y} and .png, @2x.png or .u32",
                      target.path(), absl::StatusCode::kNotFound);
  }
  TileSpec tile = {.x = std::string(zxy[1]), .y = std::string(zxy[2])};
  RETURN_IF_ERROR(ParseField("z", zxy[0], ParseCount, tile.z));
  RETURN_IF_ERROR(Read(target, "size", ParseCount, tile.size));
  RETURN_IF_ERROR(ReadOptions(target, counts, tile.options));
  if (doubled) {
    const int64_t base = tile.size.value_or(kDefaultTileSize);
    if (std::ranges::count(kTileSizes, 2 * base) == 0) {
      return FieldError("size",
                        absl::StrCat("must be, once @2x has doubled it, one of ",
                                     absl::StrJoin(kTileSizes, ", ")),
                        absl::StrCat(base));
    }
    tile.size = 2 * base;
  }
  return tile;
}

absl::StatusOr<FrameSpec> ReadFrame(const Target& target) {
  FrameSpec frame;
  cli::Size size = kDefaultFrameSize;
  RETURN_IF_ERROR(ReadView(target, frame));
  RETURN_IF_ERROR(Read(target, "size", cli::ParseSize, size));
  RETURN_IF_ERROR(Read(target, "flip", ParseSwitch, frame.flip));
  RETURN_IF_ERROR(Read(target, "region", cli::ParseRegion<FrameSpec::Region>, frame.region));
  RETURN_IF_ERROR(ReadOptions(target, /*counts=*/false, frame.options));
  frame.width = size.width;
  frame.height = size.height;
  // The proto's names for the two halves of `size`.
  RETURN_IF_ERROR(Read(target, "width", ParseCount, frame.width));
  RETURN_IF_ERROR(Read(target, "height", ParseCount, frame.height));
  return frame;
}

}  // namespace mandel::http
