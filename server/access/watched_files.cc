#include "server/access/watched_files.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/log/absl_log.h"
#include "absl/strings/str_cat.h"
#include "program/credential_files.h"
#include "program/status_macros.h"

namespace mandel {
namespace {

absl::StatusOr<WatchedFiles::Files> ReadAll(WatchedFiles::Files files) {
  for (FlagFile& file : files) {
    absl::StatusOr<std::string> text = cli::ReadCredentialFile(file.path);
    if (!text.ok()) return file.Blame(text.status().message());
    file.text = *std::move(text);
  }
  return files;
}

bool IsRegular(const FlagFile& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file.path, ignored);
}

}  // namespace

absl::Status FlagFile::Blame(std::string_view rule) const {
  return absl::InvalidArgumentError(absl::StrCat(flag, " ", path, " ", rule));
}

absl::StatusOr<WatchedFiles> WatchedFiles::Open(std::string subject, Files files, Adopt adopt) {
  ASSIGN_OR_RETURN(files, ReadAll(std::move(files)));
  RETURN_IF_ERROR(adopt(files));
  return WatchedFiles(std::move(subject), files, std::move(adopt));
}

WatchedFiles::WatchedFiles(std::string subject, const Files& files, Adopt adopt)
    : subject_(std::move(subject)),
      names_(files),
      adopt_(std::move(adopt)),
      rereadable_(std::ranges::all_of(files, IsRegular)),
      last_seen_(files),
      last_tried_(files) {}

void WatchedFiles::Poll() {
  if (!rereadable_) return;
  const absl::StatusOr<Files> files = ReadAll(names_);
  if (std::exchange(last_seen_, files) != files) return;
  if (std::exchange(last_tried_, files) == files) return;
  const absl::Status status = files.ok() ? adopt_(*files) : files.status();
  stale_ = !status.ok();
  if (stale_) {
    ABSL_LOG(WARNING) << "Keeping the old " << subject_ << ": " << status.message();
  } else {
    ABSL_LOG(INFO) << "Loaded the new " << subject_;
  }
}

}  // namespace mandel
