// Writes a PNG in parts, so that its bands can be compressed side by side and sent as they finish:
//
//   PngHead(image) + EncodePngBand(...).bytes for each band, top to bottom + PngTail::Bytes()
//
// libpng writes the head and the bands' chunks, and ISA-L deflates. All functions are thread-safe.

#ifndef MANDEL_FORMATS_PNG_ENCODER_H_
#define MANDEL_FORMATS_PNG_ENCODER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "formats/png/tail.h"

namespace mandel {

struct PngImage {
  int width = 0;
  int height = 0;
  // Up to 256 colours, red in the low byte, for one byte a pixel. Empty for RGB.
  std::span<const uint32_t> palette;
  // ASCII for the tEXt chunk named "mandel".
  std::string_view record;
  int bit_depth = 8;  // Or 16, for RGB.
};

std::string PngHead(const PngImage& image);

// Compresses whole rows, packed tightly. It needs nothing from other bands. The band's bytes
// begin with `prefix`, which saves a copy for the band that follows the head.
PngBand EncodePngBand(std::span<const uint8_t> rows, size_t row_bytes, std::string prefix = "");

// A whole file of RGB at once.
std::string EncodePng(const PngImage& image, std::span<const uint8_t> pixels);

}  // namespace mandel

#endif  // MANDEL_FORMATS_PNG_ENCODER_H_
