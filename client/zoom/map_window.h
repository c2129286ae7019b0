// The bands of a film's maps that its present frame reads. Each new band takes the place of one that
// the film has passed, so the memory depends on the size of a frame alone.

#ifndef MANDEL_CLIENT_ZOOM_MAP_WINDOW_H_
#define MANDEL_CLIENT_ZOOM_MAP_WINDOW_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/zoom/map_layout.h"
#include "kernels/cpu/resample.h"

namespace mandel::cli {

class MapWindow {
 public:
  struct Band {
    int tier = 0;
    int64_t index = 0;
    // Once it is stored, so many of the shots have been or can be drawn.
    int shots_served = 0;
  };

  // For these of the film's shots, in order. The first two must outlive it.
  MapWindow(const Film& film, const MapLayout& layout, std::span<const int> shots);

  // In the order in which to store them.
  const std::vector<Band>& bands() const { return bands_; }

  // Turns a band's PNG into what Store takes. Any thread may call it at any time.
  absl::StatusOr<std::string> Prepare(const Band& band, std::string_view png) const;
  void Store(const Band& band, std::string_view prepared);

  // Writes those rows of a shot as 8-bit RGB. Several threads may, but not during Store.
  void Draw(const Shot& shot, int first_row, int rows, uint8_t* rgb) const;

 private:
  // Of a level's ring.
  int Capacity(const MapLayout::Level& level) const;

  const MapLayout& layout_;
  const PolarGrid grid_;
  std::vector<int64_t> slots_;  // How many bands each tier holds.
  std::vector<Band> bands_;
  std::vector<std::vector<Texel>> rings_;  // One for each level.
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_MAP_WINDOW_H_
