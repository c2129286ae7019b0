#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "formats/location/fields.h"
#include "formats/location/plain_text.h"
#include "formats/location/text_formats.h"
#include "program/status_macros.h"

namespace mandel::location {
namespace {

// More than a radius is read to, so that a written radius comes back as it was.
constexpr int kZoomDigits = 30;

// Empty for the Mandelbrot set.
std::string NameFormula(Fields& fields) {
  const double type = fields.Number("FractalType");
  if (type == 1) return "the Burning Ship (FractalType 1)";
  if (type != 0) return absl::StrCat("FractalType ", type);
  const double power = fields.Number("Power", 2);
  if (power != 2) return absl::StrCat("z^", power, " + c (Power ", power, ")");
  if (fields.IsOn("UseHybridFormula")) return "a hybrid (UseHybridFormula)";
  if (fields.IsOn("SeedR") || fields.IsOn("SeedI")) return "one with a seed (SeedR, SeedI)";
  return "";
}

}  // namespace

absl::StatusOr<Location> ReadKfr(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, PlainText(bytes));
  Fields fields;
  std::string_view last_name;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<std::string_view, std::string_view> field =
        absl::StrSplit(line, absl::MaxSplits(':', 1));
    last_name = absl::StripAsciiWhitespace(field.first);
    fields.Add(last_name, field.second);
  }
  if (const std::string name = NameFormula(fields); !name.empty()) return OtherFormula(name);

  Location location = {
      .centre = {fields.Coordinate("Re"), fields.Coordinate("Im"), fields.RadiusOfZoom("Zoom")},
      .flip = !fields.IsOn("ImagPointsUp"),
      .options = {{"iterations", fields.Text("Iterations")}},
  };
  if (fields.IsOn("Rotate") || fields.IsOn("RotateAngle")) {
    location.warnings.emplace_back("its rotation is ignored");
  }
  if (fields.IsOn("StretchAmount")) location.warnings.emplace_back("its stretch is ignored");
  for (const char* name : {"Re", "Im", "Zoom", "Iterations"}) {
    if (!absl::EqualsIgnoreCase(last_name, name)) continue;
    location.warnings.push_back(
        absl::StrCat("it ends without a line break, so ", name, " may be cut short"));
  }
  return fields.Finish(std::move(location));
}

absl::StatusOr<std::string> WriteKfr(const Centre& centre, uint64_t iterations) {
  const absl::StatusOr<std::string> zoom = TwoOver(centre.radius, kZoomDigits);
  if (!zoom.ok())
    return absl::InvalidArgumentError(absl::StrCat("radius ", zoom.status().message()));
  return absl::StrFormat(
      "Re: %s\r\nIm: %s\r\nZoom: %s\r\nIterations: %d\r\nIterDiv: 1\r\n"
      "Colors: 0,0,0,255,255,255,\r\nPower: 2\r\nFractalType: 0\r\nImagPointsUp: 1\r\n",
      centre.re, centre.im, absl::AsciiStrToUpper(*zoom), iterations);
}

}  // namespace mandel::location
