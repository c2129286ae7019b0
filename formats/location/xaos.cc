#include <map>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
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

// Each command's arguments, as it last gave them.
absl::StatusOr<Fields> ReadCommands(std::string text) {
  RE2::GlobalReplace(&text, R"("(?:[^"\\]|\\.)*"?|;.*)"_re, " ");
  std::map<std::string, std::string> commands;
  std::string_view rest = text;
  std::string name;
  std::string arguments;
  while (RE2::FindAndConsume(&rest, R"(\(\s*(\w+)([^()]*)\))"_re, &name, &arguments)) {
    if (name == "initstate") commands.clear();
    commands[name] = arguments;
  }
  if (absl::StrContains(rest, '(')) return absl::DataLossError("it is cut short");
  Fields fields;
  for (const auto& [command, given] : commands) fields.Add(command, given);
  fields.AddDefaults({{"formula", "'mandel"},
                      {"maxiter", "170"},
                      {"julia", "#f"},
                      {"juliaseed", "0 0"},
                      {"perturbation", "0 0"}});
  return fields;
}

absl::Status ReadXaosFormula(Fields& fields, Location& location) {
  const std::string name = fields.Text("formula");
  std::string power;
  if (name == "'mbar") {
    RETURN_IF_ERROR(SetFormula(v1::FORMULA_TRICORN, 2, location));
  } else if (RE2::FullMatch(name, "'mandel([3-69]?)"_re, &power)) {
    RETURN_IF_ERROR(
        SetFormula(v1::FORMULA_MANDELBROT, power.empty() ? 2 : power[0] - '0', location));
  } else {
    return OtherFormula(text::Quote(absl::StripPrefix(name, "'")));
  }
  if (fields.IsOn("plane")) return OtherFormula("one in another plane");
  if (fields.Text("julia") == "#t") {
    fields.Split("juliaseed", " \t\n", {"re", "im"});
    location.options["julia"] =
        absl::StrCat(fields.Coordinate("juliaseed re"), ",", fields.Coordinate("juliaseed im"));
    return absl::OkStatus();
  }
  fields.Split("perturbation", " \t\n", {"re", "im"});
  const bool perturbed = fields.IsOn("perturbation re") || fields.IsOn("perturbation im");
  return perturbed ? OtherFormula("one with a perturbation") : absl::OkStatus();
}

}  // namespace

absl::StatusOr<Location> ReadXaos(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, PlainText(bytes));
  ASSIGN_OR_RETURN(Fields fields, ReadCommands(absl::AsciiStrToLower(PlainSigns(text))));
  Location location = {.flip = true, .options = {{"iterations", fields.Text("maxiter")}}};
  RETURN_IF_ERROR(ReadXaosFormula(fields, location));
  fields.Split("view", " \t\n", {"re", "im", "width", "height"});
  location.centre = {fields.Coordinate("view re"), fields.Coordinate("view im"),
                     fields.RadiusOfHeight("view height")};
  if (RE2::PartialMatch(text, R"((?ims)^\(view .*^\(view )"_re)) {
    location.warnings.emplace_back("only the last of its views is used");
  }
  const double degrees = -fields.Number("angle");
  RETURN_IF_ERROR(SetTransform(Transform::Rotation(degrees), degrees, location));
  return fields.Finish(std::move(location));
}

}  // namespace mandel::location
