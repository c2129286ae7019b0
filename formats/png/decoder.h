// Reads a PNG's pixels. Thread-safe.

#ifndef MANDEL_FORMATS_PNG_DECODER_H_
#define MANDEL_FORMATS_PNG_DECODER_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace mandel::png {

// As 8-bit RGB, packed tightly. A file that is damaged or has another size gives DATA_LOSS.
absl::StatusOr<std::vector<uint8_t>> DecodeRgb(std::string_view file, uint32_t width,
                                               uint32_t height);

}  // namespace mandel::png

#endif  // MANDEL_FORMATS_PNG_DECODER_H_
