// An MP4 file that ffmpeg encodes from PNGs. It appears whole or not at all, as an OutputFile does.
// ffmpeg is given an open file and never sees its name. Not thread-safe.

#ifndef MANDEL_CLIENT_ZOOM_FILM_H_
#define MANDEL_CLIENT_ZOOM_FILM_H_

#include <sys/types.h>

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "client/frontend/output_file.h"
#include "program/values.h"

namespace mandel::cli {

class Film {
 public:
  // Fails now if the size does not suit a film, `path` cannot be written, or there is no ffmpeg
  // that can make one.
  static absl::StatusOr<std::unique_ptr<Film>> Start(const std::string& path, Size size, double fps,
                                                     const std::stop_token& interrupted);

  // Discards a film that was not finished.
  ~Film();

  // Blocks while ffmpeg is behind.
  absl::Status Add(std::string_view png, absl::Time deadline);

  // Puts the film on the disk under its name. Call it once.
  absl::Status Finish();

 private:
  explicit Film(std::unique_ptr<OutputFile> file) : file_(std::move(file)) {}

  // Has ffmpeg make a film of one small frame, in memory.
  absl::Status Rehearse(double fps, const std::stop_token& interrupted);
  absl::Status Spawn(double fps, int output, const std::stop_token& interrupted);
  // Ends ffmpeg's input, and waits for it to exit.
  absl::Status Wait();

  const std::unique_ptr<OutputFile> file_;
  pid_t ffmpeg_ = 0;  // 0 if it is not running.
  int input_ = -1;
  std::optional<std::stop_callback<std::function<void()>>> kill_on_interrupt_;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_FILM_H_
