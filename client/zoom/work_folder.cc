#include "client/zoom/work_folder.h"

#include <unistd.h>

#include <system_error>

#include "program/status_macros.h"
#include "program/text.h"
#include "program/writing.h"

namespace mandel::cli {
namespace {

// Only the holder of a folder's lock makes hidden files with this tag.
constexpr char kHiddenTag[] = ".mandel-zoom-";

}  // namespace

absl::StatusOr<std::unique_ptr<WorkFolder>> WorkFolder::Open(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return WriteErrorIf(error, text::Quote(path));
  ASSIGN_OR_RETURN(const int fd, LockFolder(path, text::Quote(path)));
  return std::unique_ptr<WorkFolder>(new WorkFolder(path, fd));
}

WorkFolder::~WorkFolder() { close(fd_); }

absl::StatusOr<std::set<std::string>> WorkFolder::Names() const {
  std::set<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path_, error), end; entry != end;
       entry.increment(error)) {
    names.insert(entry->path().filename());
  }
  if (error) return absl::UnknownError("cannot list the folder: " + error.message());
  return names;
}

absl::StatusOr<std::unique_ptr<OutputFile>> WorkFolder::Create(
    const std::string& name, const std::stop_token& interrupted) const {
  return OutputFile::Open(path_ / name, interrupted, absl::InfiniteFuture(), kHiddenTag);
}

void WorkFolder::Tidy() const {
  for (const std::string& name : Names().value_or(std::set<std::string>())) {
    if (name.starts_with(kHiddenTag)) unlinkat(fd_, name.c_str(), 0);
  }
}

}  // namespace mandel::cli
