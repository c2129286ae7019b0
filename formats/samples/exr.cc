#include "formats/samples/exr.h"

#include <openexr.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace mandel {
namespace {

constexpr char kRecordAttribute[] = "mandel";
// It keeps N above 0, which stands for a pixel with no data.
constexpr int kBias = 1024;
// A smooth count is at most so far above its count.
constexpr int kMostAboveCount = 128;

struct ExrPixel {
  uint64_t n = UINT64_MAX;
  float fraction = 0;
  float distance[2] = {};
};

ExrPixel ExrPixelOf(const char* sample, const ExrImage& image) {
  const auto take = [&sample](auto& value) {
    std::memcpy(&value, std::exchange(sample, sample + sizeof(value)), sizeof(value));
  };
  ExrPixel pixel;
  if (uint64_t count = 0; image.channels.count) {
    take(count);
    if (count < image.limit) pixel.n = count + kBias;
  }
  double smooth = NAN;
  if (image.channels.smooth) take(smooth);
  if (!std::isnan(smooth)) {
    pixel.n = static_cast<uint64_t>(smooth) + kBias;
    pixel.fraction = std::min(static_cast<float>(smooth - std::floor(smooth)), 1 - 0x1p-24F);
  }
  if (image.channels.distance) take(pixel.distance);
  if (std::isnan(pixel.distance[0])) pixel.distance[0] = pixel.distance[1] = 0;
  return pixel;
}

// Where each lies in an ExrPixel.
std::map<std::string, size_t> ExrChannelsOf(const ExrImage& image) {
  std::map<std::string, size_t> channels;
  if (image.channels.count || image.channels.smooth) {
    const bool wide = image.limit + kBias + kMostAboveCount >= UINT32_MAX;
    channels[wide ? "N0" : "N"] = offsetof(ExrPixel, n);
    if (wide) channels["N1"] = offsetof(ExrPixel, n) + 4;
  }
  if (image.channels.smooth) channels["NF"] = offsetof(ExrPixel, fraction);
  if (image.channels.distance) {
    channels["DEX"] = offsetof(ExrPixel, distance);
    channels["DEY"] = offsetof(ExrPixel, distance) + 4;
  }
  return channels;
}

// The library would print its errors.
exr_context_initializer_t QuietInitializer(void* user_data) {
  exr_context_initializer_t initializer = EXR_DEFAULT_CONTEXT_INITIALIZER;
  initializer.user_data = user_data;
  initializer.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
  return initializer;
}

class ChunkWriter final : public ExrWriter {
 public:
  ChunkWriter(ExrImage image, WriteAt write) : image_(std::move(image)), write_(std::move(write)) {}
  ~ChunkWriter() override {
    status_.Update(absl::CancelledError());  // An unfinished file gets no more.
    exr_finish(&context_);
  }

