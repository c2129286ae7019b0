#include "formats/png/decoder.h"

#include <png.h>

#include "absl/strings/str_cat.h"

namespace mandel::png {

absl::StatusOr<std::vector<uint8_t>> DecodeRgb(std::string_view file, uint32_t width,
                                               uint32_t height) {
  png_image image = {.version = PNG_IMAGE_VERSION};
  const bool began = png_image_begin_read_from_memory(&image, file.data(), file.size()) != 0;
  if (began && (image.width != width || image.height != height)) {
    png_image_free(&image);
    return absl::DataLossError("a picture has the wrong size");
  }
  image.format = PNG_FORMAT_RGB;
  std::vector<uint8_t> rgb(size_t{3} * width * height);
  if (began && png_image_finish_read(&image, nullptr, rgb.data(), 0, nullptr) != 0) return rgb;
  return absl::DataLossError(absl::StrCat("a picture is damaged: ", image.message));
}

}  // namespace mandel::png
