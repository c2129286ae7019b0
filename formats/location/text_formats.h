// The formats of text that Mandel reads.

#ifndef MANDEL_FORMATS_LOCATION_TEXT_FORMATS_H_
#define MANDEL_FORMATS_LOCATION_TEXT_FORMATS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

// Kalles Fraktaler's .kfr files: lines of "Name: value".
absl::StatusOr<Location> ReadKfr(std::string_view bytes);
// Of a frame without `flip`. Of the options, it holds `formula`, `power`, `transform` and `rotate`.
absl::StatusOr<std::string> WriteKfr(const Centre& centre, uint64_t iterations,
                                     const v1::Options& options = {});

// Fraktaler 3's .f3.toml files, and rust-fractal's .toml.
absl::StatusOr<Location> ReadToml(std::string_view bytes);
// DeepDrill's .ini files.
absl::StatusOr<Location> ReadDeepDrill(std::string_view bytes);
// XaoS's .xpf files.
absl::StatusOr<Location> ReadXaos(std::string_view bytes);
// The first entry of a .par file of Fractint, or some settings such as "center-mag=-0.75/0.1/1000".
absl::StatusOr<Location> ReadFractint(std::string_view bytes);

// The first link in a text, or a link's end: #re=-0.75&im=0&radius=1.5. No message shows a token.
absl::StatusOr<Location> ReadLink(std::string_view bytes);
// Coordinates among any words: "Re = -0.75, Im = 0.1" or "-0.75 + 0.1i, zoom 1e5".
absl::StatusOr<Location> ReadTyped(std::string_view bytes);

// These give only a palette: Fractint's .map, GIMP's .gpl, Kalles Fraktaler's .kfp or the colours
// of its .kfr, and "#f00 #00f".
absl::StatusOr<Location> ReadPaletteMap(std::string_view bytes);
absl::StatusOr<Location> ReadGimpPalette(std::string_view bytes);
absl::StatusOr<Location> ReadKfp(std::string_view bytes);
absl::StatusOr<Location> ReadHexColours(std::string_view bytes);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_TEXT_FORMATS_H_
