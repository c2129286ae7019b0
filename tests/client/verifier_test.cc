#include "client/load/verifier.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "png.h"
#include "webp/encode.h"

namespace mandel::cli {
namespace {

constexpr uint32_t kSide = 64;

std::string Png(char shade, uint32_t side = kSide, uint32_t flags = 0) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = side,
                     .height = side,
                     .format = PNG_FORMAT_RGB,
                     .flags = flags};
  const std::string pixels(PNG_IMAGE_SIZE(image), shade);
  std::string file(2 * pixels.size(), '\0');
  png_alloc_size_t size = file.size();
  EXPECT_TRUE(png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, nullptr));
  return file.substr(0, size);
}

std::string Webp(uint8_t shade, int side = kSide) {
  const std::vector<uint8_t> pixels(size_t{3} * side * side, shade);
  uint8_t* bytes = nullptr;
  const size_t size = WebPEncodeLosslessRGB(pixels.data(), side, side, 3 * side, &bytes);
  std::string file(reinterpret_cast<const char*>(bytes), size);
  WebPFree(bytes);
  return file;
}

std::string Counts(uint32_t count) {
  const std::vector<uint32_t> counts(kSide * kSide, count);
  return {reinterpret_cast<const char*>(counts.data()), counts.size() * sizeof count};
}

class VerifierTest : public testing::Test {
 protected:
  VerifierTest() {
    tile_.set_size(kSide);
    info_.set_iterations(100);
  }

  bool Passes(const std::string& data) {
    const int64_t failures = verifier_.result().failures;
    verifier_.Check(tile_, data, info_);
    return verifier_.result().failures == failures;
  }

  v1::RenderTileRequest tile_;
  v1::RenderInfo info_;
  Verifier verifier_;
};

TEST_F(VerifierTest, RepeatsMustAgreeInPixelsButNotInBytes) {
  ASSERT_NE(Png('a'), Png('a', kSide, PNG_IMAGE_FLAG_FAST));
  EXPECT_TRUE(Passes(Png('a')));
  EXPECT_TRUE(Passes(Png('a')));
  EXPECT_TRUE(Passes(Png('a', kSide, PNG_IMAGE_FLAG_FAST)));
  EXPECT_FALSE(Passes(Png('b')));
  EXPECT_EQ(verifier_.result().replies, 4);
  EXPECT_EQ(verifier_.result().repeats, 3);
}

TEST_F(VerifierTest, AWebpMustBeWholeAndOfTheRightSizeAndPixels) {
  tile_.mutable_options()->set_format(v1::FORMAT_WEBP);
  EXPECT_FALSE(Passes(Png('a')));
  EXPECT_FALSE(Passes(Webp(1).substr(0, 24)));
  EXPECT_FALSE(Passes(Webp(1, kSide / 2)));
  EXPECT_TRUE(Passes(Webp(1)));
  EXPECT_FALSE(Passes(Webp(2)));
}

TEST_F(VerifierTest, AnotherTileOrPixelVersionIsNoRepeat) {
  EXPECT_TRUE(Passes(Png('a')));
  tile_.set_x("1");
  EXPECT_TRUE(Passes(Png('b')));
  info_.set_pixel_version(2);
  EXPECT_TRUE(Passes(Png('c')));
  EXPECT_EQ(verifier_.result().repeats, 0);
}

TEST_F(VerifierTest, APngThatIsCutCorruptOrOfAnotherSizeFails) {
  std::string png = Png('a');
  EXPECT_FALSE(Passes(png.substr(0, png.size() - 1)));
  png[png.find("IDAT") + 10] ^= 1;
  EXPECT_FALSE(Passes(png));
  EXPECT_FALSE(Passes(Png('a', 2 * kSide)));
}

TEST_F(VerifierTest, CountsMustFillThePictureAndKeepToTheLimit) {
  tile_.mutable_options()->set_format(v1::FORMAT_COUNTS);
  EXPECT_FALSE(Passes(Counts(100).substr(4)));
  EXPECT_FALSE(Passes(Counts(0)));
  EXPECT_FALSE(Passes(Counts(101)));
  EXPECT_TRUE(Passes(Counts(100)));
  EXPECT_FALSE(Passes(Counts(99)));
  tile_.mutable_options()->set_julia("0,1");
  EXPECT_TRUE(Passes(Counts(0)));
}

}  // namespace
}  // namespace mandel::cli
