// A folder that one zoom at a time fills with files, each whole or not at all. Thread-safe.

#ifndef MANDEL_CLIENT_ZOOM_WORK_FOLDER_H_
#define MANDEL_CLIENT_ZOOM_WORK_FOLDER_H_

#include <filesystem>
#include <memory>
#include <set>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "client/output_file.h"

namespace mandel::cli {

class WorkFolder {
 public:
  // Makes the folder if need be, and keeps other zooms out of it while the object lives.
  static absl::StatusOr<std::unique_ptr<WorkFolder>> Open(const std::string& path);
  ~WorkFolder();

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return fd_; }

  absl::StatusOr<std::set<std::string>> Names() const;
  absl::StatusOr<std::unique_ptr<OutputFile>> Create(const std::string& name,
                                                     const std::stop_token& interrupted) const;
  // Removes files that are half-written, as a killed run leaves them.
  void Tidy() const;

 private:
  WorkFolder(std::filesystem::path path, int fd) : path_(std::move(path)), fd_(fd) {}

  const std::filesystem::path path_;
  const int fd_;  // Holds the lock.
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_WORK_FOLDER_H_
