#include "formats/location/plain_text.h"

#include <boost/locale/encoding_utf.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "formats/location/pattern.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

std::string AsUtf8(std::string_view bytes) {
  const bool low_first = bytes.starts_with("\xff\xfe");
  if (!low_first && !bytes.starts_with("\xfe\xff")) return std::string(bytes);
  std::u16string units(bytes.size() / 2, 0);
  for (size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<uint8_t>(bytes[2 * i + low_first]) << 8 |
               static_cast<uint8_t>(bytes[2 * i + !low_first]);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace

absl::Status CheckSize(std::string_view bytes) {
  if (bytes.size() <= kMaxTextBytes) return absl::OkStatus();
  return absl::InvalidArgumentError("it is larger than the limit of 1 MiB");
}

absl::StatusOr<std::string> PlainText(std::string_view bytes) {
  RETURN_IF_ERROR(CheckSize(bytes));
  const std::string text = AsUtf8(bytes);
  if (absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError("it is not text, a PNG, a WebP or an .exr");
  }
  bytes = absl::StripPrefix(text, "\ufeff");
  // DOS editors end a file with Ctrl-Z, and may leave anything behind it.
  bytes = bytes.substr(0, bytes.find('\x1a'));
  if (absl::StripAsciiWhitespace(bytes).empty()) return absl::DataLossError("it is empty");
  return absl::StrReplaceAll(bytes, {{"\r\n", "\n"}, {"\r", "\n"}});
}

std::string WithoutSecrets(std::string text) {
  RE2::GlobalReplace(&text, R"(\w+://\S*)"_re, "(link)");
  RE2::GlobalReplace(&text, R"((?i)(token)\W+\S+)"_re, R"(\1)");
  return text;
}

void WarnOfUnused(std::string_view text, Location& location) {
  std::string words = WithoutSecrets(std::string(text));
  RE2::GlobalReplace(&words, "“|”|‘|’"_re, " ");
  RE2::GlobalReplace(&words, R"((?:^|\s)(?:[^\w\x80-\xff]*(?:\s|$))?)"_re, " ");
  if (!RE2::PartialMatch(words, R"([[:alnum:]\x80-\xff])"_re)) return;
  location.warnings.push_back("this is not used: " +
                              text::Quote(absl::StripAsciiWhitespace(words)));
}

}  // namespace mandel::location
