#include "client/zoom/map_window.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "formats/png/decoder.h"
#include "program/status_macros.h"

namespace mandel::cli {

MapWindow::MapWindow(const Film& film, const MapLayout& layout, std::span<const int> shots)
    : layout_(layout),
      grid_(static_cast<int>(film.frame.width()), static_cast<int>(film.frame.height()),
            film.frame.flip()),
      slots_(layout.tiers().size()) {
  std::vector<MapLayout::Range> held(slots_.size(), {0, -1});
  int served = 0;
  for (const int shot : shots) {
    for (int tier = 0; tier < std::ssize(held); ++tier) {
      const auto [first, last] = layout.BandsOf(tier, film.shots[shot]);
      slots_[tier] = std::max(slots_[tier], last - first + 1);
      for (int64_t index = first; index <= last; ++index) {
        if (index < held[tier].first || index > held[tier].last) bands_.push_back({tier, index, served});
      }
      held[tier] = {first, last};
    }
    bands_.back().shots_served = ++served;
  }
  for (const MapLayout::Level& level : layout.levels()) {
    rings_.emplace_back(static_cast<size_t>(Capacity(level)) * (level.width + 1));
  }
}

int MapWindow::Capacity(const MapLayout::Level& level) const {
  return static_cast<int>(slots_[level.tier] * MapLayout::kBandRows >> level.halvings);
}

// The result has the texels of each of the tier's levels in turn.
absl::StatusOr<std::string> MapWindow::Prepare(const Band& band, std::string_view png) const {
  int width = layout_.tiers()[band.tier].width;
  int rows = layout_.RowsIn(band.tier, band.index);
  ASSIGN_OR_RETURN(const std::vector<uint8_t> rgb, png::DecodeRgb(png, width, rows));
  std::vector<Texel> texels(rgb.size() / 3);
  std::vector<Texel> half(texels.size() / 4);
  ToTexels(rgb, texels.data());
  std::string prepared;
  prepared.reserve(texels.size() * sizeof(Texel) * 4 / 3);
  for (const MapLayout::Level& level : layout_.levels()) {
    if (level.tier != band.tier) continue;
    for (; width > level.width; width /= 2, rows /= 2) {
      HalveTexels(texels.data(), width, rows, half.data());
      texels.swap(half);
    }
    prepared.append(reinterpret_cast<const char*>(texels.data()), sizeof(Texel) * width * rows);
  }
  return prepared;
}

void MapWindow::Store(const Band& band, std::string_view prepared) {
  for (size_t i = 0; i < rings_.size(); ++i) {
    const MapLayout::Level& level = layout_.levels()[i];
    if (level.tier != band.tier) continue;
    const int64_t first = band.index % slots_[band.tier] * MapLayout::kBandRows >> level.halvings;
    for (int row = 0; row < layout_.RowsIn(band.tier, band.index) >> level.halvings; ++row) {
      Texel* texels = &rings_[i][(first + row) * (level.width + 1)];
      std::memcpy(texels, prepared.data(), level.width * sizeof(Texel));
      prepared.remove_prefix(level.width * sizeof(Texel));
      texels[level.width] = texels[0];
    }
  }
}

void MapWindow::Draw(const Shot& shot, int first_row, int rows, uint8_t* rgb) const {
  std::vector<MapLevel> levels;
  for (const MapLayout::Level& level : layout_.levels()) {
    const auto [first, last] = MapLayout::RowsOf(level, shot);
    levels.push_back({.texels = rings_[levels.size()].data(),
                      .width = level.width,
                      .capacity = Capacity(level),
                      .first_row = static_cast<int>(first % Capacity(level)),
                      .rows = static_cast<int>(last - first + 1),
                      .corner_row = static_cast<float>(MapLayout::CornerRow(level, shot) -
                                                       static_cast<double>(first))});
  }
  const double turns = shot.degrees / 360;
  Resample(grid_,
           {levels, static_cast<float>(layout_.corner_level()),
            static_cast<float>(turns - std::floor(turns))},
           first_row, rows, rgb);
}

}  // namespace mandel::cli
