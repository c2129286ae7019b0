// One run of ffmpeg, which reads a pipe. It is given open files and never sees their names, and no
// shell is involved. Not thread-safe.

#ifndef MANDEL_CLIENT_ZOOM_FFMPEG_H_
#define MANDEL_CLIENT_ZOOM_FFMPEG_H_

#include <sys/types.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace mandel::cli {

class Ffmpeg {
 public:
  // Spaces part the arguments. `files` become /dev/fd/3 and onwards. An error is NOT_FOUND, with
  // just the reason why it cannot be run.
  static absl::StatusOr<std::unique_ptr<Ffmpeg>> Start(const std::string& arguments,
                                                       std::initializer_list<int> files,
                                                       const std::stop_token& interrupted);

  // Kills it, unless it has finished.
  ~Ffmpeg();

  // Blocks while it is behind. Nothing may follow an error.
  absl::Status Write(std::string_view bytes, absl::Time deadline = absl::InfiniteFuture());

  // Ends its input, and waits for it to exit.
  absl::Status Finish();

 private:
  Ffmpeg(pid_t pid, int input, const std::stop_token& interrupted);

  pid_t pid_;  // 0 once it has finished.
  const int input_;
  std::optional<std::stop_callback<std::function<void()>>> kill_on_interrupt_;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_FFMPEG_H_
