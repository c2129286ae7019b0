#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "formats/location/plain_text.h"
#include "formats/location/text_formats.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

constexpr size_t kMaxColours = 256;
// DOS editors end a file with Ctrl-Z, and may leave anything behind it.
constexpr char kEndOfFile = '\x1a';

std::optional<std::string> HexColour(std::string_view line) {
  const std::vector<std::string_view> words =
      absl::StrSplit(line, absl::ByAnyChar(" \t,;#"), absl::SkipEmpty());
  if (words.size() < 3) return std::nullopt;
  std::string hex;
  for (int i = 0; i < 3; ++i) {
    int level = 0;
    if (!absl::SimpleAtoi(words[i], &level) || level < 0 || level > 255) return std::nullopt;
    absl::StrAppend(&hex, absl::Hex(level, absl::kZeroPad2));
  }
  return hex;
}

}  // namespace

absl::StatusOr<std::string> ReadPaletteMap(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, PlainText(bytes));
  std::vector<std::string> colours;
  int number = 0;
  for (std::string_view line : absl::StrSplit(text.substr(0, text.find(kEndOfFile)), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.starts_with(';') || line.starts_with('#')) continue;
    const std::optional<std::string> colour = HexColour(line);
    if (!colour) {
      return absl::InvalidArgumentError(
          absl::StrCat("line ", number, " must begin with three whole numbers from 0 to 255, not ",
                       text::Quote(line)));
    }
    colours.push_back(*colour);
  }
  if (colours.size() < 2 || colours.size() > kMaxColours) {
    return absl::InvalidArgumentError(
        absl::StrCat("it must have 2 to ", kMaxColours, " colours, not ", colours.size()));
  }
  return absl::StrJoin(colours, ",");
}

}  // namespace mandel::location
