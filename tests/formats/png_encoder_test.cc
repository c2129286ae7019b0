#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "formats/png/encoder.h"
#include "gtest/gtest.h"
#include "tests/oracle/picture.h"

namespace mandel {
namespace {

std::string Encode(const PngImage& image, std::span<const uint8_t> pixels, size_t band_rows) {
  const size_t row_bytes = pixels.size() / image.height;
  std::string file = PngHead(image);
  PngTail tail;
  while (!pixels.empty()) {
    const size_t size = std::min(pixels.size(), band_rows * row_bytes);
    const PngBand band = EncodePngBand(pixels.first(size), row_bytes);
    tail.Add(band);
    file += band.bytes;
    pixels = pixels.subspan(size);
  }
  return file + tail.Bytes();
}

TEST(PngEncoderTest, BandsJoinIntoAFileThatLibpngReads) {
  std::mt19937 random(11);
  for (int round = 0; round < 120; ++round) {
    const int width = 1 + random() % (round % 4 == 0 ? 3000 : 40);
    const int height = 1 + random() % 90;
    // All 0, all 255, flat, with runs, and noise that does not compress.
    const unsigned run = std::array{0U, 0U, 100'000U, 30U, 1U}[round % 5];
    std::vector<uint8_t> pixels(3 * width * height);
    uint8_t value = round % 5 == 1 ? 255 : 0;
    for (uint8_t& byte : pixels) byte = run > 0 && random() % run == 0 ? value = random() : value;

    const oracle::Picture picture = oracle::DecodePng(
        Encode({.width = width, .height = height, .record = "{}"}, pixels, 1 + random() % 64));
    ASSERT_EQ(picture.width, width);
    ASSERT_EQ(picture.height, height);
    ASSERT_EQ(std::memcmp(picture.pixels.data(), pixels.data(), pixels.size()), 0) << round;
    ASSERT_TRUE(picture.srgb);
    ASSERT_EQ(picture.record, "{}");
  }
}

TEST(PngEncoderTest, EqualPixelsGiveEqualBytesWhereverTheEncodersMemoryLies) {
  std::mt19937 random(12);
  std::vector<std::vector<char>> ballast;
  for (int round = 0; round < 1500; ++round) {
    std::vector<uint8_t> row(1 + random() % 600);
    uint8_t value = 0;
    for (uint8_t& byte : row) byte = random() % 4 == 0 ? value = random() % 5 : value;
    const std::string first = EncodePngBand(row, row.size()).bytes;
    ballast.emplace_back().reserve(70'000);
    ASSERT_EQ(EncodePngBand(row, row.size()).bytes, first);
  }
}

TEST(PngEncoderTest, IndexedPixelsGoThroughThePalette) {
  const uint32_t palette[] = {0, 0x030201};
  const uint8_t pixels[] = {0, 1, 1, 0};
  const oracle::Picture picture = oracle::DecodePng(Encode({2, 2, palette, "{}"}, pixels, 2));
  EXPECT_TRUE(picture.indexed);
  EXPECT_EQ(picture.pixels, (std::vector<oracle::Rgb>{{}, {1, 2, 3}, {1, 2, 3}, {}}));
}

}  // namespace
}  // namespace mandel
