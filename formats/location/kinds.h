// Tells which reader a file or a text needs.

#ifndef MANDEL_FORMATS_LOCATION_KINDS_H_
#define MANDEL_FORMATS_LOCATION_KINDS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

// The usual extension for what `name` ends in, or empty if that names no format.
std::string_view ExtensionOfName(std::string_view name);
// The same for a picture, by its first bytes.
std::string_view ExtensionOfPicture(std::string_view bytes);

// The one reader. It takes text, a link, or a file of any kind, whose `name` may be empty. Of a
// large picture it needs only the two ends.
absl::StatusOr<Location> ReadAnyKind(std::string_view bytes, std::string_view name = "");

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_KINDS_H_
