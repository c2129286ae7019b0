// The files that hold tokens, certificates and keys. An error's message suits a flag, as in "must
// hold a token", and never shows what the file holds. The functions are thread-safe.

#ifndef MANDEL_PROGRAM_CREDENTIAL_FILES_H_
#define MANDEL_PROGRAM_CREDENTIAL_FILES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace mandel::cli {

absl::StatusOr<std::string> ReadCredentialFile(std::string_view path);

// One token a line, and at least one. Blank lines, surrounding spaces and a byte order mark are
// ignored.
absl::StatusOr<std::vector<std::string>> ParseTokens(std::string_view text);

}  // namespace mandel::cli

#endif  // MANDEL_PROGRAM_CREDENTIAL_FILES_H_
