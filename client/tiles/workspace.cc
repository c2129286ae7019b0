#include "client/tiles/workspace.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <functional>
#include <set>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "program/writing.h"

namespace mandel::cli {
namespace {

namespace fs = std::filesystem;

}  // namespace

absl::StatusOr<std::unique_ptr<Workspace>> Workspace::Open(fs::path output, bool is_folder) {
  if (!is_folder) output = FollowLinks(output).value_or(output);
  std::unique_ptr<Workspace> workspace(new Workspace(std::move(output), is_folder));
  RETURN_IF_ERROR(workspace->Claim());
  return workspace;
}

Workspace::Workspace(fs::path output, bool is_folder)
    : output_(std::move(output)),
      is_folder_(is_folder),
      name_(text::Quote(output_.native())),
      path_(is_folder ? output_ / "unfinished" : fs::path(output_.native() + ".unfinished")) {}

Workspace::~Workspace() {
  if (fd_ < 0) return;
  std::error_code ignored;
  fs::remove_all(draft(), ignored);
  rmdir(path_.c_str());
  if (made_output_) rmdir(output_.c_str());
  close(fd_);
}

absl::Status Workspace::Claim() {
  std::error_code error;
  if (is_folder_) {
    made_output_ = fs::create_directories(output_, error);
    if (error) return WriteErrorIf(error, name_);
  } else if (fs::exists(output_, error)) {
    if (!fs::is_regular_file(output_, error)) {
      return absl::InvalidArgumentError("--output must be an ordinary file, not " + name_);
    }
    // A rename would replace even a read-only file.
    if (access(output_.c_str(), W_OK) != 0) return WriteError(name_);
  }
  if (mkdir(path_.c_str(), ACCESSPERMS) != 0 && errno != EEXIST) return WriteError(name_);
  ASSIGN_OR_RETURN(fd_, LockFolder(path_, name_));
  fs::remove_all(draft(), error);
  return WriteErrorIf(error, name_);
}

absl::Status Workspace::Publish() const {
  RETURN_IF_ERROR(is_folder_ ? PublishFolder() : PublishFile());
  unlink(journal().c_str());
  return absl::OkStatus();
}

absl::Status Workspace::PublishFile() const {
  const int fd = open(draft().c_str(), O_WRONLY | O_CLOEXEC);
  if (fd < 0) return WriteError(name_);
  const absl::Cleanup close_file = [fd] { close(fd); };
  if (struct stat earlier = {}; stat(output_.c_str(), &earlier) == 0) {
    fchmod(fd, earlier.st_mode & ACCESSPERMS);
  }
  const bool done = fsync(fd) == 0 && rename(draft().c_str(), output_.c_str()) == 0;
  return done ? absl::OkStatus() : WriteError(name_);
}

absl::Status Workspace::PublishFolder() const {
  // A sync for each tile would take far longer than its render.
  if (syncfs(fd_) != 0) return WriteError(name_);
  std::set<fs::path, std::greater<>> names;
  std::error_code error;
  for (fs::directory_iterator entry(draft(), error), end; entry != end; entry.increment(error)) {
    names.insert(entry->path().filename());
  }
  for (const fs::path& name : names) {
    // What it replaces goes with the draft.
    rename((output_ / name).c_str(), (draft() / ("old-" + name.native())).c_str());
    if (rename((draft() / name).c_str(), (output_ / name).c_str()) != 0) return WriteError(name_);
  }
  return WriteErrorIf(error, name_);
}

}  // namespace mandel::cli
