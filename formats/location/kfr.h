// Kalles Fraktaler's .kfr files: lines of "Name: value".

#ifndef MANDEL_FORMATS_LOCATION_KFR_H_
#define MANDEL_FORMATS_LOCATION_KFR_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

absl::StatusOr<Location> ReadKfr(std::string_view bytes);

// A file that shows the view with the imaginary axis up.
absl::StatusOr<std::string> WriteKfr(const Centre& centre, uint32_t iterations);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_KFR_H_
