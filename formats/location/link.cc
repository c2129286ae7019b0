#include <boost/url/pct_string_view.hpp>
#include <string>
#include <utility>

#include "absl/strings/str_split.h"
#include "formats/location/fields.h"
#include "formats/location/plain_text.h"
#include "formats/location/text_formats.h"
#include "program/status_macros.h"

namespace mandel::location {
namespace {

// A plus stays a plus, as in 1.5e+00. A broken escape is left for the check of its field.
std::string Decode(std::string_view text) {
  const auto escaped = boost::urls::make_pct_string_view(text);
  return escaped ? escaped->decode() : std::string(text);
}

}  // namespace

absl::StatusOr<Location> ReadLink(std::string_view link) {
  ASSIGN_OR_RETURN(const std::string text, PlainText(link));
  const size_t hash = text.find('#');
  if (hash == std::string::npos) {
    return absl::InvalidArgumentError("it has no view, such as #re=-0.75&im=0&radius=1.5");
  }
  Fields fields;
  for (const std::string_view item : absl::StrSplit(text.substr(hash + 1), '&')) {
    const std::pair<std::string_view, std::string_view> field =
        absl::StrSplit(item, absl::MaxSplits('=', 1));
    fields.Add(Decode(field.first), Decode(field.second));
  }
  if (fields.Has("re") && !fields.Has("im") && !fields.Has("radius")) {
    return absl::DataLossError("it is cut short after re. Put it in quotes: a shell stops at &");
  }
  Location location = {
      .centre = {fields.Coordinate("re"), fields.Coordinate("im"), fields.Radius("radius")}};
  location.options = fields.Options("");
  return fields.Finish(std::move(location));
}

}  // namespace mandel::location
