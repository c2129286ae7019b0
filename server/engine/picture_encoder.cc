#include "server/engine/picture_encoder.h"

#include <utility>

namespace mandel {

PictureEncoder::EncodedBand PictureEncoder::Encode(std::span<const uint8_t> pixels,
                                                   bool first) const {
  if (!plan_.palette) {
    return {.bytes = std::string(reinterpret_cast<const char*>(pixels.data()), pixels.size())};
  }
  std::string head;
  if (first) {
    PngImage image = {
        .width = plan_.rect().width, .height = plan_.rect().height, .record = plan_.record};
    if (plan_.options.format() == v1::FORMAT_PNG8)
      image.palette = plan_.palette->tables().indexed_colours;
    if (plan_.whole.paint.fine()) image.bit_depth = 16;
    head = PngHead(image);
  }
  return EncodePngBand(pixels, plan_.row_bytes(), std::move(head));
}

std::string PictureEncoder::Append(EncodedBand band, bool last) {
  if (plan_.palette) {
    tail_.Add(band);
    if (last) band.bytes += tail_.Bytes();
  }
  return std::move(band.bytes);
}

}  // namespace mandel
