#include "tests/fuzz/reading.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "formats/decimal.h"
#include "program/text.h"

namespace mandel::fuzz {
namespace {

// The longest rule, and 64 characters of a value, each of which may be escaped as two bytes.
constexpr size_t kMaxMessageLength = 192 + 64 * 8;

bool IsShortLine(std::string_view message) {
  return !message.empty() && message.size() <= kMaxMessageLength &&
         text::Printable(message) == message;
}

}  // namespace

std::string Describe(const Reading& reading) {
  if (!reading.ok()) return reading.status().ToString();
  const auto& [re, im, radius] = reading->centre;
  const auto text = [](const auto& message) { return message ? message->ShortDebugString() : ""; };
  const cli::Size size = reading->size.value_or(cli::Size());
  return absl::StrJoin(
      std::tuple(re, im, radius, text(reading->bounds), text(reading->tile), text(reading->region),
                 size.width, size.height, reading->flip, reading->palette,
                 absl::StrJoin(reading->options, "&", absl::PairFormatter("="))),
      " ");
}

absl::StatusOr<Verdict> CheckComplaint(const absl::Status& error) {
  REQUIRE(absl::IsInvalidArgument(error) || absl::IsDataLoss(error));
  REQUIRE(IsShortLine(error.message()));
  return Verdict::kRefused;
}

absl::StatusOr<Verdict> CheckReading(const Reading& reading) {
  if (!reading.ok()) return CheckComplaint(reading.status());
  const location::Centre& centre = reading->centre;
  REQUIRE(std::ranges::all_of(reading->warnings, IsShortLine));
  if (centre.re.empty() && !reading->palette.empty()) return Verdict::kAccepted;
  REQUIRE(ParseDecimal(centre.re).ok() && ParseDecimal(centre.im).ok());
  const absl::StatusOr<Decimal> radius = ParseDecimal(centre.radius);
  REQUIRE(centre.radius.empty() || (radius.ok() && radius->value > 0));
  return Verdict::kAccepted;
}

}  // namespace mandel::fuzz
