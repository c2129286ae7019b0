// The flags that direct a zoom: where it starts, how fast it goes, and how it turns and ends.

#ifndef MANDEL_CLIENT_CLI_PACE_FLAGS_H_
#define MANDEL_CLIENT_CLI_PACE_FLAGS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "client/zoom/film.h"
#include "program/command_line.h"

namespace mandel::cli {

struct PaceArguments {
  std::string start_radius = "1.5";
  std::optional<uint32_t> frames;
  std::optional<absl::Duration> duration;
  std::optional<double> speed;
  absl::Duration ease;
  absl::Duration hold;
  double spin = 0;
  double fps = 30;
};

// They write to `arguments`, which must outlive them.
Flags PaceFlags(PaceArguments& arguments);

// A film with just its shots, its frames and their rate.
absl::StatusOr<Film> DirectFilm(const PaceArguments& arguments, const std::string& last_radius);

// Says how long it is, and warns if its frames are too far apart to look like one movement.
void AnnounceFilm(const Film& film);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_PACE_FLAGS_H_
