// The folder in which a pyramid is made: FILE.unfinished beside a file, or `unfinished` inside a
// folder. It holds the journal, and then the draft of the output, which takes its place only once
// it is whole. Not thread-safe.

#ifndef MANDEL_CLIENT_TILES_WORKSPACE_H_
#define MANDEL_CLIENT_TILES_WORKSPACE_H_

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace mandel::cli {

class Workspace {
 public:
  // Fails now if the output cannot be written. It keeps other runs out while the object lives.
  static absl::StatusOr<std::unique_ptr<Workspace>> Open(std::filesystem::path output,
                                                         bool is_folder);
  // Removes the draft, and the workspace unless it holds a journal.
  ~Workspace();

  std::filesystem::path journal() const { return path_ / "journal"; }
  // Nothing has this name at first.
  std::filesystem::path draft() const { return path_ / "draft"; }

  // Puts a draft file on the disk under the output's name, or a draft folder's entries into the
  // output, in reverse order of their names. It then removes the journal.
  absl::Status Publish() const;

 private:
  Workspace(std::filesystem::path output, bool is_folder);

  absl::Status Claim();
  absl::Status PublishFile() const;
  absl::Status PublishFolder() const;

  const std::filesystem::path output_;
  const bool is_folder_;
  const std::string name_;  // For messages.
  const std::filesystem::path path_;
  bool made_output_ = false;
  int fd_ = -1;  // Holds the lock.
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_TILES_WORKSPACE_H_
