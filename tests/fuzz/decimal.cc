// Coordinates and tile indices, against MPFR's and the C library's readers. An input is one number.

#include "formats/decimal.h"

#include <mpfr.h>

#include <cmath>
#include <cstdlib>
#include <optional>

#include "absl/strings/str_replace.h"
#include "kernels/exact/rational.h"
#include "program/status_macros.h"
#include "program/values.h"
#include "tests/fuzz/refusal.h"
#include "tests/fuzz/subject.h"

namespace mandel::fuzz {
namespace {

constexpr std::string_view kRule[] = {"must "};
constexpr int kComparedBits = 512;

// The C library's value of a plain decimal number, with nothing around it.
std::optional<double> ReadWithLibc(const std::string& text) {
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string::npos) return {};
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return *end == '\0' ? std::optional(value) : std::nullopt;
}

bool AgreesWithMpfr(const Decimal& decimal) {
  MPFR_DECL_INIT(theirs, kComparedBits);
  MPFR_DECL_INIT(ours, kComparedBits);
  mpfr_set_q(ours, decimal.value.get_mpq_t(), MPFR_RNDN);
  return mpfr_set_str(theirs, decimal.text.c_str(), 10, MPFR_RNDN) == 0 &&
         mpfr_equal_p(ours, theirs) != 0;
}

absl::Status CheckConversions(const mpq_class& value) {
  const mpq_class size = abs(value);
  const int64_t log2 = FloorLog2(size);
  const mpq_class mantissa = ScaleByPowerOfTwo(size, -log2);
  REQUIRE(mantissa >= 1 && mantissa < 2);
  // Leading zeros can make a number too small to be written without them.
  if (log2 < -3 * kMaxDecimalExponent) return absl::OkStatus();
  const absl::StatusOr<Decimal> rounded = ParseDecimal(FormatDecimal(value, 10));
  REQUIRE(rounded.ok() && abs(rounded->value - value) <= size / 1'999'999'999);
  return absl::OkStatus();
}

absl::Status CheckAccepted(std::string_view input, const Decimal& decimal) {
  REQUIRE(decimal.text.size() <= kMaxDecimalLength);
  REQUIRE(abs(decimal.value) <= kMaxDecimalMagnitude);
  REQUIRE(AgreesWithMpfr(decimal));

  const std::optional<double> nearest = ReadWithLibc(decimal.text);
  REQUIRE(nearest.has_value());
  if (std::isnormal(*nearest)) {
    REQUIRE(RoundToDouble(decimal.value) == *nearest);
    // Options such as `period` take the same forms as coordinates.
    REQUIRE(cli::ParseNumber(input).value_or(0) == *nearest);
  }

  const std::string typeset = absl::StrReplaceAll(decimal.text, {{"-", "\u2212"}});
  const absl::StatusOr<Decimal> pasted = ParseDecimal("\u00A0" + typeset + " \r\n");
  REQUIRE(pasted.ok() && pasted->value == decimal.value && pasted->text == decimal.text);
  return decimal.value == 0 ? absl::OkStatus() : CheckConversions(decimal.value);
}

absl::Status CheckInteger(std::string_view input, const absl::StatusOr<Decimal>& decimal) {
  const absl::StatusOr<mpz_class> integer = ParseInteger(input);
  if (decimal.ok()) {
    REQUIRE(integer.ok() == (decimal->text.find_first_of(".eE") == std::string::npos));
    REQUIRE(!integer.ok() || *integer == decimal->value);
  }
  if (!integer.ok()) return CheckRefusal(integer.status(), kRule).status();
  REQUIRE(ParseInteger(integer->get_str()) == integer);
  return absl::OkStatus();
}

absl::StatusOr<Verdict> Check(std::string_view input) {
  const absl::StatusOr<Decimal> decimal = ParseDecimal(input);
  RETURN_IF_ERROR(CheckInteger(input, decimal));
  if (decimal.ok()) {
    RETURN_IF_ERROR(CheckAccepted(input, *decimal));
    return Verdict::kAccepted;
  }
  // A well-formed number is refused only for a limit that it passes.
  if (const std::optional<double> value = ReadWithLibc(std::string(input))) {
    const size_t mark = input.find_first_of("eE");
    const double exponent =
        mark == std::string::npos ? 0 : *ReadWithLibc(std::string(input.substr(mark + 1)));
    REQUIRE(input.size() > kMaxDecimalLength || std::abs(exponent) > kMaxDecimalExponent ||
            std::abs(*value) >= kMaxDecimalMagnitude);
  }
  return CheckRefusal(decimal.status(), kRule);
}

}  // namespace

Subject MakeSubject() {
  return {.check = Check,
          .seeds = {"-0.75", "+.5", "1E-30", " 1.50e+00\n", "\u22122.", "1000000", "0012",
                    "-1.7490930547842352109876543210987654321e-300"},
          .words = {"-", "+", ".", ",", "e", "E+", "e-", "000000000", "999999999", " ", "\t",
                    "\u2212", "\u00A0", "\u2009", "\u202F", "e30000"}};
}

}  // namespace mandel::fuzz
