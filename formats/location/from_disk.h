// Reads locations and palettes from the disk. It reads a bounded amount of any file, and an error
// names the file.

#ifndef MANDEL_FORMATS_LOCATION_FROM_DISK_H_
#define MANDEL_FORMATS_LOCATION_FROM_DISK_H_

#include <string>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

// `source` is a .kfr, a .f3.toml, a picture that Mandel made, or a link, which is not fetched.
absl::StatusOr<Location> LoadLocation(const std::string& source);

absl::StatusOr<std::string> LoadPaletteMap(const std::string& path);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_FROM_DISK_H_
