#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "formats/decimal.h"
#include "formats/formula.h"
#include "formats/location/fields.h"
#include "formats/location/pattern.h"
#include "formats/location/plain_text.h"
#include "formats/location/shown.h"
#include "formats/location/text_formats.h"
#include "formats/location/typed_number.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

// More than a radius is read to, so that a written radius comes back as it was.
constexpr int kZoomDigits = 30;

// By their FractalType.
constexpr v1::Formula kFractalTypes[] = {v1::FORMULA_MANDELBROT, v1::FORMULA_BURNING_SHIP,
                                         v1::FORMULA_BUFFALO, v1::FORMULA_CELTIC,
                                         v1::FORMULA_TRICORN};
// The Ratio of square pixels.
constexpr int kSquareRatio = 360;

absl::Status ReadKfrFormula(Fields& fields, Location& location) {
  if (fields.IsOn("UseHybridFormula")) return OtherFormula("a hybrid (UseHybridFormula)");
  if (fields.IsOn("SeedR") || fields.IsOn("SeedI")) {
    return OtherFormula("one with a seed (SeedR, SeedI)");
  }
  const uint32_t type = fields.Has("FractalType") ? fields.Whole("FractalType") : 0;
  if (type >= std::size(kFractalTypes)) return OtherFormula(absl::StrCat("FractalType ", type));
  return SetFormula(kFractalTypes[type], fields.Number("Power", 2), location);
}

absl::Status ReadKfrTransform(Fields& fields, Location& location) {
  if (fields.Has("RotateAngle") || fields.Has("StretchAngle") || fields.Has("StretchAmount")) {
    const double degrees = fields.Number("RotateAngle");
    const double angle = fields.Number("StretchAngle");
    const Transform stretch = Transform::Stretch(angle, fields.Number("StretchAmount"));
    return SetTransform(stretch * Transform::Rotation(degrees), degrees, location);
  }
  // Up to version 2.14.
  const double degrees = -std::fmod(fields.Number("Rotate"), 360 * kDegree) / kDegree;
  const mpq_class ratio = fields.Number("Ratio", kSquareRatio);
  if (ratio <= 0) {
    fields.Refuse("Ratio", "must be greater than 0");
    return fields.status();
  }
  return SetTransform(Transform::Rotation(degrees) * Transform{.a = kSquareRatio / ratio}, degrees,
                      location);
}

bool IsOfTheView(std::string_view name) {
  return RE2::FullMatch(name, "(?i)Re|Im|Zoom|Iterations"_re);
}

absl::Status About(std::string_view name, const absl::Status& rule) {
  return absl::InvalidArgumentError(absl::StrCat(name, " ", rule.message()));
}

