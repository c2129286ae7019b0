// The first and the last step in reading any text.

#ifndef MANDEL_FORMATS_LOCATION_PLAIN_TEXT_H_
#define MANDEL_FORMATS_LOCATION_PLAIN_TEXT_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

inline constexpr size_t kMaxTextBytes = 1 << 20;

// Refuses more than kMaxTextBytes.
absl::Status CheckSize(std::string_view bytes);

// Returns the text with no byte-order mark, and with "\n" for every line end. It may be UTF-16.
// Refuses bytes that are blank, binary or more than kMaxTextBytes.
absl::StatusOr<std::string> PlainText(std::string_view bytes);

// Less its links and tokens, so that a message may quote it.
std::string WithoutSecrets(std::string text);

// Adds a warning that quotes `text`, unless that is only spaces and punctuation.
void WarnOfUnused(std::string_view text, Location& location);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_PLAIN_TEXT_H_
