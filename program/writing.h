// Writes to descriptors, and words the failures. Thread-safe.

#ifndef MANDEL_PROGRAM_WRITING_H_
#define MANDEL_PROGRAM_WRITING_H_

#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace mandel::cli {

// The error "cannot write NAME", with the reason that `errno` gives.
absl::Status WriteError(std::string_view name);

// Returns the name at the end of `path`'s links, which need not exist. Returns nothing if they lead
// through /proc, as /dev/stdout does: such a link stands for an open file, not for a name.
std::optional<std::filesystem::path> FollowLinks(std::filesystem::path path);

// WriteError for an error of std::filesystem, or OK if there was none.
absl::Status WriteErrorIf(const std::error_code& error, std::string_view name);

// Opens a folder, and keeps other runs out of it until the descriptor is closed. `name` is that of
// the output, for messages.
absl::StatusOr<int> LockFolder(const std::filesystem::path& folder, std::string_view name);

// Returns false, with errno set, unless all the bytes are written. That is ETIMEDOUT if a reader
// has not taken them by the deadline.
bool WriteAll(int fd, std::string_view bytes, absl::Time deadline = absl::InfiniteFuture());

}  // namespace mandel::cli

#endif  // MANDEL_PROGRAM_WRITING_H_
