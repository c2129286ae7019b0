// Renders the frames of a zoom on every replica, in bounded memory.

#ifndef MANDEL_CLIENT_ZOOM_ZOOM_H_
#define MANDEL_CLIENT_ZOOM_ZOOM_H_

#include <functional>
#include <optional>

#include "absl/status/statusor.h"
#include "client/servers.h"
#include "client/zoom/film.h"
#include "client/zoom/reel.h"

namespace mandel::cli {

// Sets the film's method: `wanted`, or else the one with fewer samples that the servers know.
absl::Status ChooseMethod(Servers& servers, std::optional<Method> wanted, Film& film);

// Renders one pixel, and fills in the film's options and pixel version from it. So a zoom that
// would be refused is refused now, and every frame gets the same limit, without which colours would
// flicker. The result says how that pixel was made.
absl::StatusOr<v1::RenderInfo> Settle(Servers& servers, const FrameSink& progress, Film& film);

// Renders the frames that the reel lacks, and finishes it. They must match `model`, which is what
// Settle gave. `progress` hears of the whole film, from any thread but one call at a time.
absl::StatusOr<v1::RenderInfo> RenderFilm(Servers& servers, const Film& film,
                                          const v1::RenderInfo& model, const FrameSink& progress,
                                          Reel& reel);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_ZOOM_H_
