#include "server/engine/picture_encoder.h"

#include <algorithm>
#include <utility>

#include "formats/webp/encoder.h"

namespace mandel {
namespace {

bool IsWebp(const Plan& plan) { return plan.options.format() == v1::FORMAT_WEBP; }

}  // namespace

int64_t PictureEncoder::MemoryFor(const Plan& plan) {
  if (!IsWebp(plan)) return 0;
  return webp::EncodingBytes(plan.rect().area(), static_cast<int>(plan.options.quality()));
}

PictureEncoder::PictureEncoder(const Plan& plan) : plan_(plan) {
  if (IsWebp(plan)) gathered_ = std::make_unique_for_overwrite<uint8_t[]>(bytes_missing_);
}

PictureEncoder::Result PictureEncoder::Encode(std::span<const uint8_t> pixels, int top) {
  if (IsWebp(plan_)) return EncodeWebp(pixels, top);
  if (plan_.palette) return EncodePng(pixels, top == 0);
  return EncodedBand{std::string(reinterpret_cast<const char*>(pixels.data()), pixels.size())};
}

PictureEncoder::EncodedBand PictureEncoder::EncodePng(std::span<const uint8_t> pixels,
                                                      bool first) const {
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

PictureEncoder::Result PictureEncoder::EncodeWebp(std::span<const uint8_t> pixels, int top) {
  if (!compression_) {
    std::ranges::copy(pixels, gathered_.get() + top * plan_.row_bytes());
    if (bytes_missing_.fetch_sub(pixels.size()) > pixels.size()) return EncodedBand();
    webp::Image image = {plan_.rect().width, plan_.rect().height,
                         static_cast<int>(plan_.options.quality()), plan_.record,
                         std::move(gathered_)};
    compression_.emplace([image = std::move(image)](absl::FunctionRef<bool()> checkpoint) mutable {
      return webp::Encode(std::move(image), checkpoint);
    });
  }
  std::optional<SlicedCall::Result> file = compression_->Advance();
  if (!file) return std::nullopt;
  if (!file->ok()) return file->status();
  return EncodedBand{**std::move(file)};
}

std::string PictureEncoder::Append(EncodedBand band, bool last) {
  if (IsWebp(plan_)) {
    if (!band.bytes.empty()) file_ = std::move(band.bytes);
    return last ? std::move(file_) : "";
  }
  if (plan_.palette) {
    tail_.Add(band);
    if (last) band.bytes += tail_.Bytes();
  }
  return std::move(band.bytes);
}

}  // namespace mandel
