// Reads what the server writes, as a client would.

#ifndef MANDEL_TESTS_ORACLE_PICTURE_H_
#define MANDEL_TESTS_ORACLE_PICTURE_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mandel::oracle {

using Rgb = std::array<uint8_t, 3>;

struct Picture {
  const Rgb& at(int column, int row) const { return pixels[row * width + column]; }
  // The pixels of a rectangle, row by row.
  std::vector<Rgb> Crop(int column, int row, int columns, int rows) const;

  int width = 0;
  int height = 0;
  std::vector<Rgb> pixels;
  std::vector<uint16_t> words;  // Three for each pixel of a 16-bit file, which has no `pixels`.
  bool indexed = false;
  bool srgb = false;
  std::string record;  // The text of the chunk named "mandel".
};

// Decodes with libpng, and ends the program if that finds anything at all wrong with the file.
Picture DecodePng(std::string_view file);

// Of the levels of two 8-bit pictures of one size.
double RmsDifference(const Picture& a, const Picture& b);

// The same with libwebp. It reads only the pixels.
Picture DecodeWebp(std::string_view file);

std::vector<uint32_t> DecodeCounts(std::string_view bytes);

// With all channels.
struct Sample {
  uint64_t count;
  double smooth;
  float right;
  float up;
};
std::vector<Sample> DecodeSamples(std::string_view bytes);

}  // namespace mandel::oracle

#endif  // MANDEL_TESTS_ORACLE_PICTURE_H_
