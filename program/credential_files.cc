#include "program/credential_files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace mandel::cli {
namespace {

// Several times a system's whole bundle of certificates.
constexpr size_t kMaxFileBytes = 1 << 20;
// Half of the metadata that gRPC allows.
constexpr size_t kMaxTokenBytes = 4096;

}  // namespace

absl::StatusOr<std::string> ReadCredentialFile(std::string_view path) {
  std::ifstream file{std::string(path), std::ios::binary};
  std::string text;
  for (char block[4096]; file && text.size() <= kMaxFileBytes;) {
    text.append(block, file.read(block, sizeof block).gcount());
  }
  if (text.size() > kMaxFileBytes) {
    return absl::InvalidArgumentError("must be a file of at most 1 MiB");
  }
  if (file.eof()) return text;
  return absl::InvalidArgumentError(absl::StrCat("must be a file that can be read (",
                                                 std::generic_category().message(errno), ")"));
}

absl::StatusOr<std::vector<std::string>> ParseTokens(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    return absl::InvalidArgumentError("must be saved as UTF-8 (it is UTF-16)");
  }
  std::vector<std::string> tokens;
  int number = 0;
  for (std::string_view line : absl::StrSplit(absl::StripPrefix(text, "\xef\xbb\xbf"), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.size() > kMaxTokenBytes || !std::ranges::all_of(line, absl::ascii_isgraph)) {
      return absl::InvalidArgumentError(
          absl::StrCat("must hold one token a line, of at most ", kMaxTokenBytes,
                       " ASCII characters and no space (see line ", number, ")"));
    }
    if (!line.empty()) tokens.emplace_back(line);
  }
  if (tokens.empty()) return absl::InvalidArgumentError("must hold a token (it is empty)");
  return tokens;
}

}  // namespace mandel::cli
