// Finds the numbers in free text, and the label that each has.

#ifndef MANDEL_FORMATS_LOCATION_MENTIONS_H_
#define MANDEL_FORMATS_LOCATION_MENTIONS_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "formats/location/pattern.h"
#include "formats/location/typed_number.h"

namespace mandel::location {

struct Label {
  std::string_view name;
  const RE2& words;
  Quantity quantity = Quantity::kScale;
  // For a scale whose meaning differs from one program to the next.
  std::string_view taken_as;
};

// Of the scales, the first that is given counts.
const std::vector<Label>& Labels();

struct Mention {
  const Label* label = nullptr;
  absl::StatusOr<TypedNumber> number;
  std::string_view typed;   // The number alone.
  std::string_view phrase;  // With the words that lead to it.
  bool in_row = false;      // Whether it directly follows another, both with no label.
};

// Takes the result of TidyNumbers, into which the mentions point.
absl::StatusOr<std::vector<Mention>> FindNumbers(std::string_view text);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_MENTIONS_H_
