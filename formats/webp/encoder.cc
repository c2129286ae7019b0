#include "formats/webp/encoder.h"

#include <webp/encode.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "formats/webp/container.h"

namespace mandel::webp {
namespace {

static_assert(kMaxSide == WEBP_MAX_DIMENSION);

// On our pictures, the next higher methods take two to five times as long and more memory, and save
// a twentieth or so of the bytes.
WebPConfig ConfigFor(int quality) {
  constexpr int kLosslessEffort = 25;
  WebPConfig config = {};
  if (WebPConfigInit(&config) == 0) return {};  // WebPEncode then fails.
  config.lossless = quality == 0 ? 1 : 0;
  config.quality = static_cast<float>(quality == 0 ? kLosslessEffort : quality);
  config.method = quality == 0 ? 0 : 2;
  return config;
}

absl::Status Failure(WebPEncodingError error) {
  if (error == VP8_ENC_ERROR_PARTITION0_OVERFLOW || error == VP8_ENC_ERROR_PARTITION_OVERFLOW) {
    return absl::InvalidArgumentError(
        "the picture has more detail than a lossy WebP can hold: lower its size or its quality");
  }
  return absl::InternalError(absl::StrCat("libwebp stopped with error ", static_cast<int>(error)));
}

}  // namespace

// Measured on noise, which needs most: 27 bytes a pixel, and 6 if it is lossy.
int64_t EncodingBytes(int64_t pixels, int quality) {
  constexpr int64_t kTableBytes = 2 << 20;
  return kTableBytes + pixels * (quality == 0 ? 32 : 8);
}

absl::StatusOr<std::string> Encode(Image image, absl::FunctionRef<bool()> go_on) {
  const WebPConfig config = ConfigFor(image.quality);
  WebPMemoryWriter plain;
  WebPMemoryWriterInit(&plain);
  const absl::Cleanup free_plain = [&plain] { WebPMemoryWriterClear(&plain); };
  WebPPicture picture;
  if (WebPPictureInit(&picture) == 0) return Failure(VP8_ENC_ERROR_INVALID_CONFIGURATION);
  picture.use_argb = config.lossless;
  picture.width = image.width;
  picture.height = image.height;
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &plain;
  picture.user_data = &go_on;
  picture.progress_hook = [](int, const WebPPicture* self) {
    return (*static_cast<absl::FunctionRef<bool()>*>(self->user_data))() ? 1 : 0;
  };
  const bool imported = WebPPictureImportRGB(&picture, image.rgb.get(), 3 * image.width) != 0;
  image.rgb.reset();
  const bool encoded = imported && WebPEncode(&config, &picture) != 0;
  WebPPictureFree(&picture);
  if (!encoded) return Failure(picture.error_code);
  return WithRecord({reinterpret_cast<const char*>(plain.mem), plain.size}, image.width,
                    image.height, image.record);
}

}  // namespace mandel::webp
