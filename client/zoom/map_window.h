// The bands of a film's maps that its present frame reads. Each new band takes the place of one
// that the film has passed, so the memory depends on the size of a frame alone.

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
  MapWindow(const MapWindow&) = delete;
  MapWindow& operator=(const MapWindow&) = delete;
  ~MapWindow();

  // In the order in which to store them.
  const std::vector<Band>& bands() const { return bands_; }

  // Turns a band's PNG into what Store takes. Any thread may call it at any time.
  absl::StatusOr<std::string> Prepare(const Band& band, std::string_view png) const;
  void Store(const Band& band, std::string_view prepared);

  // Draws up to MapView::kMostFrames shots as 8-bit RGB, one after another in `rgb`, on every core.
  void Draw(std::span<const int> shots, uint8_t* rgb) const;

 private:
  const Film& film_;
  const MapLayout& layout_;
  const PolarGrid grid_;
  std::vector<Band> bands_;
  std::vector<MapLevel> rings_;  // Their texels are its own.
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_MAP_WINDOW_H_
