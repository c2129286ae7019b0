// Decimal numbers, read exactly and in no locale.

#ifndef MANDEL_FORMATS_DECIMAL_H_
#define MANDEL_FORMATS_DECIMAL_H_

#include <gmpxx.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace mandel {

inline constexpr size_t kMaxDecimalLength = 400'000;
inline constexpr int kMaxDecimalExponent = 400'000;
inline constexpr int kMaxDecimalMagnitude = 1'000'000;

struct Decimal {
  mpq_class value;
  std::string text;  // As written, in plain ASCII and without the spaces around it.
};

// Reads "-0.75", "+.5" or "1E-30", with any spaces around it and either kind of minus sign. The
// message of an error completes the sentence "The number ...".
absl::StatusOr<Decimal> ParseDecimal(std::string_view text);

// Reads a whole number of up to kMaxDecimalLength digits in the same way.
absl::StatusOr<mpz_class> ParseInteger(std::string_view text);

// A positive or negative value to `digits` significant digits, as ParseDecimal reads it.
std::string FormatDecimal(const mpq_class& value, int digits);

}  // namespace mandel

#endif  // MANDEL_FORMATS_DECIMAL_H_
