#include "formats/location/text_formats.h"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/impl/preprocessor.h>
// toml++ 3.3 lets clang assume things that a faulty file makes false, such as that a key follows
// "[".
#undef TOML_ASSUME
#define TOML_ASSUME(...) static_assert(true)
#include <toml++/toml.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "formats/location/f3_formula.h"
#include "formats/location/fields.h"
#include "formats/location/plain_text.h"
#include "formats/location/shown.h"
#include "program/plain_signs.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

// toml++ recurses once for each dot of a key, with no limit of its own.
constexpr int kMaxDots = 4096;

using Lines = std::vector<std::string_view>;

// Writes each byte beyond ASCII as %xx, which is valid in a string or a comment and nowhere else.
// toml++ 3.3 has undefined behaviour for many such letters elsewhere, and its columns count
// characters. The signs that a pasted number may have become their plain forms.
std::string ToAscii(std::string_view text) {
  std::string ascii;
  for (const char byte : PlainSigns(text)) {
    if (absl::ascii_isascii(byte)) {
      ascii += byte;
    } else {
      absl::StrAppend(&ascii, "%", absl::Hex(static_cast<unsigned char>(byte)));
    }
  }
  return ascii;
}

// A float is taken as it was written, since a double would lose digits.
std::string TextOf(const toml::node& node, const Lines& lines) {
  if (const auto* string = node.as_string()) return string->get();
  if (const auto* integer = node.as_integer()) return absl::StrCat(integer->get());
  if (const auto* boolean = node.as_boolean()) return boolean->get() ? "true" : "false";
  if (!node.is_floating_point()) return "(not a number)";
  const toml::source_position start = node.source().begin;
  const std::string_view rest = absl::ClippedSubstr(lines.at(start.line - 1), start.column - 1);
  return absl::StrReplaceAll(rest.substr(0, rest.find_first_of(" \t,}#")), {{"_", ""}});
}

// Adds those of `defaults` that the table has, and the default for the others.
Fields ReadFields(const toml::node& table, const Lines& lines,
                  std::initializer_list<std::pair<std::string_view, std::string_view>> defaults) {
  Fields fields;
  for (const auto& [path, otherwise] : defaults) {
    const toml::node* node = table.at_path(path).node();
    fields.Add(path, node == nullptr ? std::string(otherwise) : TextOf(*node, lines));
  }
  return fields;
}

absl::Status ReadFormulas(const toml::table& file, const Lines& lines, Location& location) {
  std::vector<const toml::node*> formulas;
  if (const toml::array* array = file["formula"].as_array()) {
    for (const toml::node& formula : *array) formulas.push_back(&formula);
  } else if (const toml::node* formula = file.get("formula")) {
    formulas.push_back(formula);
  }
  std::vector<Fields> blocks;
  for (const toml::node* formula : formulas) {
    if (!formula->is_table())
      return absl::InvalidArgumentError("formula must be a [[formula]] block");
    blocks.push_back(ReadFields(*formula, lines,
                                {{"abs_x", "0"},
                                 {"abs_y", "0"},
                                 {"neg_x", "0"},
                                 {"neg_y", "0"},
                                 {"power", "2"},
                                 {"opcodes", ""}}));
  }
  return ReadF3Formula(std::move(blocks), location);
}

absl::StatusOr<toml::table> ParseToml(std::string_view text) {
  if (std::ranges::count(text, '.') > kMaxDots) {
    return absl::InvalidArgumentError(absl::StrCat("it has more than ", kMaxDots, " dots"));
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    return absl::InvalidArgumentError(absl::StrCat("it is cut short or is not TOML. Line ",
                                                   error.source().begin.line, ": ",
                                                   text::Printable(error.description())));
  }
}

absl::StatusOr<Location> ReadRustFractal(const toml::table& file, const Lines& lines) {
  Fields fields = ReadFields(
      file, lines,
      {{"real", ""}, {"imag", ""}, {"zoom", ""}, {"iterations", "1000"}, {"rotate", "0"}});
  Location location = {
      .centre = {fields.Coordinate("real"), fields.Coordinate("imag"), fields.RadiusOfZoom("zoom")},
      .flip = true,
      .options = {{"iterations", fields.Text("iterations")}},
  };
  const double degrees = fields.Number("rotate");
  RETURN_IF_ERROR(SetTransform(Transform::Rotation(degrees), degrees, location));
  return fields.Finish(std::move(location));
}

absl::StatusOr<Location> ReadFraktaler3(const toml::table& file, const Lines& lines) {
  Fields fields = ReadFields(file, lines,
                             {{"location.real", "0"},
                              {"location.imag", "0"},
                              {"location.zoom", "1"},
                              {"bailout.iterations", "1024"},
                              {"transform.reflect", "0"},
                              {"transform.rotate", "0"},
                              {"transform.stretch_angle", "0"},
                              {"transform.stretch_amount", "0"},
                              {"transform.exponential_map", "0"}});
  Location location = {
      .centre = {fields.Coordinate("location.real"), fields.Coordinate("location.imag"),
                 fields.RadiusOfZoom("location.zoom")},
      .flip = fields.IsOn("transform.reflect"),
      .options = {{"iterations", fields.Text("bailout.iterations")}},
  };
  RETURN_IF_ERROR(ReadFormulas(file, lines, location));
  const double degrees = fields.Number("transform.rotate") * (location.flip ? -1 : 1);
  const double angle = fields.Number("transform.stretch_angle");
  const Transform stretch =
      Transform::Stretch(angle, fields.Number("transform.stretch_amount") / 100);
  RETURN_IF_ERROR(SetTransform(Transform::Rotation(degrees) * stretch, degrees, location));
  if (const toml::table* keys = file["location"].as_table()) {
    for (const auto& [key, value] : *keys)
      fields.AddDefaults({{absl::StrCat("location.", key.str()), ""}});
  }
  if (fields.IsOn("transform.exponential_map")) {
    location.warnings.emplace_back("its exponential map is ignored");
  }
  fields.WarnOfUnread(location);
  return fields.Finish(std::move(location));
}

}  // namespace

absl::StatusOr<Location> ReadToml(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string plain, PlainText(bytes));
  const std::string text = ToAscii(plain);
  ASSIGN_OR_RETURN(const toml::table file, ParseToml(text));
  const Lines lines = absl::StrSplit(text, '\n');
  // Every key of Fraktaler 3 has a default, so any TOML at all would pass for the whole set.
  if (file["program"] == "fraktaler-3" || file["location"].is_table()) {
    return ReadFraktaler3(file, lines);
  }
  if (file.contains("real")) return ReadRustFractal(file, lines);
  return absl::InvalidArgumentError("it has no location of Fraktaler 3 or of rust-fractal");
}

}  // namespace mandel::location
