// Fits a colour curve to a view, so that its picture is neither flat nor noisy.

#ifndef MANDEL_SERVER_PLAN_CURVE_FIT_H_
#define MANDEL_SERVER_PLAN_CURVE_FIT_H_

#include <cstdint>
#include <span>
#include <vector>

#include "formats/curve.h"

namespace mandel {

// A point of the view that escaped.
struct Spot {
  double count = 0;  // Its smooth count.
  double step = 0;   // How far that is from the count of the next pixel.
};

// The same on every machine.
Curve FitCurve(std::vector<Spot> spots);

// One for a whole zoom, from those of views that lie so many halvings down it, the deepest first.
// Counts grow with depth, so each view sets the slope from its own least count to the next one's.
Curve JoinCurves(std::span<const Curve> views, std::span<const int64_t> halvings);

}  // namespace mandel

#endif  // MANDEL_SERVER_PLAN_CURVE_FIT_H_
