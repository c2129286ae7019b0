// Fraktaler 3's .f3.toml files.

#ifndef MANDEL_FORMATS_LOCATION_F3_TOML_H_
#define MANDEL_FORMATS_LOCATION_F3_TOML_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

absl::StatusOr<Location> ReadF3Toml(std::string_view bytes);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_F3_TOML_H_
