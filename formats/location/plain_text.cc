#include "formats/location/plain_text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "program/status_macros.h"

namespace mandel::location {

absl::Status CheckSize(std::string_view bytes) {
  if (bytes.size() <= kMaxTextBytes) return absl::OkStatus();
  return absl::InvalidArgumentError("it is larger than the limit of 1 MiB");
}

absl::StatusOr<std::string> PlainText(std::string_view bytes) {
  RETURN_IF_ERROR(CheckSize(bytes));
  if (absl::StrContains(bytes, '\0')) return absl::InvalidArgumentError("it is not UTF-8 text");
  bytes = absl::StripPrefix(bytes, "\ufeff");
  if (absl::StripAsciiWhitespace(bytes).empty()) return absl::DataLossError("it is empty");
  return absl::StrReplaceAll(bytes, {{"\r\n", "\n"}, {"\r", "\n"}});
}

}  // namespace mandel::location
