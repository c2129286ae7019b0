// Fractint's .map files: a colour a line, as red, green and blue from 0 to 255, then any comment.

#ifndef MANDEL_FORMATS_LOCATION_PALETTE_MAP_H_
#define MANDEL_FORMATS_LOCATION_PALETTE_MAP_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace mandel::location {

// Returns the colours as the option `palette` takes them: "001f3f,ffffff,ff851b".
absl::StatusOr<std::string> ReadPaletteMap(std::string_view bytes);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_PALETTE_MAP_H_
