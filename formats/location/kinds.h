// Tells which reader a file or a text needs.

#ifndef MANDEL_FORMATS_LOCATION_KINDS_H_
#define MANDEL_FORMATS_LOCATION_KINDS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

struct Kind {
  std::string_view extension;
  absl::StatusOr<Location> (*read)(std::string_view bytes);
  std::string_view signature;  // Only pictures have one.
};

// Each is null if there is no such kind.
const Kind* KindOfPicture(std::string_view bytes);
const Kind* KindOfName(std::string_view path);

absl::Status UnknownKindError();

bool LooksLikeLink(std::string_view text);

// Reads what has no name: a file of any kind, the start of a picture, a link or a record.
absl::StatusOr<Location> ReadAnyKind(std::string_view bytes);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_KINDS_H_
