#include <boost/url/pct_string_view.hpp>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "formats/decimal.h"
#include "formats/location/fields.h"
#include "formats/location/pattern.h"
#include "formats/location/plain_text.h"
#include "formats/location/shown.h"
#include "formats/location/text_formats.h"
#include "kernels/tile_grid.h"
#include "program/status_macros.h"

namespace mandel::location {
namespace {

// A plus stays a plus, as in 1.5e+00. A broken escape is left for the check of its field.
std::string Decode(std::string_view text) {
  const auto escaped = boost::urls::make_pct_string_view(text);
  return escaped ? escaped->decode() : std::string(text);
}

// The keys of its fragment if that has a view, and otherwise of its query.
Fields KeysOf(std::string_view link) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(link, absl::MaxSplits('#', 1));
  const bool in_fragment = RE2::PartialMatch(parts.second, "(?i)(?:^|[&?])re *="_re);
  std::string_view keys = in_fragment ? parts.second : parts.first;
  RE2::Consume(&keys, R"([^?&]*\?)"_re);
  Fields fields;
  for (const std::string_view item : absl::StrSplit(keys, '&', absl::SkipEmpty())) {
    const std::pair<std::string_view, std::string_view> field =
        absl::StrSplit(item, absl::MaxSplits('=', 1));
    fields.Add(absl::StripAsciiWhitespace(Decode(field.first)), Decode(field.second));
  }
  return fields;
}

// It gives the size of a pixel, and not of the view.
absl::Status ReadMandelbrotSite(Fields& fields, Location& location) {
  constexpr int kWindowHeight = 1080;
  fields.AddDefaults({{"i", "200"}});
  const double level = fields.Number("z");
  if (level < 0 || level > kMaxTileZoom) fields.Refuse("z", "must be from 0 to 32768");
  RETURN_IF_ERROR(fields.status());
  const int whole = static_cast<int>(level);
  location.centre.radius =
      FormatDecimal(mpq_class(kWindowHeight * std::exp2(whole - level)) >> (whole + 6), 24);
  location.options["iterations"] = fields.Text("i");
  location.warnings.push_back(
      absl::StrCat("its colours are not used, and its radius is that of a window ", kWindowHeight,
                   " pixels high"));
  return SetFormula(v1::FORMULA_MANDELBROT, fields.Number("e", 2), location);
}

// A viewer's link, or the address of a frame.
void ReadOwnKeys(Fields& fields, Location& location) {
  if (fields.Has("radius")) location.centre.radius = fields.Radius("radius");
  location.options = fields.Options("");
  location.auto_limit = fields.IsOn("auto") || !fields.Has("iterations");
  location.auto_curve = fields.IsOn("autocurve") || !(fields.Has("period") || fields.Has("curve"));
  location.flip = fields.Has("flip") && (fields.Text("flip").empty() || fields.IsOn("flip"));
  if (fields.Has("size")) {
    const absl::StatusOr<cli::Size> size = cli::ParseSize(fields.Text("size"));
    size.ok() ? void(location.size = *size) : fields.Refuse("size", size.status().message());
  }
  if (fields.Has("token")) fields.Text("token");
  fields.WarnOfUnread(location);
}

}  // namespace

absl::StatusOr<Location> ReadLink(std::string_view bytes) {
  ASSIGN_OR_RETURN(std::string text, PlainText(bytes));
  // As a page's source has it, and as a mail program breaks it.
  RE2::GlobalReplace(&text, "&(?:amp;|#38;|#x26;)+"_re, "&");
  RE2::GlobalReplace(&text, R"((=\S*)\n([^\s:/=]*&\w*=?|\w*=|[\d.]*\d(?:e[-+]?\d+)? *(?:\n|$)))"_re,
                     R"(\1\2)");
  std::string_view link;
  // Spaces may stand before its last key, and in a last list of colours or knots.
  const RE2& whole = R"((?i)((?:[^\s"'<>(\[]*[#?&]|^\s*)re *=(?:[^\n"<>\])]*& *\w+ *=)? *)"
                     R"((?:(?:#?[\da-f]{6}|[\d.]+:[\d.]+)(?:, +(?:#?[\da-f]{6}|[\d.]+:[\d.]+))+)?)"
                     R"([^\s"<>\[\])]*))"_re;
  if (!RE2::PartialMatch(text, whole, &link)) {
    return absl::InvalidArgumentError("it has no view, such as #re=-0.75&im=0&radius=1.5");
  }
  // The end of a sentence, or of a quotation.
  link = link.substr(0, link.find_last_not_of(".,;:!?'`*”’") + 1);
  Fields fields = KeysOf(link);
  if (!fields.Has("im") && !fields.Has("radius")) {
    return absl::DataLossError("it is cut short after re. Put it in quotes: a shell stops at &");
  }
  Location location = {.centre = {fields.Coordinate("re"), fields.Coordinate("im")}};
  if (fields.Has("z") && absl::StrContainsIgnoreCase(link, "mandelbrot.site")) {
    RETURN_IF_ERROR(ReadMandelbrotSite(fields, location));
  } else {
    ReadOwnKeys(fields, location);
  }
  if (text.compare(link.data() + link.size() - text.data(), 3, "...") == 0) {
    location.warnings.emplace_back("it ends in dots, so it may be cut short");
  }
  WarnOfUnused(absl::StrReplaceAll(text, {{link, " "}}), location);
  return fields.Finish(std::move(location));
}

}  // namespace mandel::location
