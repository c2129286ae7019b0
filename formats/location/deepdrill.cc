#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "formats/location/fields.h"
#include "formats/location/pattern.h"
#include "formats/location/plain_text.h"
#include "formats/location/text_formats.h"
#include "program/plain_signs.h"
#include "program/status_macros.h"

namespace mandel::location {

absl::StatusOr<Location> ReadDeepDrill(std::string_view bytes) {
  ASSIGN_OR_RETURN(std::string text, PlainText(bytes));
  text = PlainSigns(text);
  RE2::GlobalReplace(&text, R"(#.*|[ \t]+)"_re, "");
  Fields fields;
  std::string section;
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    if (RE2::FullMatch(line, R"(\[(.*)\])"_re, &section)) continue;
    if (!absl::EqualsIgnoreCase(section, "location")) continue;
    // A key for some frames of a film has their numbers in front, and so is not read.
    RETURN_IF_ERROR(fields.AddSetting(line));
  }
  if (!fields.Has("real") && !fields.Has("imag") && !fields.Has("zoom")) {
    return absl::InvalidArgumentError("it has no [location] with real, imag and zoom");
  }
  fields.AddDefaults({{"real", "0"}, {"imag", "0"}, {"zoom", "1"}, {"depth", "800"}});
  Location location = {
      .centre = {fields.Coordinate("real"), fields.Coordinate("imag"), fields.RadiusOfZoom("zoom")},
      .options = {{"iterations", fields.Text("depth")}},
  };
  fields.WarnOfUnread(location);
  return fields.Finish(std::move(location));
}

}  // namespace mandel::location
