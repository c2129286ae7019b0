#include "client/zoom/map_layout.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/decimal.h"
#include "formats/projection.h"
#include "kernels/cpu/resample.h"

namespace mandel::cli {
namespace {

// A tier has up to so many halved levels, so its width is a multiple of this.
constexpr int kMostHalvings = 4;
constexpr int kWidthUnit = 1 << kMostHalvings;
// From one tier to the next. A texel of a later tier thus has 16 samples or more.
constexpr int kTierHalvings = 3;

// Above the widest frame's corners, for the filter to read.
constexpr int kSpareHalvings = 1;

constexpr double kHalvingsInWidth = HalvingsOfMap(1, 1);

int WidthOfAtLeast(double columns) {
  return static_cast<int>(std::ceil(std::min(columns, 1e9) / kWidthUnit)) * kWidthUnit;
}

}  // namespace

MapLayout::MapLayout(const Film& film) : path_(film.frame) {
  const double corner = std::hypot(film.frame.width(), film.frame.height()) / 2;
  const double circle = 2 * std::numbers::pi * corner;
  const int width = WidthOfAtLeast(circle);
  corner_level_ = std::log2(MapView::kTexelSize * width / circle);
  const double middle = std::log2(std::max(corner / PolarGrid::kLeastRadius, 1.0));
  const int last = std::max(static_cast<int>(std::lround(corner_level_ + middle)), 0);
  const auto down_to = [&](double level) {
    return std::clamp(level - corner_level_, 0.0, middle) / kHalvingsInWidth;
  };
  const double reach = (1 + MapView::kFade) / 2;
  for (int n = 0; n <= last; ++n) {
    const int tier = n <= kMostHalvings ? 0 : (n - kMostHalvings - 1) / kTierHalvings + 1;
    if (tier == std::ssize(tiers_)) {
      tiers_.push_back({WidthOfAtLeast(std::ldexp(width, -kTierHalvings * tier))});
    }
    const int halvings = n - kTierHalvings * tier;
    levels_.push_back({tier, halvings, tiers_[tier].width >> halvings,
                       down_to(n == 0 ? -INFINITY : n - reach),
                       down_to(n == last ? INFINITY : n + reach)});
    // Up to a whole row of the tier's coarsest level.
    const int64_t rows = (RowsOf(levels_.back(), film.deepest()).last + 1) << halvings;
    tiers_[tier].rows = (((std::max(rows, tiers_[tier].rows) - 1) >> halvings) + 1) << halvings;
  }
  int64_t height = 1;
  for (const Tier& tier : tiers_) {
    height = std::max(height, (tier.rows - 1) / (tier.width / kWidthUnit) + 1);
  }
  path_.set_width(kWidthUnit);
  path_.set_height(static_cast<uint32_t>(height));
  const mpq_class widest = ParseDecimal(film.widest().radius)->value;
  path_.mutable_centre()->set_radius(FormatDecimal(
      widest * std::ldexp(2 * corner / std::max(film.frame.height(), 1U), kSpareHalvings), 17));
  path_.mutable_options()->set_projection(v1::PROJECTION_EXPONENTIAL);
}

bool MapLayout::fits() const {
  const int width = tiers_.front().width;
  return width <= kMaxFrameSide && int64_t{width / kWidthUnit} * path_.height() <= kMaxMapRows;
}

double MapLayout::samples() const {
  double samples = 0;
  for (const Tier& tier : tiers_) samples += static_cast<double>(tier.width * tier.rows);
  return samples;
}

int MapLayout::RowsIn(int tier, int64_t band) const {
  return static_cast<int>(std::min<int64_t>(kBandRows, tiers_[tier].rows - band * kBandRows));
}

v1::RenderFrameRequest MapLayout::BandRequest(const Film& film, int tier, int64_t band) const {
  const int width = tiers_[tier].width;
  v1::RenderFrameRequest request = path_;
  request.set_width(width);
  request.set_height(width / kWidthUnit * path_.height());
  v1::Region& region = *request.mutable_region();
  region.set_y(static_cast<uint32_t>(band * kBandRows));
  region.set_width(width);
  region.set_height(RowsIn(tier, band));
  v1::Options& options = *request.mutable_options() = film.frame.options();
  options.set_projection(v1::PROJECTION_EXPONENTIAL);
  options.set_format(v1::FORMAT_PNG);
  return request;
}

double MapLayout::CornerRow(const Level& level, const Shot& shot) {
  return (shot.halvings + kSpareHalvings) / kHalvingsInWidth * level.width - 0.5;
}

MapLayout::Range MapLayout::RowsOf(const Level& level, const Shot& shot) {
  const auto nearest = [&](double down) {
    return std::max<int64_t>(std::llround(CornerRow(level, shot) + down * level.width), 1);
  };
  return {nearest(level.outer) - 1, nearest(level.inner) + 1};
}

MapLayout::Range MapLayout::BandsOf(int tier, const Shot& shot) const {
  Range bands = {INT64_MAX, 0};
  for (const Level& level : levels_) {
    if (level.tier != tier) continue;
    const Range rows = RowsOf(level, shot);
    bands.first = std::min(bands.first, (rows.first << level.halvings) / kBandRows);
    bands.last = std::max(bands.last, (rows.last << level.halvings) / kBandRows);
  }
  return bands;
}

}  // namespace mandel::cli
