// The viewer's links, such as http://127.0.0.1:8080/#re=-0.75&im=0&radius=1.5&iterations=1000.

#ifndef MANDEL_FORMATS_LOCATION_LINK_H_
#define MANDEL_FORMATS_LOCATION_LINK_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

// Takes a whole link or its fragment. Only the fragment is read, so no error shows a token.
absl::StatusOr<Location> ReadLink(std::string_view link);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_LINK_H_
