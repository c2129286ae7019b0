// Renders the frames of a zoom, several at a time and on every replica, in bounded memory.

#ifndef MANDEL_CLIENT_ZOOM_ZOOM_H_
#define MANDEL_CLIENT_ZOOM_ZOOM_H_

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/client.h"
#include "client/zoom/film.h"
#include "client/zoom/frame_folder.h"
#include "formats/location/location.h"

namespace mandel::cli {

class Zoom {
 public:
  struct Options {
    // The deepest frame. The others differ from it only in their radius.
    v1::RenderFrameRequest frame;
    std::vector<std::string> radii;
    int replicas = 1;
    absl::Duration timeout = absl::InfiniteDuration();  // Of each frame.
    // Hears of the whole zoom, from any thread but one call at a time.
    FrameSink progress;
  };

  // Renders one pixel of the deepest frame. So a zoom that would be refused is refused now, and
  // every frame gets that one's iteration limit, without which colours would flicker.
  static absl::StatusOr<Zoom> Prepare(Client client, Options options);

  // Renders the frames that the folder lacks.
  absl::StatusOr<v1::RenderInfo> Fill(const FrameFolder& folder,
                                      const std::stop_token& interrupted) const;

  // Renders every frame, and finishes the film.
  absl::StatusOr<v1::RenderInfo> Fill(Film& film) const;

 private:
  Zoom(Client client, Options options, v1::RenderInfo info, location::Location model);

  v1::RenderFrameRequest Request(int index) const;
  int64_t frame_pixels() const;

  Client client_;
  Options options_;
  // How that pixel was made, and its record.
  v1::RenderInfo info_;
  location::Location model_;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_ZOOM_H_
