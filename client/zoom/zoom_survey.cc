#include "client/zoom/zoom_survey.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "formats/curve.h"
#include "formats/decimal.h"
#include "formats/schema.h"
#include "kernels/exact/rational.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

constexpr int64_t kHalvingsPerSurvey = 2;
// Each adds a knot, and the deepest all of its own.
constexpr int64_t kMostSurveys = 200;

// Where nearly all of its view has been passed.
const CurveKnot& EndOfBulk(const Curve& curve) { return curve[curve.size() * 6 / 7]; }

// The steeper start alone would make filaments flicker.
double TurnsPerCount(const Curve& curve) {
  const CurveKnot& end = EndOfBulk(curve);
  return (end.turns - curve.front().turns) / (end.count - curve.front().count);
}

}  // namespace

absl::StatusOr<v1::SurveyResponse> SurveyZoom(
    std::span<const std::string> radii,
    absl::FunctionRef<absl::StatusOr<v1::SurveyResponse>(const std::string& radius, double done)>
        survey) {
  const mpq_class ratio = ParseDecimal(radii.front())->value / ParseDecimal(radii.back())->value;
  const int64_t last = std::ssize(radii) - 1;
  const int64_t steps = std::clamp<int64_t>(std::abs(FloorLog2(ratio)) / kHalvingsPerSurvey, 1,
                                            std::min(last, kMostSurveys));
  v1::SurveyResponse whole;
  Curve curve;
  for (int64_t step = 0; step <= steps; ++step) {
    const int64_t from_deepest = step * last / steps;
    const std::string& radius = radii[ratio > 1 ? last - from_deepest : from_deepest];
    ASSIGN_OR_RETURN(const v1::SurveyResponse view,
                     survey(radius, static_cast<double>(step) / static_cast<double>(steps + 1)));
    if (step == 0) whole = view;
    whole.set_inside(std::min(whole.inside(), view.inside()));
    schema::SetIterations(whole, std::max(schema::IterationsOf(whole), schema::IterationsOf(view)));
    ASSIGN_OR_RETURN(const Curve own, ParseCurve(view.curve()));
    if (own.size() < 3) continue;  // It has no detail.
    // A zoom that ends off the set has its highest counts on the way.
    if (curve.empty() || EndOfBulk(own).count > curve.back().count) curve = own;
    const double counts = curve.front().count - own.front().count;
    if (counts <= 0) continue;
    const double turns = std::floor(counts * TurnsPerCount(own) * 10'000) / 10'000;
    curve.insert(curve.begin(),
                 {own.front().count, std::round((curve.front().turns - turns) * 10'000) / 10'000});
  }
  if (!curve.empty()) whole.set_curve(FormatCurve(curve));
  return whole;
}

}  // namespace mandel::cli
