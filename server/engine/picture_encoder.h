// Turns bands of pixels into the bytes of a file, in the plan's format.

#ifndef MANDEL_SERVER_ENGINE_PICTURE_ENCODER_H_
#define MANDEL_SERVER_ENGINE_PICTURE_ENCODER_H_

#include <cstdint>
#include <span>
#include <string>

#include "formats/png/encoder.h"
#include "server/plan/plan.h"

namespace mandel {

class PictureEncoder {
 public:
  using EncodedBand = PngBand;

  // The plan must outlive the encoder.
  explicit PictureEncoder(const Plan& plan) : plan_(plan) {}

  // The costly part. Any threads may call it, for bands in any order.
  EncodedBand Encode(std::span<const uint8_t> pixels, bool first) const;

  // The next bytes of the file. Call it for each band in order, from one thread at a time.
  std::string Append(EncodedBand band, bool last);

 private:
  const Plan& plan_;
  PngTail tail_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_PICTURE_ENCODER_H_
