#include "program/writing.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace mandel::cli {
namespace {

namespace fs = std::filesystem;

// Returns false at the deadline.
bool AwaitRoom(int fd, absl::Time deadline) {
  pollfd output = {fd, POLLOUT};
  do {
    const absl::Duration left =
        std::clamp(deadline - absl::Now(), absl::ZeroDuration(), absl::Hours(1));
    if (poll(&output, 1, static_cast<int>(absl::ToInt64Milliseconds(left))) > 0) return true;
  } while (absl::Now() < deadline);
  errno = ETIMEDOUT;
  return false;
}

}  // namespace

// Not absl::ErrnoToStatus, some of whose codes would pass for a refused request.
absl::Status WriteError(std::string_view name) {
  const std::string reason = std::generic_category().message(errno);
  return absl::UnknownError(absl::StrCat("cannot write ", std::string(name), ": ", reason));
}

std::optional<fs::path> FollowLinks(fs::path path) {
  constexpr int kMaxLinks = 40;  // As in Linux.
  std::error_code error;
  for (int i = 0; i < kMaxLinks; ++i) {
    const fs::path target = fs::read_symlink(path, error);
    if (error) return path;
    const fs::path folder = fs::canonical(path.parent_path() / ".", error);
    if (folder.native().starts_with("/proc/")) break;
    path = folder / target;
  }
  return std::nullopt;
}

absl::Status WriteErrorIf(const std::error_code& error, std::string_view name) {
  errno = error.value();
  return error ? WriteError(name) : absl::OkStatus();
}

absl::StatusOr<int> LockFolder(const std::filesystem::path& folder, std::string_view name) {
  const int fd = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0) return WriteError(name);
  // A file system without locks gives another error.
  if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return fd;
  close(fd);
  return absl::FailedPreconditionError("another run is writing to " + std::string(name));
}

bool WriteAll(int fd, std::string_view bytes, absl::Time deadline) {
  // A pipe that has room takes so much without blocking. Its flags are not ours to change.
  const bool may_stall = deadline != absl::InfiniteFuture() && lseek(fd, 0, SEEK_CUR) < 0;
  const size_t most = may_stall ? PIPE_BUF : bytes.size();
  while (!bytes.empty()) {
    if (!AwaitRoom(fd, deadline)) return false;
    const ssize_t written = write(fd, bytes.data(), std::min(bytes.size(), most));
    if (written < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace mandel::cli
