// Reads locations and palettes from the disk. It reads a bounded amount of any file, and an error
// names the file.

#ifndef MANDEL_FORMATS_LOCATION_FROM_DISK_H_
#define MANDEL_FORMATS_LOCATION_FROM_DISK_H_

#include <string>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

// `source` names a file. If there is none, it may be a link, which is not fetched, or coordinates.
// The result has a centre, but perhaps no radius.
absl::StatusOr<Location> LoadLocation(const std::string& source);

// The result has a palette.
absl::StatusOr<Location> LoadPalette(const std::string& path);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_FROM_DISK_H_
