#include "tests/oracle/picture.h"

#include <png.h>
#include <webp/decode.h>

#include <cmath>
#include <cstring>
#include <span>

#include "absl/log/absl_check.h"
#include "absl/log/absl_log.h"

namespace mandel::oracle {
namespace {

void Die(png_structp, png_const_charp message) { ABSL_LOG(FATAL) << "libpng: " << message; }

void Consume(png_structp png, png_bytep out, size_t size) {
  auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
  ABSL_CHECK_LE(size, unread.size()) << "The PNG is cut short";
  std::memcpy(out, unread.data(), size);
  unread.remove_prefix(size);
}

template <class T>
std::vector<T> ArrayOf(std::string_view bytes) {
  ABSL_CHECK_EQ(bytes.size() % sizeof(T), 0U);
  std::vector<T> items(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(items.data()), bytes.size());
  return items;
}

}  // namespace

std::vector<Rgb> Picture::Crop(int column, int row, int columns, int rows) const {
  std::vector<Rgb> crop;
  for (int y = row; y < row + rows; ++y) {
    crop.insert(crop.end(), &at(column, y), &at(column, y) + columns);
  }
  return crop;
}

Picture DecodePng(std::string_view file) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, Die, Die);
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &file, Consume);
  png_read_info(png, info);
  ABSL_CHECK_EQ(png_get_interlace_type(png, info), PNG_INTERLACE_NONE);
  Picture picture = {.width = static_cast<int>(png_get_image_width(png, info)),
                     .height = static_cast<int>(png_get_image_height(png, info)),
                     .indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE,
                     .srgb = png_get_valid(png, info, PNG_INFO_sRGB) != 0};
  png_textp texts = nullptr;
  const int text_count = png_get_text(png, info, &texts, nullptr);
  for (const png_text& text : std::span(texts, text_count)) {
    if (std::string_view(text.key) == "mandel") picture.record = text.text;
  }
  png_set_palette_to_rgb(png);
  png_set_swap(png);
  const bool fine = png_get_bit_depth(png, info) == 16;
  const size_t width = picture.width;
  fine ? picture.words.resize(3 * width * picture.height)
       : picture.pixels.resize(width * picture.height);
  for (int y = 0; y < picture.height; ++y) {
    void* row =
        fine ? static_cast<void*>(&picture.words[3 * y * width]) : &picture.pixels[y * width];
    png_read_row(png, static_cast<png_bytep>(row), nullptr);
  }
  png_read_end(png, info);
  png_destroy_read_struct(&png, &info, nullptr);
  ABSL_CHECK(file.empty()) << "Bytes follow the end of the PNG";
  return picture;
}

double RmsDifference(const Picture& a, const Picture& b) {
  double sum = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) {
    for (int channel = 0; channel < 3; ++channel) {
      sum += std::pow(a.pixels[i][channel] - b.pixels.at(i)[channel], 2);
    }
  }
  return std::sqrt(sum / static_cast<double>(3 * a.pixels.size()));
}

Picture DecodeWebp(std::string_view file) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(file.data());
  Picture picture;
  ABSL_CHECK(WebPGetInfo(bytes, file.size(), &picture.width, &picture.height));
  picture.pixels.resize(size_t{1} * picture.width * picture.height);
  ABSL_CHECK(WebPDecodeRGBInto(bytes, file.size(), picture.pixels[0].data(),
                               3 * picture.pixels.size(), 3 * picture.width));
  return picture;
}

std::vector<uint32_t> DecodeCounts(std::string_view bytes) { return ArrayOf<uint32_t>(bytes); }
std::vector<Sample> DecodeSamples(std::string_view bytes) { return ArrayOf<Sample>(bytes); }

}  // namespace mandel::oracle
