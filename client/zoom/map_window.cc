#include "client/zoom/map_window.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>
#include <utility>

#include "client/frontend/every_core.h"
#include "formats/png/decoder.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

// A core draws so many at a time.
constexpr int kStripRows = 48;

// A frame's row of pixels crosses hundreds of the map's, which would each be on another small page.
Texel* NewRing(size_t bytes) {
  constexpr size_t kHugePageBytes = 2 << 20;
  const size_t pages = bytes / kHugePageBytes;
  void* ring = std::aligned_alloc(kHugePageBytes, (pages + 1) * kHugePageBytes);
  if (ring == nullptr) throw std::bad_alloc();
  madvise(ring, pages * kHugePageBytes, MADV_HUGEPAGE);
  return static_cast<Texel*>(ring);
}

}  // namespace

MapWindow::MapWindow(const Film& film, const MapLayout& layout, std::span<const int> shots)
    : film_(film),
      layout_(layout),
      grid_(static_cast<int>(film.frame.width()), static_cast<int>(film.frame.height())) {
  std::vector<int64_t> slots(layout.tiers().size());  // How many bands each tier holds.
  std::vector<MapLayout::Range> held(slots.size(), {0, -1});
  int served = 0;
  for (const int shot : shots) {
    for (int tier = 0; tier < std::ssize(held); ++tier) {
      const auto [first, last] = layout.BandsOf(tier, film.shots[shot]);
      slots[tier] = std::max(slots[tier], last - first + 1);
      for (int64_t index = first; index <= last; ++index) {
        if (index < held[tier].first || index > held[tier].last)
          bands_.push_back({tier, index, served});
      }
      held[tier] = {first, last};
    }
    bands_.back().shots_served = ++served;
  }
  for (const MapLayout::Level& level : layout.levels()) {
    MapLevel& ring = rings_.emplace_back(
        nullptr, level.width,
        static_cast<int>(slots[level.tier] * MapLayout::kBandRows >> level.halvings));
    ring.texels = NewRing(ring.size() * sizeof(Texel));
  }
}

MapWindow::~MapWindow() {
  for (const MapLevel& ring : rings_) std::free(ring.texels);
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
    const auto first = static_cast<int>((band.index * MapLayout::kBandRows >> level.halvings) %
                                        rings_[i].capacity);
    for (int row = 0; row < layout_.RowsIn(band.tier, band.index) >> level.halvings; ++row) {
      rings_[i].SetRow(first + row, prepared.data());
      prepared.remove_prefix(level.width * sizeof(Texel));
    }
  }
}

void MapWindow::Draw(std::span<const int> shots, uint8_t* rgb) const {
  MapView map = {rings_, static_cast<float>(layout_.corner_level())};
  for (const int index : shots) {
    const Shot& shot = film_.shots[index];
    // The map is flipped as the frames are, and so turns the other way.
    const double turns = shot.degrees / (film_.frame.flip() ? -360 : 360);
    MapFrame& frame = map.frames.emplace_back();
    frame.turns = static_cast<float>(turns - std::floor(turns));
    frame.rgb = std::exchange(rgb, rgb + size_t{3} * grid_.width * grid_.height);
    for (const MapLayout::Level& level : layout_.levels()) {
      const auto [first, last] = MapLayout::RowsOf(level, shot);
      frame.rows.push_back(
          {static_cast<int>(first % rings_[frame.rows.size()].capacity),
           static_cast<int>(last - first + 1),
           static_cast<float>(MapLayout::CornerRow(level, shot) - static_cast<double>(first))});
    }
  }
  OnEveryCore((grid_.height + kStripRows - 1) / kStripRows, [&](int strip) {
    const int top = strip * kStripRows;
    Resample(grid_, map, top, std::min(kStripRows, grid_.height - top));
  });
}

}  // namespace mandel::cli
