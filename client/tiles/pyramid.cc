#include "client/tiles/pyramid.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "program/values.h"

namespace mandel::cli {

TileAddress Levels::AddressOf(uint32_t number) const {
  number += TilesAbove(min);
  TileAddress tile;
  while (number >= TilesAbove(tile.z + 1)) ++tile.z;
  number -= TilesAbove(tile.z);
  // Each digit in base 4, from the last, picks a quadrant of a square twice as wide. The curve is
  // mirrored in the first quadrant and in the fourth.
  for (uint32_t side = 1; side < uint32_t{1} << tile.z; side *= 2, number /= 4) {
    const uint32_t quadrant = number % 4;
    if (quadrant == 0 || quadrant == 3) std::swap(tile.x, tile.y);
    if (quadrant == 3) tile = {tile.z, side - 1 - tile.x, side - 1 - tile.y};
    if (quadrant >= 2) tile.x += side;
    if (quadrant == 1 || quadrant == 2) tile.y += side;
  }
  return tile;
}

std::string Levels::text() const { return absl::StrCat(min, "-", max); }

absl::StatusOr<Levels> ParseLevels(std::string_view text) {
  const auto ends =
      ParseList(absl::StrReplaceAll(Normalize(text), {{"\u2013", "-"}}), '-', ParseWhole);
  if (!ends.ok() || ends->size() > 2 || ends->front() > ends->back()) {
    return absl::InvalidArgumentError("must be the least and the greatest level, such as 0-8");
  }
  if (ends->back() > kMaxPyramidLevel) {
    return absl::InvalidArgumentError(absl::StrCat(
        "must end by level ", kMaxPyramidLevel, ", which makes ",
        GroupedDigits(TilesAbove(kMaxPyramidLevel + 1)), " tiles (--root starts further down)"));
  }
  return Levels{static_cast<int>(ends->front()), static_cast<int>(ends->back())};
}

std::string RecordDifference(std::string_view first, std::string_view second) {
  const auto parse = [](std::string_view text) {
    return nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  };
  const nlohmann::json changes = nlohmann::json::diff(parse(first), parse(second));
  if (changes.empty()) return "";
  const std::string path = changes[0]["path"];
  if (std::string_view name = path; absl::ConsumePrefix(&name, "/options/")) {
    return absl::StrCat("--", name);
  }
  if (path == "/pixel_version") return "pixel version";
  return path == "/tile/size" ? "--size" : "root";
}

std::string GroupedDigits(uint64_t number) {
  std::string text = absl::StrCat(number);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text;
}

}  // namespace mandel::cli
