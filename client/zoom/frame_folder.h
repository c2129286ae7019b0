// The folder that holds a zoom as frame-000001.png and onwards. Each frame's own record says which
// zoom it belongs to, so a run resumes with no other state.

#ifndef MANDEL_CLIENT_ZOOM_FRAME_FOLDER_H_
#define MANDEL_CLIENT_ZOOM_FRAME_FOLDER_H_

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "client/zoom/reel.h"
#include "client/zoom/work_folder.h"
#include "formats/location/location.h"

namespace mandel::cli {

class FrameFolder final : public Reel {
 public:
  FrameFolder(std::string path, std::stop_token interrupted)
      : path_(std::move(path)), interrupted_(std::move(interrupted)) {}

  // The record of one of the frames at `path`, if there is any that can be read.
  static std::optional<location::Location> AnyFrame(const std::string& path);

  // A frame that is cut short counts as absent. If one is of another film, this fails and changes
  // nothing.
  absl::StatusOr<std::vector<int>> Resume(const Film& film) override;
  absl::Status Add(int frame, std::string_view png) override;

 private:
  const std::string path_;
  const std::stop_token interrupted_;
  std::unique_ptr<WorkFolder> folder_;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_FRAME_FOLDER_H_
