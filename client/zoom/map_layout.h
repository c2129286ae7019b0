// Which exponential maps a film needs, and which of their rows each frame does.
//
// The first map is as fine as the frames' corners, and with its halved levels serves all but their
// middles. Each further tier is a map an eighth as wide, for what lies an eighth as far out. So few
// rows need be held, and a film's last frame is whole without a flat one. All tiers have the same
// ratio of height to width, and so the same reference orbit. Thread-safe.

#ifndef MANDEL_CLIENT_ZOOM_MAP_LAYOUT_H_
#define MANDEL_CLIENT_ZOOM_MAP_LAYOUT_H_

#include <cstdint>
#include <vector>

#include "client/zoom/film.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::cli {

class MapLayout {
 public:
  static constexpr int kBandRows = 128;

  struct Tier {
    int width = 0;
    int64_t rows = 0;  // That the film reads.
  };

  struct Level {
    int tier = 0;
    int halvings = 0;  // Of the tier's width and rows.
    int width = 0;
    // How far below the frame's corners it is read, in widths.
    double outer = 0;
    double inner = 0;
  };

  // With both ends included.
  struct Range {
    int64_t first = 0;
    int64_t last = 0;
  };

  explicit MapLayout(const Film& film);

  // Whether a server takes maps of that size.
  bool fits() const;
  // About so many, in the whole film.
  double samples() const;

  // The film's whole way as one map, in the least size that has its shape.
  const v1::RenderFrameRequest& path() const { return path_; }
  int RowsIn(int tier, int64_t band) const;
  // With the film's present options.
  v1::RenderFrameRequest BandRequest(const Film& film, int tier, int64_t band) const;

  const std::vector<Tier>& tiers() const { return tiers_; }
  const std::vector<Level>& levels() const { return levels_; }
  // As in MapView.
  double corner_level() const { return corner_level_; }

  // The row of a level, counted from the middle of its first, in which a shot's corners lie.
  static double CornerRow(const Level& level, const Shot& shot);
  static Range RowsOf(const Level& level, const Shot& shot);
  Range BandsOf(int tier, const Shot& shot) const;

 private:
  std::vector<Tier> tiers_;
  std::vector<Level> levels_;
  double corner_level_ = 0;
  v1::RenderFrameRequest path_;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_MAP_LAYOUT_H_
