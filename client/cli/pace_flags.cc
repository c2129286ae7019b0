#include "client/cli/pace_flags.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

constexpr absl::Duration kDefaultDuration = absl::Seconds(10);
// Of the radius, from one frame to the next.
constexpr double kMostSmoothRatio = 1.2;

absl::StatusOr<Decimal> ReadRadius(std::string_view flag, std::string_view text) {
  absl::StatusOr<Decimal> radius = ParseDecimal(text);
  if (radius.ok() && radius->value > 0) return radius;
  return absl::InvalidArgumentError(
      absl::StrCat(flag, " ", radius.ok() ? "must be greater than 0" : radius.status().message(),
                   ", not ", text::Quote(text)));
}

absl::StatusOr<double> CountShots(const PaceArguments& arguments, double halvings) {
  const char* flag = arguments.frames ? "--frames" : arguments.speed ? "--speed" : "--duration";
  if ((arguments.frames || arguments.speed) && arguments.duration) {
    return absl::InvalidArgumentError(absl::StrCat(flag, " cannot go with --duration"));
  }
  if (arguments.frames && arguments.speed) {
    return absl::InvalidArgumentError("--frames cannot go with --speed");
  }
  const double ease = absl::ToDoubleSeconds(arguments.ease);
  double seconds = absl::ToDoubleSeconds(arguments.duration.value_or(kDefaultDuration));
  // Each end takes twice as long as it would at full speed, which a short zoom never reaches.
  if (arguments.speed) seconds = std::max(halvings / *arguments.speed, ease) + ease;
  const double shots = arguments.frames ? *arguments.frames : std::round(seconds * arguments.fps);
  if (shots < 2 || shots > kMaxFrames) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s and --fps must give 2 to %d frames, not %.7g", flag, kMaxFrames, shots));
  }
  if (2 * ease * arguments.fps > shots + 1) {
    return absl::InvalidArgumentError(
        absl::StrFormat("--ease must be at most half of the zoom's %.4g s, as both ends take it",
                        shots / arguments.fps));
  }
  return shots;
}

}  // namespace

Flags PaceFlags(PaceArguments& arguments) {
  return {
      {"--start-radius", "X", "Half the first frame's height. Default 1.5. A smaller one zooms out",
       ReadText(arguments.start_radius)},
      {"--duration", "TIME", "How long the zoom takes. Default 10s",
       ReadInto(ParsePositiveDuration, arguments.duration)},
      {"--speed", "N", "Halvings of the radius in a second, in place of --duration",
       ReadInto(NumberIn(0.001, 1e6), arguments.speed)},
      {"--frames", "N", "How many frames it takes, in place of either",
       ReadInto(WholeIn(2, kMaxFrames), arguments.frames)},
      {"--fps", "N", "Frames a second. Default 30", ReadInto(NumberIn(0.1, 1000), arguments.fps)},
      {"--ease", "TIME", "Take so long to start, and again to stop",
       ReadInto(ParseDuration, arguments.ease)},
      {"--hold", "TIME", "Then stay so long on the last view",
       ReadInto(ParseDuration, arguments.hold)},
      {"--spin", "DEGREES", "Add so much to --rotate over the zoom",
       ReadInto(NumberIn(-1e9, 1e9), arguments.spin)},
  };
}

absl::StatusOr<Film> DirectFilm(const PaceArguments& arguments, const std::string& last_radius) {
  ASSIGN_OR_RETURN(const Decimal first, ReadRadius("--start-radius", arguments.start_radius));
  ASSIGN_OR_RETURN(const Decimal last, ReadRadius("--radius", last_radius));
  if (first.value == last.value) Warn("the film does not zoom, as --start-radius equals --radius");
  ASSIGN_OR_RETURN(const double shots, CountShots(arguments, HalvingsBetween(first, last)));
  const double frames = shots + std::round(absl::ToDoubleSeconds(arguments.hold) * arguments.fps);
  if (frames > kMaxFrames) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "--hold must leave the film at most %d frames, not %.7g", kMaxFrames, frames));
  }
  const Motion motion = {static_cast<int>(shots),
                         absl::ToDoubleSeconds(arguments.ease) * arguments.fps, arguments.spin};
  return Film{.shots = ShotsBetween(first, last, motion),
              .frames = static_cast<int>(frames),
              .fps = arguments.fps};
}

void AnnounceFilm(const Film& film) {
  const size_t middle = film.shots.size() / 2;
  const double most_halvings =
      std::abs(film.shots[middle].halvings - film.shots[middle - 1].halvings);
  const auto rounded = [](double x) { return std::round(x * 100) / 100; };
  absl::FPrintF(stderr, "%d frames, %.9g s, at %.9g halvings a second\n", film.frames,
                rounded(film.frames / film.fps), rounded(most_halvings * film.fps));
  if (most_halvings <= std::log2(kMostSmoothRatio)) return;
  Warn(absl::StrFormat("each frame jumps by %s, and over %gx is not smooth: try --speed %.2g",
                       most_halvings < 10 ? absl::StrFormat("%.3gx", std::exp2(most_halvings))
                                          : absl::StrFormat("%.0f halvings", most_halvings),
                       kMostSmoothRatio, film.fps / 15));
}

}  // namespace mandel::cli
