#include "formats/curve.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "kernels/patch.h"
#include "program/values.h"

namespace mandel {
namespace {

// As the least `period` allows.
constexpr double kSteepest = 1000;

absl::StatusOr<CurveKnot> ParseKnot(std::string_view text) {
  const auto numbers = cli::ParseList(text, ':', cli::NumberIn(-1e18, 1e18));
  if (!numbers.ok() || numbers->size() != 2) return absl::InvalidArgumentError("");
  // Adding 0 turns -0 into 0.
  return CurveKnot{numbers->front() + 0, numbers->back() + 0};
}

// With no plus sign, which a URL would take for a space.
std::string NumberText(double value) {
  char text[32];
  const bool is_plain = value == 0 || std::abs(value) >= 1e-4;
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {text, std::to_chars(text, std::end(text), value, format).ptr};
}

}  // namespace

absl::StatusOr<Curve> ParseCurve(std::string_view text) {
  const bool is_short = std::ranges::count(text, ',') < ColourTable::kMostKnots;
  absl::StatusOr<Curve> curve = is_short ? cli::ParseList(text, ',', ParseKnot) : Curve();
  if (!curve.ok() || curve->size() < 2) {
    return absl::InvalidArgumentError(absl::StrCat(
        "must be auto, or 2 to ", ColourTable::kMostKnots, " knots such as 100:0,250:0.5,9000:2"));
  }
  for (size_t i = 1; i < curve->size(); ++i) {
    const double counts = (*curve)[i].count - (*curve)[i - 1].count;
    const double turns = (*curve)[i].turns - (*curve)[i - 1].turns;
    if (counts > 0 && turns >= 0 && turns <= kSteepest * counts) continue;
    return absl::InvalidArgumentError(absl::StrCat("must rise from knot ", i, " to knot ", i + 1,
                                                   ", in its count, and by 0 to ", kSteepest,
                                                   " turns an iteration"));
  }
  return curve;
}

std::string FormatCurve(std::span<const CurveKnot> curve) {
  return absl::StrJoin(curve, ",", [](std::string* out, const CurveKnot& knot) {
    absl::StrAppend(out, NumberText(knot.count), ":", NumberText(knot.turns));
  });
}

void ExtendCurve(Curve& curve, double count, double turns) {
  const CurveKnot last = curve.back();
  const double scale = count - last.count > 100 ? 1 : 1000;
  const CurveKnot next = {std::round(count * scale) / scale,
                          std::round((last.turns + turns) * 10'000) / 10'000};
  if (next.count > last.count) curve.push_back(next);
}

}  // namespace mandel
