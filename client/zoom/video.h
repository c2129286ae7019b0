// An MP4 or WebM file. It appears whole or not at all, as an OutputFile does.
//
// ffmpeg encodes it in short parts, which wait in the folder PATH.parts until the last is done.
// Their names say which film they belong to, so a run resumes with no other state.

#ifndef MANDEL_CLIENT_ZOOM_VIDEO_H_
#define MANDEL_CLIENT_ZOOM_VIDEO_H_

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "client/zoom/ffmpeg.h"
#include "client/zoom/reel.h"
#include "client/zoom/work_folder.h"

namespace mandel::cli {

struct Codec {
  // The one that a file's name asks for, or null.
  static const Codec* For(std::string_view path);

  std::string_view name;  // Of its files.
  std::string_view container;
  std::string_view encoder;
  std::string_view settings;
  std::string_view container_settings;
  bool needs_even_size;
};

class Video final : public Reel {
 public:
  struct Options {
    std::string path;
    const Codec* codec = nullptr;
    absl::Duration timeout = absl::InfiniteDuration();  // For ffmpeg to take a frame.
    std::stop_token interrupted;
  };

  explicit Video(Options options) : options_(std::move(options)) {}

  // Fails if the codec cannot hold the film's size, the path cannot be written, or there is no
  // ffmpeg that can make one.
  absl::Status Check(const Film& film) const;

  // Keeps the parts that are whole.
  ~Video() override { RemoveIfEmpty(); }

  absl::StatusOr<std::vector<int>> Resume(const Film& film) override;
  bool takes_rgb() const override { return takes_rgb_; }
  absl::Status Add(int frame, std::string_view bytes) override;
  absl::Status Finish() override;

 private:
  std::string PartName(int frame) const;
  void RemoveIfEmpty() const;

  const Options options_;
  int frames_ = 0;
  double fps_ = 0;
  bool takes_rgb_ = false;
  std::string encoding_;  // As ffmpeg's arguments.
  std::string prefix_;    // Of its parts' names.
  std::unique_ptr<WorkFolder> folder_;
  std::optional<std::stop_callback<std::function<void()>>> remove_on_interrupt_;
  // The part under way.
  std::unique_ptr<OutputFile> part_;
  std::unique_ptr<Ffmpeg> ffmpeg_;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_VIDEO_H_
