// Makes a place of the numbers that a free text mentions.

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "formats/formula.h"
#include "formats/location/fields.h"
#include "formats/location/mentions.h"
#include "formats/location/pattern.h"
#include "formats/location/plain_text.h"
#include "formats/location/text_formats.h"
#include "formats/location/typed_number.h"
#include "formats/schema.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

// A larger size or width counts pixels.
constexpr double kLargestSpan = 64;
// A larger number with no label may be a zoom.
constexpr double kLargestBareRadius = 8;

// Puts each number after its label, with a decimal point.
void Rephrase(std::string& text) {
  if (!RE2::PartialMatch(text, R"(\.\d)"_re) &&
      RE2::PartialMatch(text, R"(\b\d,\d+(?:e[+-]?\d+)?(?:[^,\d]|,\s)(?:\D|\d+ )*\d,\d)"_re)) {
    RE2::GlobalReplace(&text, R"(\b(\d),(\d+))"_re, R"(\1.\2)");
  }
  RE2::GlobalReplace(
      &text,
      R"((^|[a-z,;(\n] *|\d +)((?:\d{1,3}(?:[ ,]\d{3})+|\d+(?:\.\d+)?(?:e\+?\d+)?)(?:k|x| million)?) )"
      R"((iter(?:ation)?s|zoom|magnification)( *(?:$|[\n,;.)])| +(?:and|at|with)\b))"_re,
      R"(\1; \3 \2\4)");
  RE2::GlobalReplace(&text, R"((^|[-+=] *)[ij](\s*(?:$|[,;@)])))"_re, R"(\11i\2)");
}

class Reading {
 public:
  explicit Reading(std::string_view text) : text_(TidyNumbers(text)) {}

  absl::StatusOr<Location> Finish() && {
    TakeOptions();
    Rephrase(text_);
    unused_ = text_;
    ASSIGN_OR_RETURN(mentions_, FindNumbers(text_));
    RETURN_IF_ERROR(UseLabelled("re"));
    RETURN_IF_ERROR(UseLabelled("im"));
    if (fields_.Has("re") != fields_.Has("im")) {
      return absl::InvalidArgumentError(fields_.Has("re")
                                            ? "it has a number for re, but none for im"
                                            : "it has a number for im, but none for re");
    }
    if (!fields_.Has("re")) RETURN_IF_ERROR(UseRow());
    location_.centre = {fields_.Coordinate("re"), fields_.Coordinate("im")};
    RETURN_IF_ERROR(UseScale());
    RETURN_IF_ERROR(UseLabelled("iterations"));
    if (fields_.Has("iterations")) location_.options["iterations"] = fields_.Text("iterations");
    WarnOfUnused(unused_, location_);
    return fields_.Finish(std::move(location_));
  }

