// Where a film's frames go. What it has finished outlives the process, so a later run can resume.
// Not thread-safe.

#ifndef MANDEL_CLIENT_ZOOM_REEL_H_
#define MANDEL_CLIENT_ZOOM_REEL_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/zoom/film.h"

namespace mandel::cli {

class Reel {
 public:
  virtual ~Reel() = default;

  // Returns the frames, from 0, that it lacks. Call it once, and then add those in order.
  virtual absl::StatusOr<std::vector<int>> Resume(const Film& film) = 0;

  // Whether frames then come as bare 8-bit RGB, and not as PNGs.
  virtual bool takes_rgb() const { return false; }

  virtual absl::Status Add(int frame, std::string_view bytes) = 0;
  virtual absl::Status Finish() { return absl::OkStatus(); }
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_REEL_H_