  absl::Status WriteHead() {
    exr_context_initializer_t initializer = QuietInitializer(this);
    initializer.write_fn = Write;
    Check(exr_start_write(&context_, "samples", EXR_WRITE_FILE_DIRECTLY, &initializer));
    int part = 0;
    Check(exr_add_part(context_, nullptr, EXR_STORAGE_SCANLINE, &part));
    Check(exr_initialize_required_attr_simple(context_, 0, image_.width, image_.height,
                                              EXR_COMPRESSION_ZIP));
    for (const auto& [name, offset] : channels_) {
      const bool is_whole = offset < offsetof(ExrPixel, fraction);
      Check(exr_add_channel(context_, 0, name.c_str(), is_whole ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT,
                            EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    Check(image_.limit <= INT32_MAX
              ? exr_attr_set_int(context_, 0, "Iterations", static_cast<int32_t>(image_.limit))
              : exr_attr_set_string(context_, 0, "Iterations", absl::StrCat(image_.limit).c_str()));
    Check(exr_attr_set_int(context_, 0, "IterationsBias", kBias));
    Check(exr_attr_set_string(context_, 0, kRecordAttribute, image_.record.c_str()));
    Check(exr_write_header(context_));
    Check(exr_get_scanlines_per_chunk(context_, 0, &chunk_rows_));
    return status_;
  }

  absl::Status Add(std::string_view bytes) override {
    unread_ += bytes;
    const size_t sample_bytes = image_.channels.bytes();
    size_t read = 0;
    for (; status_.ok() && read + sample_bytes <= unread_.size(); read += sample_bytes) {
      pixels_.push_back(ExrPixelOf(&unread_[read], image_));
      const int rows = std::min(chunk_rows_, image_.height - row_);
      if (std::ssize(pixels_) >= int64_t{rows} * image_.width) WriteChunk(rows);
    }
    unread_.erase(0, read);
    return status_;
  }

 private:
  static int64_t Write(exr_const_context_t, void* self, const void* bytes, uint64_t size,
                       uint64_t offset, exr_stream_error_func_ptr_t) {
    auto& writer = *static_cast<ChunkWriter*>(self);
    if (writer.status_.ok()) {
      writer.status_ = writer.write_({static_cast<const char*>(bytes), size}, offset);
    }
    return writer.status_.ok() ? static_cast<int64_t>(size) : -1;
  }

  void Check(exr_result_t result) {
    if (result == EXR_ERR_SUCCESS) return;
    status_.Update(absl::InternalError(
        absl::StrCat("OpenEXR failed: ", exr_get_default_error_message(result))));
  }

  void WriteChunk(int rows) {
    exr_chunk_info_t chunk = {};
    exr_encode_pipeline_t encoder = {};
    Check(exr_write_scanline_chunk_info(context_, 0, row_, &chunk));
    if (status_.ok()) Check(exr_encoding_initialize(context_, 0, &chunk, &encoder));
    if (!status_.ok()) return;
    for (int i = 0; i < encoder.channel_count; ++i) {
      exr_coding_channel_info_t& channel = encoder.channels[i];
      channel.encode_from_ptr =
          reinterpret_cast<const uint8_t*>(pixels_.data()) + channels_.at(channel.channel_name);
      channel.user_pixel_stride = sizeof(ExrPixel);
      channel.user_line_stride = static_cast<int32_t>(sizeof(ExrPixel)) * image_.width;
    }
    Check(exr_encoding_choose_default_routines(context_, 0, &encoder));
    Check(exr_encoding_run(context_, 0, &encoder));
    Check(exr_encoding_destroy(context_, &encoder));
    pixels_.clear();
    row_ += rows;
    if (row_ == image_.height) Check(exr_finish(&context_));
  }

  const ExrImage image_;
  const WriteAt write_;
  const std::map<std::string, size_t> channels_ = ExrChannelsOf(image_);
  exr_context_t context_ = nullptr;
  absl::Status status_;
  int32_t chunk_rows_ = 1;
  int row_ = 0;
  std::string unread_;
  std::vector<ExrPixel> pixels_;  // Of the next chunk.
};

}  // namespace

absl::StatusOr<std::unique_ptr<ExrWriter>> ExrWriter::Start(const ExrImage& image, WriteAt write) {
  auto writer = std::make_unique<ChunkWriter>(image, std::move(write));
  if (absl::Status status = writer->WriteHead(); !status.ok()) return status;
  return writer;
}

absl::StatusOr<std::string> ReadExrRecord(std::string_view bytes) {
  exr_context_initializer_t initializer = QuietInitializer(&bytes);
  initializer.size_fn = [](exr_const_context_t, void* file) {
    return std::ssize(*static_cast<std::string_view*>(file));
  };
  initializer.read_fn = [](exr_const_context_t, void* file, void* out, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t) -> int64_t {
    const std::string_view all = *static_cast<std::string_view*>(file);
    return static_cast<int64_t>(
        all.copy(static_cast<char*>(out), size, std::min(offset, all.size())));
  };
  exr_context_t context = nullptr;
  const absl::Cleanup finish = [&context] { exr_finish(&context); };
  if (exr_start_read(&context, "samples", &initializer) != EXR_ERR_SUCCESS) {
    return absl::DataLossError("it is cut short, or is not an OpenEXR file");
  }
  int32_t length = 0;
  const char* record = nullptr;
  if (exr_attr_get_string(context, 0, kRecordAttribute, &length, &record) != EXR_ERR_SUCCESS) {
    return absl::InvalidArgumentError(
        "it has no record of its view: Mandel did not make it, or another program has saved it "
        "since");
  }
  return std::string(record, length);
}

}  // namespace mandel