 private:
  // Any option as a flag, and those that say what is shown as "name = value" too. Programs that
  // speak of a zoom turn their views in other ways.
  void TakeOptions() {
    const bool has_zoom = absl::StrContains(text_, "zoom");
    for (const schema::Field* option : schema::OptionFields()) {
      const std::string name(option->name());
      const std::string as_key = SaysWhatIsShown(name) && !(has_zoom && name == "rotate")
                                     ? absl::StrCat(R"(|\b)", name, R"("? *[:=] *)")
                                     : "";
      // In quotes, or with spaces only around commas and signs. A count has its own reader.
      const char* form =
          name == "iterations"
              ? "(auto)"
              : R"(("[^"]*"|'[^']*'|(?:[^\s"';]+(?:, +| +[-+] +)(?:[-+]?[\d.]+(?:, +))*[-+]?[\d.])?[^\s"';]*))";
      const RE2 setting(absl::StrCat("(?:--", name, "[ =]+", as_key, ")", form), RE2::Latin1);
      std::string value;
      if (!RE2::PartialMatch(text_, setting, &value)) continue;
      RE2::Replace(&text_, setting, ";");
      RE2::FullMatch(value, R"(["']?(.*?)["',.}]*)"_re, &location_.options[name]);
    }
    location_.flip = RE2::Replace(&text_, R"(--flip\b)"_re, ";");
  }

  absl::Status Use(const Mention& mention, std::string_view name) {
    absl::Status fault = mention.number.status();
    if (fault.ok() && mention.number->imaginary && name != "im") {
      fault = absl::InvalidArgumentError("must have no i");
    }
    if (!fault.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " ", fault.message(), ", not ", text::Quote(mention.typed)));
    }
    fields_.Add(name, mention.number->text);
    if (absl::StrContains(mention.typed, "...")) {
      location_.warnings.push_back(absl::StrCat(name, " ends in dots, so it may lack digits"));
    }
    std::fill_n(unused_.begin() + (mention.phrase.data() - text_.data()), mention.phrase.size(),
                ' ');
    return absl::OkStatus();
  }

  absl::Status UseLabelled(std::string_view name) {
    const bool may_be_pixels = name == "size" || name == "width" || name == "height";
    for (const Mention& mention : mentions_) {
      if (mention.label == nullptr || mention.label->name != name) continue;
      std::string_view typed = mention.typed;
      double whole = 0;
      if (may_be_pixels && RE2::Consume(&typed, R"((\d+)(?:$|[^.e\d]))"_re, &whole) &&
          whole >= kLargestSpan) {
        continue;
      }
      RETURN_IF_ERROR(Use(mention, name));
    }
    return absl::OkStatus();
  }

  // "-0.75, 0.1" or "-0.75 + 0.1i", and perhaps a radius. Among other words, a row is a place
  // only if it has a fraction or an i.
  absl::Status UseRow() {
    const bool is_alone = !RE2::PartialMatch(text_, "[a-z]{2}"_re);
    for (auto first = mentions_.begin(), end = first; first != mentions_.end(); first = end) {
      end = std::find_if(first + 1, mentions_.end(),
                         [](const Mention& next) { return !next.in_row; });
      std::span row(first, end);
      const bool is_imaginary = first->number.ok() && first->number->imaginary;
      const bool is_marked = std::ranges::any_of(row, [](const Mention& each) {
        return RE2::PartialMatch(each.typed, R"(\b\d?[.,]\d|^-?\.\d|[ij]$)"_re);
      });
      // An imaginary part alone may have lost its real part to some word.
      const bool is_place =
          is_marked && (row.size() > 1 || (is_imaginary && first == mentions_.begin()));
      if (first->label != nullptr || !(is_place || (is_alone && row.size() == mentions_.size()))) {
        continue;
      }
      if (row.size() > 3U - is_imaginary) {
        return absl::InvalidArgumentError("it has a row of more numbers than re, im and radius");
      }
      if (is_imaginary && row.size() > 1 && Begins(row[1].typed, "[-+]"_re)) {
        return absl::InvalidArgumentError("it must have the real part first, as in -0.75 + 0.1i");
      }
      for (const std::string_view name : {"re", "im", "radius"}) {
        if (row.empty() || (name == "re" && is_imaginary)) {
          if (name != "radius") fields_.Add(name, "0");
          continue;
        }
        RETURN_IF_ERROR(Use(row.front(), name));
        row = row.subspan(1);
      }
    }
    if (!fields_.Has("re")) {
      return absl::InvalidArgumentError(
          "it has no place such as -0.75 + 0.1i, and is no link, location or palette that Mandel "
          "reads");
    }
    if (double radius = 0; fields_.Has("radius") &&
                           absl::SimpleAtod(fields_.Text("radius"), &radius) &&
                           radius > kLargestBareRadius) {
      fields_.Refuse("radius", "must be small, or have \"zoom\" or \"radius\" before it");
    }
    return absl::OkStatus();
  }

  absl::Status UseScale() {
    for (const Label& label : Labels()) {
      if (label.quantity != Quantity::kScale) continue;
      const std::string_view name = label.name;
      RETURN_IF_ERROR(UseLabelled(name));
      if (!fields_.Has(name)) continue;
      const bool is_zoom = name == "zoom" || name == "magnification";
      location_.centre.radius = name == "radius" ? fields_.Radius(name)
                                : is_zoom        ? fields_.RadiusOfZoom(name)
                                                 : fields_.RadiusOfHeight(name);
      if (!label.taken_as.empty()) {
        location_.warnings.push_back(absl::StrCat("programs differ on the meaning of ", name,
                                                  ". It is taken as ", label.taken_as));
      }
      break;
    }
    return absl::OkStatus();
  }

  std::string text_;
  std::string unused_;  // The same, with spaces for what has been used.
  std::vector<Mention> mentions_;
  Fields fields_;
  Location location_ = {.typed = true};
};

}  // namespace

absl::StatusOr<Location> ReadTyped(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, PlainText(bytes));
  return Reading(WithoutSecrets(text)).Finish();
}

}  // namespace mandel::location
