// The first step in reading any text file.

#ifndef MANDEL_FORMATS_LOCATION_PLAIN_TEXT_H_
#define MANDEL_FORMATS_LOCATION_PLAIN_TEXT_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace mandel::location {

inline constexpr size_t kMaxTextBytes = 1 << 20;

// Refuses more than kMaxTextBytes.
absl::Status CheckSize(std::string_view bytes);

// Returns the text with no byte-order mark, and with "\n" for every line end. Refuses bytes that
// are blank, binary or more than kMaxTextBytes.
absl::StatusOr<std::string> PlainText(std::string_view bytes);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_PLAIN_TEXT_H_
