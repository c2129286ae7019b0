#include "formats/colours.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace mandel {

std::vector<uint32_t> ParseColours(std::string_view text) {
  std::vector<uint32_t> colours;
  for (std::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(" \t\r\n,;-\"'[]"), absl::SkipEmpty())) {
    // Three digits need their #, or the levels "255,128,100" would be three colours.
    const bool is_short = absl::ConsumePrefix(&word, "#") && word.size() == 3;
    const std::string hex = is_short
                                ? std::string{word[0], word[0], word[1], word[1], word[2], word[2]}
                                : std::string(absl::StripPrefix(word, "0x"));
    if (hex.size() != 6 || !std::ranges::all_of(hex, absl::ascii_isxdigit) ||
        !absl::SimpleHexAtoi(hex, &colours.emplace_back())) {
      return {};
    }
  }
  return colours;
}

std::string FormatColours(const std::vector<uint32_t>& colours) {
  return absl::StrJoin(colours, ",", [](std::string* out, uint32_t colour) {
    absl::StrAppend(out, absl::Hex(colour, absl::kZeroPad6));
  });
}

}  // namespace mandel
