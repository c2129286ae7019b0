#include "program/values.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "program/plain_signs.h"

namespace mandel::cli {

std::string Normalize(std::string_view text) {
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(PlainSigns(text)));
}

absl::StatusOr<double> ParseNumber(std::string_view text) {
  const std::string plain = Normalize(text);
  // SimpleAtod alone would take "nan", "inf" and hex.
  const bool decimal = plain.find_first_not_of("0123456789+-.e") == std::string::npos;
  double value = 0;
  if (!decimal || !absl::SimpleAtod(plain, &value) || !std::isfinite(value)) {
    return absl::InvalidArgumentError("must be a finite decimal number such as 0.75 or 1e-3");
  }
  return value;
}

absl::StatusOr<uint32_t> ParseWhole(std::string_view text) { return ParseWholeBelow(32, text); }

absl::StatusOr<uint64_t> ParseWholeBelow(int bits, std::string_view text) {
  const absl::StatusOr<double> value = ParseNumber(text);
  if (!value.ok() || *value != std::floor(*value)) {
    return absl::InvalidArgumentError("must be a whole decimal number");
  }
  if (*value < 0 || *value >= std::ldexp(1.0, bits)) {
    return absl::InvalidArgumentError(
        absl::StrCat("must be a whole number, not negative and below 2^", bits));
  }
  return static_cast<uint64_t>(*value);
}

Parser<double> NumberIn(double least, double most) {
  return [least, most](std::string_view text) -> absl::StatusOr<double> {
    const double value = ParseNumber(text).value_or(NAN);
    if (value >= least && value <= most) return value;
    return absl::InvalidArgumentError(
        absl::StrFormat("must be a number from %.9g to %.9g", least, most));
  };
}

Parser<int64_t> WholeIn(int64_t least, int64_t most) {
  return [least, most](std::string_view text) -> absl::StatusOr<int64_t> {
    const double value = ParseNumber(text).value_or(NAN);
    if (value == std::floor(value) && value >= least && value <= most)
      return static_cast<int64_t>(value);
    return absl::InvalidArgumentError(
        absl::StrCat("must be a whole number from ", least, " to ", most));
  };
}

absl::StatusOr<Size> ParseSize(std::string_view text) {
  const std::string plain = Normalize(text);
  const absl::StatusOr<std::vector<uint32_t>> sides = ParseList(plain, 'x', ParseWhole);
  // "0x100" is more likely hex than a picture with no width.
  if (!sides.ok() || sides->size() > 2 || plain.starts_with("0x")) {
    return absl::InvalidArgumentError("must be WIDTHxHEIGHT in pixels, such as 1920x1080");
  }
  return Size{sides->front(), sides->back()};
}

absl::StatusOr<absl::Duration> ParseDuration(std::string_view text) {
  // Abseil takes no space beside a unit, and only "m" for minutes.
  const std::string units = absl::StrReplaceAll(Normalize(text), {{"min", "m"}});
  const std::string plain =
      absl::StrReplaceAll(absl::StrReplaceAll(units, {{" h", "h"}, {" m", "m"}, {" s", "s"}}),
                          {{"h ", "h"}, {"m ", "m"}});
  absl::Duration duration;
  if (const absl::StatusOr<double> seconds = ParseNumber(plain); seconds.ok()) {
    duration = absl::Seconds(*seconds);
  } else if (!absl::ParseDuration(plain, &duration)) {
    duration = absl::InfiniteDuration();
  }
  if (duration < absl::ZeroDuration() || duration == absl::InfiniteDuration()) {
    return absl::InvalidArgumentError("must be a duration such as 500ms, 10s or 2m");
  }
  return duration;
}

absl::StatusOr<absl::Duration> ParsePositiveDuration(std::string_view text) {
  absl::StatusOr<absl::Duration> duration = ParseDuration(text);
  if (duration.ok() && *duration == absl::ZeroDuration()) {
    return absl::InvalidArgumentError("must be longer than 0");
  }
  return duration;
}

}  // namespace mandel::cli
