// Saves a file atomically. A file appears whole or not at all: its bytes go to a hidden file
// beside it, which Commit renames. An earlier file of that name keeps its contents until then, and
// lends its permissions. A symbolic link is followed, and stays a link.
//
// What cannot be replaced gets the bytes as they come: standard output ("-"), devices, FIFOs and
// open descriptors such as /dev/fd/3.
//
// Use an OutputFile from one thread. Its stop token may be triggered from any.

#ifndef MANDEL_CLIENT_OUTPUT_FILE_H_
#define MANDEL_CLIENT_OUTPUT_FILE_H_

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/frame_sink.h"
#include "program/mutex.h"

namespace mandel {

class OutputFile {
 public:
  // Fails now if `path` cannot be written, or is a terminal. A request on `stop` removes the hidden
  // file before it returns, so that the process may then exit without unwinding. The hidden file's
  // name begins with `tag`. No wait for the reader of a pipe goes past `deadline`.
  static absl::StatusOr<std::unique_ptr<OutputFile>> Open(
      const std::string& path, const std::stop_token& stop = {},
      absl::Time deadline = absl::InfiniteFuture(), std::string_view tag = ".mandel-");

  // Discards what was not committed.
  ~OutputFile();

  absl::Status Write(std::string_view bytes);
  // For a format whose parts do not come in order. It fails for a pipe.
  absl::Status WriteAt(std::string_view bytes, uint64_t offset);

  // A sink that calls Write. The file must outlive it.
  FrameSink Sink();

  // For a child process to write to instead.
  int descriptor() const { return fd_; }

  // Puts the file on the disk under its name. Call it once.
  absl::Status Commit();

 private:
  OutputFile(std::string name, const std::stop_token& stop, absl::Time deadline);

  absl::Status OpenPath(const std::filesystem::path& path, std::string_view tag);
  absl::Status OpenInPlace(const std::filesystem::path& path, mode_t type);
  absl::Status OpenHiddenFile(std::string_view tag);
  void Discard();

  const std::string name_;  // For messages.
  const absl::Time deadline_;
  int fd_ = -1;
  std::filesystem::path destination_;  // Empty if the bytes go straight to their place.

  Mutex mutex_;
  std::filesystem::path hidden_ ABSL_GUARDED_BY(mutex_);
  bool discarded_ ABSL_GUARDED_BY(mutex_) = false;

  std::stop_callback<std::function<void()>> discard_on_stop_;
};

}  // namespace mandel

#endif  // MANDEL_CLIENT_OUTPUT_FILE_H_
