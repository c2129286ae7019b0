#include "client/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "program/writing.h"

namespace mandel {
namespace {

namespace fs = std::filesystem;
using cli::WriteError;

absl::Status Unread(const std::string& name) {
  return absl::DeadlineExceededError(absl::StrCat(name, " was not read within --timeout"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Open(const std::string& path,
                                                             const std::stop_token& stop,
                                                             absl::Time deadline,
                                                             std::string_view tag) {
  if (path.empty()) return absl::InvalidArgumentError("--output must be a file name or -");
  std::unique_ptr<OutputFile> file(
      new OutputFile(path == "-" ? "standard output" : text::Quote(path), stop, deadline));
  if (path == "-") {
    file->fd_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (file->fd_ < 0) return WriteError(file->name_);
  } else {
    RETURN_IF_ERROR(file->OpenPath(path, tag));
  }
  if (isatty(file->fd_) == 1) {
    return absl::InvalidArgumentError("--output is a terminal: name a file, or use a pipe");
  }
  return file;
}

OutputFile::OutputFile(std::string name, const std::stop_token& stop, absl::Time deadline)
    : name_(std::move(name)), deadline_(deadline), discard_on_stop_(stop, [this] { Discard(); }) {}

OutputFile::~OutputFile() {
  if (fd_ >= 0) close(fd_);
  Discard();
}

absl::Status OutputFile::OpenPath(const fs::path& path, std::string_view tag) {
  struct stat earlier = {};
  const bool exists = stat(path.c_str(), &earlier) == 0;
  if (!exists && errno != ENOENT) return WriteError(name_);

  const std::optional<fs::path> destination = cli::FollowLinks(path);
  if (!destination || (exists && !S_ISREG(earlier.st_mode))) {
    return OpenInPlace(path, earlier.st_mode);
  }

  // A rename would replace even a read-only file.
  if (exists && access(path.c_str(), W_OK) != 0) return WriteError(name_);
  destination_ = *destination;
  RETURN_IF_ERROR(OpenHiddenFile(tag));
  // This fails only where the file system keeps no permissions.
  if (exists) fchmod(fd_, earlier.st_mode & ACCESSPERMS);
  return absl::OkStatus();
}

absl::Status OutputFile::OpenInPlace(const fs::path& path, mode_t type) {
  // Nothing announces a FIFO's reader, and a blocking open has no time limit.
  const bool polls = S_ISFIFO(type) && deadline_ != absl::InfiniteFuture();
  const int flags =
      O_WRONLY | O_NOCTTY | O_CLOEXEC | (S_ISREG(type) ? O_APPEND : 0) | (polls ? O_NONBLOCK : 0);
  for (fd_ = open(path.c_str(), flags); fd_ < 0; fd_ = open(path.c_str(), flags)) {
    if (!polls || errno != ENXIO) return WriteError(name_);
    if (absl::Now() >= deadline_) return Unread(name_);
    absl::SleepFor(absl::Milliseconds(10));
  }
  return absl::OkStatus();
}

absl::Status OutputFile::OpenHiddenFile(std::string_view tag) {
  const auto unique = absl::Uniform<uint64_t>(absl::BitGen());
  const fs::path hidden =
      destination_.parent_path() / absl::StrCat(std::string(tag), absl::Hex(unique), ".part");
  const Lock lock(mutex_);
  if (discarded_) return absl::CancelledError("interrupted");
  fd_ = open(hidden.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  if (fd_ < 0) return WriteError(name_);
  hidden_ = hidden;
  return absl::OkStatus();
}

absl::Status OutputFile::Write(std::string_view bytes) {
  if (cli::WriteAll(fd_, bytes, deadline_)) return absl::OkStatus();
  return errno == ETIMEDOUT ? Unread(name_) : WriteError(name_);
}

absl::Status OutputFile::WriteAt(std::string_view bytes, uint64_t offset) {
  return lseek(fd_, static_cast<off_t>(offset), SEEK_SET) < 0 ? WriteError(name_) : Write(bytes);
}

FrameSink OutputFile::Sink() {
  return {.on_data = [this](std::string_view bytes) { return Write(bytes); }};
}

absl::Status OutputFile::Commit() {
  const bool replaces = !destination_.empty();
  // A full disk may show only here. Without the sync, a crash could also leave the name empty.
  if (replaces && fsync(fd_) != 0) return WriteError(name_);
  if (close(std::exchange(fd_, -1)) != 0) return WriteError(name_);
  if (!replaces) return absl::OkStatus();

  const Lock lock(mutex_);
  if (discarded_) return absl::CancelledError("interrupted");
  if (rename(hidden_.c_str(), destination_.c_str()) != 0) return WriteError(name_);
  hidden_.clear();
  return absl::OkStatus();
}

void OutputFile::Discard() {
  const Lock lock(mutex_);
  discarded_ = true;
  if (!hidden_.empty()) unlink(hidden_.c_str());
  hidden_.clear();
}

}  // namespace mandel
