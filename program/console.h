// What the programs print, and how they word a failure. Thread-safe.

#ifndef MANDEL_PROGRAM_CONSOLE_H_
#define MANDEL_PROGRAM_CONSOLE_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace mandel::cli {

// Writes `text` to standard output now.
absl::Status Print(std::string_view text);

// Writes a line to standard error. `text` must be printable.
void Warn(std::string_view text);

// One printable line for the failure `status`.
std::string Explain(const absl::Status& status);

}  // namespace mandel::cli

#endif  // MANDEL_PROGRAM_CONSOLE_H_
