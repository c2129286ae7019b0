// Numbers as people write them: "−0.743 643 887", "2.5 × 10¹⁰", "2^40", "50,000", "2.5 million",
// "0.1i", or digits that run over several lines. A number is read whole, or refused.

#ifndef MANDEL_FORMATS_LOCATION_TYPED_NUMBER_H_
#define MANDEL_FORMATS_LOCATION_TYPED_NUMBER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace mandel::location {

// What a number stands for, which settles what its commas and spaces can mean.
enum class Quantity : uint8_t {
  kListed,  // One of several in a row, so a space or a comma may begin the next.
  kCoordinate,
  kScale,
  kCount,
};

struct TypedNumber {
  std::string text;  // Such as "-2.5e10".
  bool imaginary = false;
};

// In lower case, with ASCII for mathematical signs and an "e" for each power of ten. The other
// functions expect this.
std::string TidyNumbers(std::string_view text);

bool BeginsWithNumber(std::string_view text);

// Removes the number from the front of `text`, and something even if it fails. An error's message
// completes the sentence "The number ...".
absl::StatusOr<TypedNumber> TakeNumber(std::string_view& text, Quantity quantity);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_TYPED_NUMBER_H_
