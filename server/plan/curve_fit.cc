#include "server/plan/curve_fit.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "kernels/patch.h"

namespace mandel {
namespace {

// The spots are cut into bands of counts at these shares. Each band would like as many turns as any
// other, so the last ones, which hold the filaments, get more than their area's worth.
constexpr double kBandEnds[] = {0.05, 0.12, 0.2,  0.3,  0.4,  0.5,  0.6,
                                0.7,  0.79, 0.87, 0.93, 0.97, 0.99, 1};
constexpr double kMostTurns = 2;
// Noise is put up with rather than have fewer.
constexpr double kFewestTurns = 1.1;
// From one pixel to the next.
constexpr double kQuietTurns = 0.03;
// The smooth count is only so fine.
constexpr double kMostTurnsPerCount = 50;
// The named gradients are brightest here, which sets off the black of the set.
constexpr double kLastPlace = 0.72;

// In a zoom, a screen's area spans about so many. It says little of those that follow, and nor may
// it make noise of the filaments of views above it. So they get about the same turns each.
constexpr double kHalvingsInView = 3;
constexpr double kFewestTurnsPerHalving = 0.22;
constexpr double kMostTurnsPerHalving = 0.35;

struct CountBand {
  double end = 0;
  double span = 0;
  double step = 0;  // That of two spots in three is no larger.
};

std::vector<CountBand> CountBandsOf(std::span<Spot> sorted) {
  std::vector<CountBand> bands;
  double start = sorted.front().count;
  size_t first = 0;
  for (const double share : kBandEnds) {
    const auto last = static_cast<size_t>(share * static_cast<double>(sorted.size()));
    if (last <= first || sorted[last - 1].count - start < 0.002) continue;
    const double end = sorted[last - 1].count;
    const std::span spots = sorted.subspan(first, last - first);
    const auto typical = spots.begin() + static_cast<ptrdiff_t>(spots.size() * 2 / 3);
    std::ranges::nth_element(spots, typical, {}, &Spot::step);
    bands.push_back({end, end - start, typical->step});
    start = end;
    first = last;
  }
  return bands;
}

// Where nearly all of its view has been passed.
const CurveKnot& EndOfBulk(const Curve& curve) { return curve[curve.size() * 6 / 7]; }

// The steeper start alone would make filaments flicker.
double TurnsPerCount(const Curve& curve) {
  const CurveKnot& end = EndOfBulk(curve);
  return (end.turns - curve.front().turns) / (end.count - curve.front().count);
}

}  // namespace

Curve FitCurve(std::vector<Spot> spots) {
  std::ranges::stable_sort(spots, {}, &Spot::count);
  const double least = spots.empty() ? 0 : std::floor(spots.front().count * 1000) / 1000;
  const std::vector<CountBand> bands =
      spots.empty() ? std::vector<CountBand>() : CountBandsOf(spots);
  if (bands.empty()) return {{std::floor(least), 0.5}, {std::floor(least) + 512, 1.5}};

  double quiet_turns = kQuietTurns;
  const auto turns_of = [&](const CountBand& band) {
    const double turns_per_count = std::min(quiet_turns / band.step, kMostTurnsPerCount);
    return std::min(kMostTurns / static_cast<double>(bands.size()), band.span * turns_per_count);
  };
  const auto total = [&] {
    double turns = 0;
    for (const CountBand& band : bands) turns += turns_of(band);
    return turns;
  };
  while (total() < kFewestTurns && quiet_turns < 4 * kQuietTurns) quiet_turns *= 1.1;

  const double start = kLastPlace - total();
  Curve curve = {{least, std::round((start - std::floor(start)) * 100) / 100}};
  for (const CountBand& band : bands) ExtendCurve(curve, band.end, turns_of(band));
  return curve;
}

Curve JoinCurves(std::span<const Curve> views, std::span<const int64_t> halvings) {
  Curve curve;
  int64_t joined = 0;  // The halvings of the view that gave its first knot.
  for (size_t i = 0; i < views.size(); ++i) {
    const Curve& own = views[i];
    // One that is all inside has no say, and nor has one far outside, whose steep curve would draw
    // a line through the others.
    if (own.size() < 3 || own.back().count - own.front().count < 2) continue;
    if (curve.empty()) {
      curve = own;
      joined = halvings[i];
    }
    // A zoom that ends off the set has its highest counts on the way. Each view left needs a knot.
    const CurveKnot& bulk = EndOfBulk(own);
    if (bulk.count > curve.back().count &&
        curve.size() + 2 + views.size() - i <= ColourTable::kMostKnots) {
      ExtendCurve(curve, bulk.count, (bulk.count - curve.back().count) * TurnsPerCount(own));
      ExtendCurve(curve, own.back().count, own.back().turns - bulk.turns);
    }
    const double counts = curve.front().count - own.front().count;
    if (counts <= 0) continue;
    const auto way = static_cast<double>(std::exchange(joined, halvings[i]) - halvings[i]);
    const double unseen =
        i > 0 ? static_cast<double>(halvings[i - 1] - halvings[i]) - kHalvingsInView : 0;
    const double wanted = std::clamp(counts * TurnsPerCount(own), unseen * kFewestTurnsPerHalving,
                                     way * kMostTurnsPerHalving);
    const double turns =
        std::floor(std::min(wanted, counts * kMostTurnsPerCount) * 10'000) / 10'000;
    curve.insert(curve.begin(),
                 {own.front().count, std::round((curve.front().turns - turns) * 10'000) / 10'000});
  }
  return curve.empty() ? views.front() : curve;
}

}  // namespace mandel
