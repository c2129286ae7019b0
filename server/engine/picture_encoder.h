// Turns bands of pixels into the bytes of a file, in the plan's format. A WebP cannot be made in
// parts, so its bands are only gathered, and the last to arrive sets off the compression.

#ifndef MANDEL_SERVER_ENGINE_PICTURE_ENCODER_H_
#define MANDEL_SERVER_ENGINE_PICTURE_ENCODER_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "formats/png/encoder.h"
#include "server/engine/sliced_call.h"
#include "server/plan/plan.h"

namespace mandel {

class PictureEncoder {
 public:
  using EncodedBand = PngBand;
  using Result = std::optional<absl::StatusOr<EncodedBand>>;

  // The memory that it needs beyond that of the bands.
  static int64_t MemoryFor(const Plan& plan);

  // The plan must outlive the encoder.
  explicit PictureEncoder(const Plan& plan);

  // The costly part, for the band that begins at row `top`. Any threads may call it, for bands in
  // any order. It returns nothing if it needs another slice: call it again with the same band.
  Result Encode(std::span<const uint8_t> pixels, int top);

  // The next bytes of the file. Call it for each band in order, from one thread at a time.
  std::string Append(EncodedBand band, bool last);

 private:
  EncodedBand EncodePng(std::span<const uint8_t> pixels, bool first) const;
  Result EncodeWebp(std::span<const uint8_t> pixels, int top);

  const Plan& plan_;
  PngTail tail_;
  // Of a WebP. Each band fills its own rows, and the last to do so compresses them.
  std::unique_ptr<uint8_t[]> gathered_;
  std::atomic<size_t> bytes_missing_ = plan_.row_bytes() * plan_.rect().height;
  std::optional<SlicedCall> compression_;
  std::string file_;  // Append keeps it for the last piece.
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_PICTURE_ENCODER_H_