// Adds a number of the view, which a person may have retyped. What is no number at all is left for
// `fields` to refuse.
absl::Status AddNumber(std::string_view name, std::string_view value, Fields& fields) {
  const std::string tidy = TidyNumbers(value);
  std::string_view rest = absl::StripAsciiWhitespace(tidy);
  absl::StatusOr<TypedNumber> number = TypedNumber();
  if (BeginsWithNumber(rest)) {
    number = TakeNumber(rest, name.size() == 2                       ? Quantity::kCoordinate
                              : absl::EqualsIgnoreCase(name, "Zoom") ? Quantity::kScale
                                                                     : Quantity::kCount);
  }
  if (!number.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(name, " ", number.status().message(), ", not ",
                                                   text::Quote(absl::StripAsciiWhitespace(value))));
  }
  const bool is_whole = RE2::FullMatch(rest, "[.,;]?"_re) && !absl::StrContains(tidy, "...") &&
                        (!number->imaginary || absl::EqualsIgnoreCase(name, "Im"));
  // A plain number stays as it is written, and so do the records of its pictures.
  fields.Add(name, is_whole && !ParseDecimal(value).ok() ? number->text : value);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Location> ReadKfr(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, PlainText(bytes));
  Fields fields;
  std::string_view name;
  std::string_view value;
  std::string unused;
  // A number may go on in the next lines, as in a forum's post.
  const RE2& field =
      R"([ \t]*([^:\n]*?)[ \t]*(?::(.*(?:\n[ \t]*[eE]?[-+]?\d[^:\n]*(?m:$))*))?(?:\n|$))"_re;
  for (std::string_view rest = text; !rest.empty() && RE2::Consume(&rest, field, &name, &value);) {
    // The subject of a reply begins with "Re:" too.
    if (IsOfTheView(name) && !(name == "Re" && Begins(value, " *[[:alpha:]]{2}"_re))) {
      RETURN_IF_ERROR(AddNumber(name, value, fields));
      continue;
    }
    if (name != "Re") fields.Add(name, value);
    if (!RE2::FullMatch(
            name, R"((?i)ImagPointsUp|FractalType|Power|Colors|(?:Rotate|Ratio|Stretch)\w*)"_re)) {
      absl::StrAppend(&unused, name, " ", value, " ");
    }
  }

  Location location = {
      .centre = {fields.Coordinate("Re"), fields.Coordinate("Im"), fields.RadiusOfZoom("Zoom")},
      .flip = !fields.IsOn("ImagPointsUp"),
      .options = {{"iterations", fields.Text("Iterations")}},
  };
  RETURN_IF_ERROR(ReadKfrFormula(fields, location));
  RETURN_IF_ERROR(ReadKfrTransform(fields, location));
  if (!text.ends_with('\n') && IsOfTheView(name)) {
    location.warnings.push_back(
        absl::StrCat("it ends without a line break, so ", name, " may be cut short"));
  }
  // The program's own files have this key, among dozens that do not change the view.
  if (!fields.Has("IterDiv")) WarnOfUnused(unused, location);
  location.palette = ReadKfp(text).value_or(Location()).palette;
  return fields.Finish(std::move(location));
}

absl::StatusOr<std::string> WriteKfr(const Centre& centre, uint64_t iterations,
                                     const v1::Options& options) {
  const auto* type = std::ranges::find(kFractalTypes, options.formula() == v1::FORMULA_UNSPECIFIED
                                                          ? v1::FORMULA_MANDELBROT
                                                          : options.formula());
  if (type == std::end(kFractalTypes) || HasJulia(options)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a .kfr file cannot hold ", HasJulia(options) ? "a Julia set" : "this formula"));
  }
  const absl::StatusOr<Transform> transform = TransformOf(options);
  if (!transform.ok()) return About("transform", transform.status());
  const absl::StatusOr<Decimal> radius = ParseDecimal(centre.radius);
  if (!radius.ok()) return About("radius", radius.status());
  // The file's own matrix keeps areas and does not mirror. The zoom and the axis do the rest.
  const Transform::Factors factors = transform->factors();
  const absl::StatusOr<std::string> zoom =
      Quotient(2, FormatDecimal(radius->value * factors.scale, 2 * kZoomDigits), kZoomDigits);
  if (!zoom.ok()) return About("radius", zoom.status());

  std::string text = absl::StrFormat(
      "Re: %s\r\nIm: %s\r\nZoom: %s\r\nIterations: %d\r\nIterDiv: 1\r\n"
      "Colors: 0,0,0,255,255,255,\r\nPower: %d\r\nFractalType: %d\r\nImagPointsUp: %d\r\n",
      centre.re, centre.im, absl::AsciiStrToUpper(*zoom), iterations, FormulaOf(options).power,
      type - kFractalTypes, !factors.mirrors);
  if (factors.degrees != 0 || factors.doublings != 0) {
    // The stretch magnifies any error in its own angle.
    absl::StrAppendFormat(&text,
                          "RotateAngle: %.15g\r\nStretchAngle: %.17g\r\nStretchAmount: %.12g\r\n",
                          factors.degrees, factors.stretch_degrees, factors.doublings);
  }
  return text;
}

}  // namespace mandel::location
