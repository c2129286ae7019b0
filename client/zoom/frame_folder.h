// The folder that holds a zoom as frame-000001.png and onwards. Each frame appears whole or not at
// all, and its own record says which zoom it belongs to, so a run resumes with no other state.
// Thread-safe.

#ifndef MANDEL_CLIENT_ZOOM_FRAME_FOLDER_H_
#define MANDEL_CLIENT_ZOOM_FRAME_FOLDER_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "client/frontend/output_file.h"
#include "formats/location/location.h"

namespace mandel::cli {

inline constexpr int kMaxFrames = 999'999;

class FrameFolder {
 public:
  // Makes the folder if need be, and keeps other zooms out of it while the object lives.
  static absl::StatusOr<std::unique_ptr<FrameFolder>> Open(const std::string& path);
  // The record of one of the frames at `path`, if there is any that can be read.
  static std::optional<location::Location> AnyFrame(const std::string& path);

  ~FrameFolder();

  // Returns the frames, from 0, that are absent or cut short, and removes what a killed run left
  // half-written. If a frame is not `model` with its own radius, fails and changes nothing.
  absl::StatusOr<std::vector<int>> Resume(const location::Location& model,
                                          std::span<const std::string> radii) const;

  absl::StatusOr<std::unique_ptr<OutputFile>> Create(int index,
                                                     const std::stop_token& interrupted) const;

 private:
  FrameFolder(std::filesystem::path path, int fd) : path_(std::move(path)), fd_(fd) {}

  const std::filesystem::path path_;
  const int fd_;  // Holds the lock.
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_FRAME_FOLDER_H_
