#include "formats/location/fields.h"

#include <mpfr.h>

#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "formats/decimal.h"
#include "formats/schema.h"
#include "program/text.h"
#include "program/values.h"

namespace mandel::location {
namespace {

// Far more than any picture shows.
constexpr int kRadiusDigits = 24;

}  // namespace

void Fields::Add(std::string_view name, std::string_view value) {
  value = absl::StripAsciiWhitespace(value);
  const auto entry =
      values_.try_emplace(absl::AsciiStrToLower(name), Value{std::string(value)}).first;
  if (entry->second.text != value) entry->second.ambiguous = true;
}

absl::Status Fields::AddSetting(std::string_view setting) {
  const size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    return absl::InvalidArgumentError(
        absl::StrCat("it has ", text::Quote(setting), " where name=value belongs"));
  }
  Add(setting.substr(0, equals), setting.substr(equals + 1));
  return absl::OkStatus();
}

void Fields::AddDefaults(
    std::initializer_list<std::pair<std::string_view, std::string_view>> defaults) {
  for (const auto& [name, value] : defaults) {
    if (!Has(name)) Add(name, value);
  }
}

void Fields::Split(std::string_view name, std::string_view separators,
                   std::initializer_list<std::string_view> parts) {
  const std::vector<std::string> values =
      absl::StrSplit(Text(name), absl::ByAnyChar(separators), absl::SkipEmpty());
  if (values.size() > parts.size()) {
    return Refuse(name, absl::StrCat("must have at most ", parts.size(), " parts"));
  }
  for (size_t i = 0; i < values.size(); ++i) {
    Add(absl::StrCat(name, " ", parts.begin()[i]), values[i]);
  }
}

bool Fields::Has(std::string_view name) const {
  return values_.contains(absl::AsciiStrToLower(name));
}

std::string Fields::Text(std::string_view name) {
  const auto entry = values_.find(absl::AsciiStrToLower(name));
  if (entry == values_.end()) {
    status_.Update(absl::InvalidArgumentError(
        absl::StrCat("it has no ", name, ", so it is cut short or of another kind")));
    return "";
  }
  if (entry->second.ambiguous) {
    status_.Update(
        absl::InvalidArgumentError(absl::StrCat("it gives ", name, " two different values")));
  }
  entry->second.read = true;
  return entry->second.text;
}

std::vector<std::string> Fields::Unread() const {
  std::vector<std::string> names;
  for (const auto& [name, value] : values_) {
    if (!value.read) names.push_back(name);
  }
  return names;
}

void Fields::WarnOfUnread(Location& location) const {
  const std::string names = absl::StrJoin(Unread(), ", ");
  if (!names.empty()) location.warnings.push_back("these keys are not used: " + text::Quote(names));
}

std::string Fields::Coordinate(std::string_view name) {
  absl::StatusOr<Decimal> decimal = ParseDecimal(Text(name));
  if (decimal.ok()) return std::move(decimal->text);
  Refuse(name, decimal.status().message());
  return "0";
}

std::string Fields::Radius(std::string_view name) {
  std::string radius = Coordinate(name);
  if (ParseDecimal(radius)->value <= 0) Refuse(name, "must be greater than 0");
  return radius;
}

std::string Fields::RadiusOfHeight(std::string_view name) {
  std::string radius = FormatDecimal(ParseDecimal(Radius(name))->value / 2, kRadiusDigits);
  if (!ParseDecimal(radius).ok()) Refuse(name, "must be at least 2e-400000");
  return radius;
}

std::string Fields::RadiusOfZoom(std::string_view name, int whole) {
  absl::StatusOr<std::string> radius = Quotient(whole, Text(name), kRadiusDigits);
  if (radius.ok() && ParseDecimal(*radius).ok()) return *std::move(radius);
  Refuse(name, "must be a decimal number from 2e-6 to 1e400000, with a point and no comma");
  return "1";
}

uint32_t Fields::Whole(std::string_view name) {
  const absl::StatusOr<uint32_t> number = cli::ParseWhole(Text(name));
  if (!number.ok()) Refuse(name, number.status().message());
  return number.value_or(0);
}

double Fields::Number(std::string_view name, double otherwise) {
  if (!Has(name)) return otherwise;
  const std::string text = Text(name);
  if (absl::EqualsIgnoreCase(text, "true")) return 1;
  if (absl::EqualsIgnoreCase(text, "false")) return 0;
  const absl::StatusOr<double> number = cli::ParseNumber(text);
  if (!number.ok()) Refuse(name, number.status().message());
  return number.value_or(otherwise);
}

std::map<std::string, std::string> Fields::Options(std::string_view prefix) {
  std::map<std::string, std::string> options;
  for (const schema::Field* option : schema::OptionFields()) {
    const std::string name = absl::StrCat(prefix, option->name());
    if (Has(name)) options.emplace(option->name(), Text(name));
  }
  return options;
}

void Fields::Refuse(std::string_view name, std::string_view rule) {
  const std::string value = text::Quote(Text(name));
  status_.Update(absl::InvalidArgumentError(absl::StrCat(name, " ", rule, ", not ", value)));
}

absl::StatusOr<Location> Fields::Finish(Location location) const {
  if (!status_.ok()) return status_;
  return location;
}

absl::StatusOr<std::string> Quotient(int dividend, std::string_view number, int digits) {
  const std::string plain = cli::Normalize(number);
  MPFR_DECL_INIT(value, 256);
  // MPFR alone would take "nan", "inf" and "1@3".
  if (plain.size() > kMaxDecimalLength ||
      plain.find_first_not_of("0123456789+-.e") != std::string::npos ||
      mpfr_set_str(value, plain.c_str(), 10, MPFR_RNDN) != 0 || !mpfr_regular_p(value) ||
      mpfr_sgn(value) < 0 || std::abs(mpfr_get_exp(value)) > 4 * kMaxDecimalExponent) {
    return absl::InvalidArgumentError("must be a decimal number greater than 0");
  }
  mpq_class exact;
  mpfr_get_q(exact.get_mpq_t(), value);
  return FormatDecimal(dividend / exact, digits);
}

}  // namespace mandel::location
