#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "formats/decimal.h"
#include "formats/location/fields.h"
#include "formats/location/pattern.h"
#include "formats/location/plain_text.h"
#include "formats/location/shown.h"
#include "formats/location/text_formats.h"
#include "program/plain_signs.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

struct Entry {
  std::string_view name;
  std::string_view settings;
  std::string_view closing;
};

// Less the blocks that hold comments, or formulas, whose names begin with a kind such as "frm:".
std::vector<Entry> EntriesOf(std::string_view text) {
  std::vector<Entry> entries;
  for (Entry entry; RE2::FindAndConsume(&text, R"(([^\s{}]*)\s*\{([^}]*)(\}?))"_re, &entry.name,
                                        &entry.settings, &entry.closing);) {
    if (absl::StrContains(entry.settings, '=') &&
        !RE2::FullMatch(entry.name, "(?i)|comment|(?:frm|ifs|lsys):.*"_re)) {
      entries.push_back(entry);
    }
  }
  return entries;
}

absl::Status CheckFractintFormula(Fields& fields) {
  const std::string type = absl::AsciiStrToLower(fields.Text("type"));
  if (type != "mandel" && type != "mandelfp") {
    return absl::InvalidArgumentError(
        absl::StrCat("its type is ", text::Quote(type), ", and Mandel reads only mandel"));
  }
  if (!RE2::FullMatch(fields.Text("params"), R"((?:[-+]?[0.]*(?:e[-+]?\d+)?(?:/|$))*)"_re)) {
    return OtherFormula("one with a perturbation (params)");
  }
  return Begins(fields.Text("invert"), "[-+0.]*(?:/|$)"_re) ? absl::OkStatus()
                                                            : OtherFormula("an inversion (invert)");
}

absl::Status ReadCentreMag(Fields& fields, Location& location) {
  fields.Split("center-mag", "/", {"re", "im", "mag", "stretch", "rotation", "skew"});
  location.centre = {fields.Coordinate("center-mag re"), fields.Coordinate("center-mag im"),
                     fields.RadiusOfZoom("center-mag mag", 1)};
  double stretch = fields.Number("center-mag stretch", 1);
  // The program does the same. It takes 0 to mean 1.
  if (stretch == 0 || std::abs(std::abs(stretch) - 1) <= 0.02) stretch = stretch < 0 ? -1 : 1;
  const auto angle = [&fields](std::string_view name) {
    const double degrees = fields.Number(name);
    return std::abs(degrees) < 1e-9 ? 0 : std::fmod(degrees, 360);  // Less is its rounding noise.
  };
  const double degrees = -angle("center-mag rotation");
  const Transform lean = {.a = 1 / mpq_class(stretch),
                          .b = std::tan(angle("center-mag skew") * kDegree)};
  return SetTransform(Transform::Rotation(degrees) * lean, degrees, location);
}

absl::Status ReadCorners(Fields& fields, Location& location) {
  fields.Split("corners", "/", {"left", "right", "bottom", "top", "x3", "y3"});
  const auto corner = [&fields](std::string_view name) -> mpq_class {
    return ParseDecimal(fields.Coordinate(absl::StrCat("corners ", name)))->value;
  };
  const mpq_class left = corner("left");
  const mpq_class right = corner("right");
  const mpq_class bottom = corner("bottom");
  const mpq_class top = corner("top");
  // The bottom left corner.
  const bool is_turned = fields.Has("corners x3");
  const mpq_class x3 = is_turned ? corner("x3") : left;
  const mpq_class y3 = is_turned ? corner("y3") : bottom;
  RETURN_IF_ERROR(fields.status());

  const mpq_class up_x = (left - x3) / 2;
  const mpq_class up_y = (top - y3) / 2;
  const mpq_class unit = std::max<mpq_class>(abs(up_x), abs(up_y));
  if (unit == 0) return absl::InvalidArgumentError("its corners enclose nothing");
  const mpq_class radius =
      unit * std::hypot(mpq_class(up_x / unit).get_d(), mpq_class(up_y / unit).get_d());
  const int digits = static_cast<int>(fields.Text("corners").size()) + 24;
  fields.Add("its middle's re", FormatDecimal((left + right) / 2, digits));
  fields.Add("its middle's im", FormatDecimal((top + bottom) / 2, digits));
  fields.Add("its radius", FormatDecimal(radius, 24));
  location.centre = {fields.Coordinate("its middle's re"), fields.Coordinate("its middle's im"),
                     fields.Radius("its radius")};
  // The program's screen is 4:3.
  const mpq_class width = radius * 8 / 3;
  return SetTransform({(right - x3) / width, up_x / radius, (bottom - y3) / width, up_y / radius},
                      0, location);
}

}  // namespace

absl::StatusOr<Location> ReadFractint(std::string_view bytes) {
  ASSIGN_OR_RETURN(std::string text, PlainText(bytes));
  text = PlainSigns(text);
  RE2::GlobalReplace(&text, ";.*"_re, "");
  RE2::GlobalReplace(&text, R"(\\[ \t]*\n\s*)"_re, "");
  // What a mail program does to a long line.
  RE2::GlobalReplace(&text, R"(([\d/])[ \t]*\n\s*([-+./\d][-+./\deE]*)(\s|$))"_re, R"(\1\2\3)");

  const std::vector<Entry> entries = EntriesOf(text);
  // Some settings alone, as people quote them.
  Location location = {.typed = entries.empty()};
  const Entry entry = location.typed ? Entry{.settings = text, .closing = "}"} : entries.front();
  if (entry.closing.empty()) return absl::DataLossError("it is cut short");
  if (entries.size() > 1) {
    location.warnings.push_back(absl::StrCat("only the first of its ", entries.size(),
                                             " entries is used: ", text::Quote(entry.name)));
  }
  Fields fields;
  std::string unused;
  for (std::string_view word :
       absl::StrSplit(entry.settings, absl::ByAnyChar(" \t\n"), absl::SkipEmpty())) {
    if (Begins(word, R"([-+./]*\d)"_re) && !location.typed) {
      return absl::InvalidArgumentError("it has a number that belongs to no key: " +
                                        text::Quote(word));
    }
    RE2::FullMatch(word, R"([("`]*(.*?)[.,`")]*)"_re, &word);
    if (!fields.AddSetting(word).ok() && word != "reset") absl::StrAppend(&unused, word, " ");
  }
  WarnOfUnused(unused, location);
  if (!fields.Has("type") && !fields.Has("center-mag") && !fields.Has("corners")) {
    return absl::InvalidArgumentError("it has no entry with center-mag or corners");
  }
  fields.AddDefaults(
      {{"type", "mandel"}, {"params", "0"}, {"invert", "0"}, {"corners", "-2.5/1.5/-1.5/1.5"}});
  if (!location.typed) fields.AddDefaults({{"maxiter", "150"}});
  if (fields.Has("maxiter")) location.options["iterations"] = fields.Text("maxiter");
  RETURN_IF_ERROR(CheckFractintFormula(fields));
  RETURN_IF_ERROR(fields.Has("center-mag") ? ReadCentreMag(fields, location)
                                           : ReadCorners(fields, location));
  return fields.Finish(std::move(location));
}

}  // namespace mandel::location
