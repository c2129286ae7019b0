// What each frame of a zoom shows.

#ifndef MANDEL_CLIENT_ZOOM_FILM_H_
#define MANDEL_CLIENT_ZOOM_FILM_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "formats/decimal.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::cli {

inline constexpr int kMaxFrames = 999'999;

// One view on the way.
struct Shot {
  std::string radius;
  double halvings = 0;  // From the film's widest view.
  double degrees = 0;   // Of spin.
};

struct Motion {
  int shots = 2;           // At least.
  double eased_shots = 0;  // At each end, in which the speed changes smoothly.
  double spin_degrees = 0;
};

// Of the radius, whichever is the larger.
double HalvingsBetween(const Decimal& first, const Decimal& last);

// Apart from the easing, the radii have a constant ratio. The ends, which must be positive, stay as
// they were written. The rest are right to 24 digits at any depth, and so exact where that many
// suffice.
std::vector<Shot> ShotsBetween(const Decimal& first, const Decimal& last, const Motion& motion);

enum class Method : uint8_t { kFrames, kMap };

struct Film {
  // Frames past the last shot hold it.
  int ShotOf(int frame) const { return std::min(frame, static_cast<int>(shots.size()) - 1); }
  bool zooms_out() const { return shots.front().halvings > shots.back().halvings; }
  const Shot& widest() const { return zooms_out() ? shots.back() : shots.front(); }
  const Shot& deepest() const { return zooms_out() ? shots.front() : shots.back(); }

  // The still of that shot.
  v1::RenderFrameRequest Request(int shot) const;

  // The deepest frame, without spin.
  v1::RenderFrameRequest frame;
  std::vector<Shot> shots;
  int frames = 0;
  double fps = 0;
  Method method = Method::kFrames;
  uint32_t pixel_version = 0;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_FILM_H_
