#include "formats/decimal.h"

#include <mpfr.h>

#include <algorithm>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "program/plain_signs.h"

namespace mandel {
namespace {

// Text longer than this in bytes is too long in characters, whatever they are.
constexpr size_t kMaxBytes = 4 * kMaxDecimalLength;

std::string ToPlain(std::string_view text) {
  return std::string(absl::StripAsciiWhitespace(PlainSigns(text)));
}

// Returns true for a minus.
bool ConsumeSign(std::string_view& text) {
  return !absl::ConsumePrefix(&text, "+") && absl::ConsumePrefix(&text, "-");
}

std::string_view ConsumeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

absl::Status TooLong(std::string_view unit) {
  return absl::InvalidArgumentError(
      absl::StrCat("must have at most ", kMaxDecimalLength, " ", unit));
}

mpz_class Power(int base, int64_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), base, std::max<int64_t>(exponent, 0));
  return power;
}

// In lowest terms. Only twos and fives can cancel, and a greatest common divisor would take a
// second.
mpq_class TimesPowerOfTen(mpz_class digits, int64_t exponent) {
  if (digits == 0) return 0;
  const auto remove = [&digits](int prime) {
    return static_cast<int64_t>(
        mpz_remove(digits.get_mpz_t(), digits.get_mpz_t(), mpz_class(prime).get_mpz_t()));
  };
  const int64_t twos = exponent + remove(2);
  const int64_t fives = exponent + remove(5);
  return {digits * Power(2, twos) * Power(5, fives), Power(2, -twos) * Power(5, -fives)};
}

}  // namespace

absl::StatusOr<Decimal> ParseDecimal(std::string_view text) {
  if (text.size() > kMaxBytes) return TooLong("characters");
  Decimal decimal = {.text = ToPlain(text)};
  if (decimal.text.size() > kMaxDecimalLength) return TooLong("characters");

  std::string_view rest = decimal.text;
  const bool negative = ConsumeSign(rest);
  const std::string_view whole = ConsumeDigits(rest);
  const std::string_view fraction = absl::ConsumePrefix(&rest, ".") ? ConsumeDigits(rest) : "";
  bool negative_exponent = false;
  std::string_view exponent_digits = "0";
  if (absl::ConsumePrefix(&rest, "e") || absl::ConsumePrefix(&rest, "E")) {
    negative_exponent = ConsumeSign(rest);
    exponent_digits = ConsumeDigits(rest);
  }
  if (!rest.empty() || exponent_digits.empty() || (whole.empty() && fraction.empty())) {
    return absl::InvalidArgumentError(
        absl::StrCat("must be a decimal number such as -0.75 or 1e-30",
                     rest.starts_with(',') ? ", with a point and no comma" : ""));
  }
  int64_t exponent = 0;
  if (!absl::SimpleAtoi(exponent_digits, &exponent) || exponent > kMaxDecimalExponent) {
    return absl::InvalidArgumentError(absl::StrCat(
        "must have an exponent from -", kMaxDecimalExponent, " to ", kMaxDecimalExponent));
  }

  const int64_t scale = (negative_exponent ? -exponent : exponent) - std::ssize(fraction);
  decimal.value = TimesPowerOfTen(mpz_class(absl::StrCat(whole, fraction), 10), scale);
  if (decimal.value > kMaxDecimalMagnitude) {
    return absl::InvalidArgumentError("must have an absolute value of at most 1e6");
  }
  if (negative) decimal.value = -decimal.value;
  return decimal;
}

absl::StatusOr<mpz_class> ParseInteger(std::string_view text) {
  if (text.size() > kMaxBytes) return TooLong("digits");
  const std::string plain = ToPlain(text);
  std::string_view rest = plain;
  const bool negative = ConsumeSign(rest);
  const std::string_view digits = ConsumeDigits(rest);
  if (digits.empty() || !rest.empty()) {
    return absl::InvalidArgumentError("must be a whole number in decimal digits");
  }
  if (digits.size() > kMaxDecimalLength) return TooLong("digits");
  const mpz_class magnitude(std::string(digits), 10);
  return negative ? mpz_class(-magnitude) : magnitude;
}

std::string FormatDecimal(const mpq_class& value, int digits) {
  mpfr_t rounded;
  mpfr_init2(rounded, 4 * digits + 64);
  mpfr_set_q(rounded, value.get_mpq_t(), MPFR_RNDN);
  // The program never leaves the C locale, so the point is a point.
  std::string text(digits + 32, '\0');
  text.resize(mpfr_snprintf(text.data(), text.size(), "%.*Rg", digits, rounded));
  mpfr_clear(rounded);
  return text;
}

}  // namespace mandel
