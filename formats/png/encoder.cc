#include "formats/png/encoder.h"

#include <isa-l/igzip_lib.h>
#include <png.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "absl/log/absl_check.h"
#include "absl/log/absl_log.h"

namespace mandel {
namespace {

// A libpng writer that appends to a string. Given our inputs it can fail only for lack of memory.
class Writer {
 public:
  explicit Writer(std::string& out)
      : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, Die, nullptr)),
        info_(png_create_info_struct(png_)) {
    ABSL_CHECK(info_ != nullptr);
    png_set_write_fn(png_, &out, Append, [](png_structp) {});
  }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { png_destroy_write_struct(&png_, &info_); }

  png_structp png() const { return png_; }
  png_infop info() const { return info_; }

  // png_write_end refuses rows that libpng did not compress, so IDAT is written this way.
  void Chunk(const char* name, std::span<const uint8_t> data) {
    png_write_chunk(png_, reinterpret_cast<png_const_bytep>(name), data.data(), data.size());
  }

 private:
  static void Die(png_structp, png_const_charp message) {
    ABSL_LOG(FATAL) << "libpng: " << message;
  }
  static void Append(png_structp png, png_bytep data, size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(data), size);
  }

  png_structp png_;
  png_infop info_;
};

// Each row as its difference from the one above, behind its filter byte. The first row goes as it
// is, since the row above it belongs to another band.
void FilterUp(std::span<const uint8_t> rows, size_t row_bytes, uint8_t* __restrict out) {
  *out++ = PNG_FILTER_VALUE_NONE;
  out = std::copy_n(rows.data(), row_bytes, out);
  for (size_t at = row_bytes; at < rows.size(); at += row_bytes) {
    const uint8_t* row = rows.data() + at;
    *out++ = PNG_FILTER_VALUE_UP;
    out = std::transform(row, row + row_bytes, row - row_bytes, out, std::minus<uint8_t>());
  }
}

// Room for data that does not compress, at the 9 bits a byte of the worst fixed code.
size_t DeflateBound(size_t length) { return length + length / 8 + 1024; }

// Deflates into blocks that end on a byte and refer to nothing before them, so that they join.
std::span<const uint8_t> Deflate(std::span<uint8_t> in, std::span<uint8_t> out) {
  struct Workspace {
    isal_zstream stream;
    uint8_t level_buffer[ISAL_DEF_LVL1_DEFAULT];
  };
  const auto workspace = std::make_unique_for_overwrite<Workspace>();
  isal_zstream& stream = workspace->stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = workspace->level_buffer;
  stream.level_buf_size = sizeof(workspace->level_buffer);
  stream.flush = SYNC_FLUSH;
  stream.next_in = in.data();
  stream.next_out = out.data();
  stream.avail_out = out.size();
  // When ISA-L's main loop opens a stream, its output depends on the workspace's address. Sending
  // the first few bytes alone avoids that, so that equal pixels give equal bytes.
  const size_t opening = std::min<size_t>(in.size(), 16);
  for (const size_t size : {opening, in.size() - opening}) {
    stream.avail_in = size;
    ABSL_CHECK(isal_deflate(&stream) == COMP_OK && stream.avail_in == 0 && stream.avail_out > 0);
  }
  return out.first(stream.total_out);
}

}  // namespace

// Clients join the PNGs of strips without inflating them. They count on the zlib header and the
// tail being IDAT chunks of their own, and on bands that need nothing from each other.
std::string PngHead(const PngImage& image) {
  std::string bytes;
  Writer writer(bytes);
  png_set_IHDR(writer.png(), writer.info(), image.width, image.height, image.bit_depth,
               image.palette.empty() ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_PALETTE,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_sRGB(writer.png(), writer.info(), PNG_sRGB_INTENT_PERCEPTUAL);
  if (!image.palette.empty()) {
    std::vector<png_color> colours;
    colours.reserve(image.palette.size());
    for (const uint32_t colour : image.palette) {
      colours.push_back({static_cast<png_byte>(colour), static_cast<png_byte>(colour >> 8),
                         static_cast<png_byte>(colour >> 16)});
    }
    png_set_PLTE(writer.png(), writer.info(), colours.data(), static_cast<int>(colours.size()));
  }
  std::string key = "mandel";
  std::string record(image.record);
  const png_text text = {
      .compression = PNG_TEXT_COMPRESSION_NONE, .key = key.data(), .text = record.data()};
  png_set_text(writer.png(), writer.info(), &text, 1);
  png_write_info(writer.png(), writer.info());
  constexpr uint8_t kZlibHeader[] = {0x78, 0x01};  // Deflate with a 32 KiB window.
  writer.Chunk("IDAT", kZlibHeader);
  return bytes;
}

PngBand EncodePngBand(std::span<const uint8_t> rows, size_t row_bytes, std::string prefix) {
  PngBand band = {.bytes = std::move(prefix), .length = rows.size() + rows.size() / row_bytes};
  const size_t bound = DeflateBound(band.length);
  const auto scratch = std::make_unique_for_overwrite<uint8_t[]>(band.length + bound);
  const std::span filtered(scratch.get(), band.length);
  FilterUp(rows, row_bytes, filtered.data());
  band.adler = isal_adler32(band.adler, filtered.data(), filtered.size());
  const std::span deflated = Deflate(filtered, {scratch.get() + band.length, bound});
  // With room for the chunk's frame and the file's tail.
  band.bytes.reserve(band.bytes.size() + deflated.size() + 64);
  Writer(band.bytes).Chunk("IDAT", deflated);
  return band;
}

std::string EncodePng(const PngImage& image, std::span<const uint8_t> pixels) {
  const size_t row_bytes = pixels.size() / image.height;
  // Small enough to stay in the cache.
  const size_t band_bytes = 32 * row_bytes;
  std::string file = PngHead(image);
  PngTail tail;
  for (size_t at = 0; at < pixels.size(); at += band_bytes) {
    const PngBand band =
        EncodePngBand(pixels.subspan(at, std::min(band_bytes, pixels.size() - at)), row_bytes);
    file += band.bytes;
    tail.Add(band);
  }
  return file += tail.Bytes();
}

}  // namespace mandel
