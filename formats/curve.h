// The option `curve`: a piecewise-linear function from smooth counts to places in a gradient.

#ifndef MANDEL_FORMATS_CURVE_H_
#define MANDEL_FORMATS_CURVE_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace mandel {

struct CurveKnot {
  double count = 0;
  double turns = 0;
};
using Curve = std::vector<CurveKnot>;

// Reads "100:0,250:0.5,9000:2". An error says only what is allowed.
absl::StatusOr<Curve> ParseCurve(std::string_view text);

// One spelling for each curve.
std::string FormatCurve(std::span<const CurveKnot> curve);

// Adds a knot so many turns after the last, rounded to few digits. One that would then be at the
// same count is left out.
void ExtendCurve(Curve& curve, double count, double turns);

}  // namespace mandel

#endif  // MANDEL_FORMATS_CURVE_H_
