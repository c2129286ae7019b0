#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "formats/colours.h"
#include "formats/location/pattern.h"
#include "formats/location/plain_text.h"
#include "formats/location/text_formats.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

// Fractint reads no more, and some of its own maps go on.
constexpr size_t kMapColours = 256;

// Some maps have the level 256, for 255.
std::optional<uint32_t> Packed(uint32_t red, uint32_t green, uint32_t blue) {
  if (std::max({red, green, blue}) > 256) return std::nullopt;
  return std::min(red, 255U) << 16 | std::min(green, 255U) << 8 | std::min(blue, 255U);
}

absl::StatusOr<Location> WithColours(const std::vector<uint32_t>& colours, Location location = {}) {
  if (colours.size() < 2 || colours.size() > kMaxColours) {
    return absl::InvalidArgumentError(
        absl::StrCat("it must have 2 to ", kMaxColours, " colours, not ", colours.size()));
  }
  location.palette = FormatColours(colours);
  return location;
}

// Red, green and blue on each line, and then any comment. Words may follow the last colour.
absl::StatusOr<Location> ReadColourLines(std::string_view text, size_t most) {
  std::vector<uint32_t> colours;
  std::string unused;
  absl::Status fault;
  int number = 0;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.starts_with(';') || line.starts_with('#')) continue;
    uint32_t red = 0;
    uint32_t green = 0;
    uint32_t blue = 0;
    const bool has_levels = RE2::PartialMatch(
        line, R"(^(\d+)[ \t,;]+(\d+)[ \t,;]+(\d+)(?:$|[^.\d]))"_re, &red, &green, &blue);
    const std::optional<uint32_t> colour = has_levels ? Packed(red, green, blue) : std::nullopt;
    if (colours.size() < most && colour && fault.ok()) {
      colours.push_back(*colour);
      continue;
    }
    absl::StrAppend(&unused, line, " ");
    if (colours.size() == most) continue;
    if (fault.ok()) {
      fault = absl::InvalidArgumentError(
          absl::StrCat("line ", number, " must begin with three whole numbers from 0 to 255, not ",
                       text::Quote(line)));
    }
    if (colours.empty() || Begins(line, R"([-+.\d])"_re)) return fault;
  }
  Location location;
  WarnOfUnused(unused, location);
  return WithColours(colours, std::move(location));
}

}  // namespace

absl::StatusOr<Location> ReadPaletteMap(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, PlainText(bytes));
  return ReadColourLines(text, kMapColours);
}

absl::StatusOr<Location> ReadGimpPalette(std::string_view bytes) {
  ASSIGN_OR_RETURN(std::string text, PlainText(bytes));
  RE2::GlobalReplace(&text, R"((?im)^[ \t]*(?:GIMP Palette|Name:|Columns:|Channels:).*)"_re, "");
  return ReadColourLines(text, SIZE_MAX);
}

absl::StatusOr<Location> ReadKfp(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, PlainText(bytes));
  std::string_view levels;
  if (!RE2::PartialMatch(text, R"((?im)^[ \t]*Colors[ \t]*:(.*(?:\n[ \t]*[\d,].*)*))"_re,
                         &levels)) {
    return absl::InvalidArgumentError("it has no Colors");
  }
  std::vector<uint32_t> colours;
  uint32_t red = 0;
  uint32_t green = 0;
  uint32_t blue = 0;
  for (std::string_view rest = levels;
       RE2::Consume(&rest, R"(\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*(?:,|$))"_re, &blue, &green,
                    &red) &&
       Packed(red, green, blue);
       levels = rest) {
    colours.push_back(Packed(red, green, blue).value_or(0));
  }
  if (!absl::StripAsciiWhitespace(levels).empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "its Colors must be numbers from 0 to 255 in threes, not ", text::Quote(levels)));
  }
  return WithColours(colours);
}

absl::StatusOr<Location> ReadHexColours(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, PlainText(bytes));
  const std::vector<uint32_t> colours = ParseColours(text);
  if (colours.empty()) {
    return absl::InvalidArgumentError("its colours must all be like #ff851b or #f81");
  }
  return WithColours(colours);
}

}  // namespace mandel::location
