// Writes a WebP, through libwebp. Unlike a PNG, it needs all its pixels at once. Thread-safe.

#ifndef MANDEL_FORMATS_WEBP_ENCODER_H_
#define MANDEL_FORMATS_WEBP_ENCODER_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace mandel::webp {

struct Image {
  int width = 0;
  int height = 0;
  int quality = 0;  // From 1 to 100, or 0 to keep every pixel as it is.
  std::string record;
  std::unique_ptr<uint8_t[]> rgb;  // Whole rows, packed tightly.
};

// The most that Encode holds, with the image and the result.
int64_t EncodingBytes(int64_t pixels, int quality);

// It calls `go_on` some dozens of times, and gives up if that returns false.
absl::StatusOr<std::string> Encode(Image image, absl::FunctionRef<bool()> go_on);

}  // namespace mandel::webp

#endif  // MANDEL_FORMATS_WEBP_ENCODER_H_
