#include "program/console.h"

#include <cerrno>
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "program/text.h"
#include "program/writing.h"

namespace mandel::cli {

absl::Status Print(std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  return written ? absl::OkStatus() : WriteError("standard output");
}

void Warn(std::string_view text) {
  absl::FPrintF(stderr, "%s: warning: %s\n", program_invocation_short_name, text);
}

std::string Explain(const absl::Status& status) {
  std::string message = text::Printable(status.message());
  if (message.empty()) return absl::StatusCodeToString(status.code());
  if (absl::IsDeadlineExceeded(status)) return "timed out: " + message;
  return message;
}

}  // namespace mandel::cli
