// Anti-aliasing and relief, against their definitions.

#include <cmath>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "kernels/math/scalar.h"
#include "tests/engine/rig.h"
#include "tests/oracle/exact_view.h"
#include "tests/oracle/picture.h"

namespace mandel {
namespace {

using oracle::Picture;
using oracle::Rgb;

Picture PictureOf(const Request& request) { return oracle::DecodePng(RenderOnCpu(request).bytes); }

// The sRGB curve, from IEC 61966-2-1.
double Linear(double level) {
  const double v = level / 255;
  return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}
double Level(double linear) {
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

TEST(AntialiasTest, EveryMixOfTwoLevelsIsAveragedInLinearLight) {
  for (uint32_t first = 0; first < 256; ++first) {
    for (uint32_t second = 0; second < 256; ++second) {
      scalar::Light<uint32_t> light = {};
      for (int i = 0; i < 9; ++i) light.Add(scalar::LevelsOf((i < 2 ? first : second) * 0x010101));
      const uint32_t colour = scalar::ColourOf(light.Average(3));
      ASSERT_EQ(colour, (colour & 0xFF) * 0x010101);
      ASSERT_NEAR(colour & 0xFF, Level((2 * Linear(first) + 7 * Linear(second)) / 9), 0.56);
    }
  }
}

TEST(AntialiasTest, PixelIsTheAverageOfALargerFramesPixels) {
  // In floats, in doubles, and deep. The spacings are powers of two, so that nothing is rounded.
  for (const int depth : {2, 24, 70}) {
    for (const int antialias : {2, 3, 4}) {
      SCOPED_TRACE(absl::StrFormat("2^-%d, antialias %d", depth, antialias));
      const std::string radius = absl::StrFormat("%.80f", std::ldexp(3, -depth));
      const Picture large = PictureOf(View("0", "1", radius, 90 * antialias, 64 * antialias));
      const Picture small = PictureOf(View("0", "1", radius, 90, 64, {.antialias = antialias}));
      for (int i = 0; i < 90 * 64 * 3; ++i) {
        const int channel = i % 3, x = i / 3 % 90, y = i / 3 / 90;
        double sum = 0;
        for (const Rgb& sample : large.Crop(x * antialias, y * antialias, antialias, antialias)) {
          sum += Linear(sample[channel]);
        }
        ASSERT_NEAR(small.at(x, y)[channel], Level(sum / antialias / antialias), 0.56);
      }
    }
  }
}

TEST(AntialiasTest, NumberTypeFollowsTheSpacingOfTheSamples) {
  const auto type = [](int z, int antialias) {
    const TileSpec tile = {z, "0", "0", 256, {.antialias = antialias}};
    return MustPlan(tile).whole.sampling.number_type;
  };
  EXPECT_EQ(type(5, 2), NumberType::kFp32);
  EXPECT_EQ(type(5, 3), NumberType::kFp64);
  EXPECT_EQ(type(36, 4), NumberType::kFp64);
  EXPECT_EQ(type(37, 3), NumberType::kPerturbation);
  EXPECT_EQ(type(kMaxTileZoom, 4), NumberType::kPerturbation);
}

TEST(ReliefTest, SlopesThatFaceTheTopLeftAreLitAtEveryDepth) {
  for (const char* radius : {"0.1", "1e-7", "1e-40"}) {
    const RenderOptions gray = {
        .iterations = 600, .palette = "808080,808080", .shading = Shading::kRelief};
    const FrameSpec frame = View("0", "1", radius, 24, 20, gray);
    const Picture picture = PictureOf(frame);
    int lit = 0, shaded = 0;
    for (int i = 0; i < 24 * 20; ++i) {
      const int x = i % 24, y = i / 24;  // The edges too, whose neighbours lie outside the frame.
      const auto height = [&](int dx, int dy) {
        const oracle::Escape escape = oracle::ExactEscape(frame, x + dx, y + dy);
        return escape.count == 600 ? 600 : escape.smooth_count;
      };
      if (height(0, 0) == 600) continue;
      const double right = height(1, 0) - height(-1, 0), down = height(0, 1) - height(0, -1);
      const double facing = (0.6 * right + 0.8 * down) / std::hypot(right, down, 0.03);
      const double expected =
          facing < 0 ? 128 * (1 + 0.55 * facing) : 128 + 127 * 0.3 * std::pow(facing, 3);
      ASSERT_NEAR(picture.at(x, y)[0], expected, 1) << radius << " at " << x << ", " << y;
      lit += expected > 140;
      shaded += expected < 100;
    }
    EXPECT_GT(lit, 20);
    EXPECT_GT(shaded, 20);
  }
}

TEST(ReliefTest, SetStaysBlack) {
  FrameSpec frame = View("-0.75", "0", "1.2", 150, 100, {.palette = "ffffff,808080"});
  const Picture smooth = PictureOf(frame);
  frame.options.shading = Shading::kRelief;
  const Picture relief = PictureOf(frame);
  for (size_t i = 0; i < smooth.pixels.size(); ++i) {
    ASSERT_EQ(relief.pixels[i] == Rgb{}, smooth.pixels[i] == Rgb{});
  }
}

class EveryLookTest : public testing::TestWithParam<std::tuple<Shading, int>> {
 protected:
  const RenderOptions options_ = {
      .iterations = 900, .shading = std::get<0>(GetParam()), .antialias = std::get<1>(GetParam())};
};

TEST_P(EveryLookTest, FrameOverABlockOfTilesHasTheirPixels) {
  const auto exact = [](double value) { return absl::StrFormat("%.60f", value); };
  // In floats, on both sides of their last depth, and with samples as close as 2^-40.
  for (const int z : {4, 11, 12, 34}) {
    const double side = std::ldexp(4, -z);
    const Picture frame = PictureOf(View("0", "1", exact(side), 128, 128, options_));
    for (int i = 0; i < 4; ++i) {
      TileSpec tile = DeepTile(z, i % 2 - 1, i / 2 - 1);
      tile.options = options_;
      EXPECT_TRUE(PictureOf(tile).pixels == frame.Crop(i % 2 * 64, i / 2 * 64, 64, 64)) << z;
    }
  }
}

TEST_P(EveryLookTest, RegionGivesExactlyThosePixels) {
  for (const char* radius : {"0.0123", "1.23e-30"}) {
    FrameSpec frame = View("0", "1", radius, 141, 137, options_);
    const Picture whole = PictureOf(frame);
    for (const FrameSpec::Region& region :
         {FrameSpec::Region{0, 0, 1, 1}, {63, 7, 78, 130}, {5, 136, 129, 1}}) {
      frame.region = region;
      EXPECT_TRUE(PictureOf(frame).pixels ==
                  whole.Crop(region.x, region.y, region.width, region.height));
    }
  }
}

TEST_P(EveryLookTest, UndecidedIsAShareOfThePixelsOwnSamples) {
  FrameSpec frame = View("0.2501", "0", "1e-6", 70, 3, options_);
  frame.options.iterations = 100;
  EXPECT_EQ(RenderOnCpu(frame).report.undecided, 1);
}

INSTANTIATE_TEST_SUITE_P(Light, EveryLookTest,
                         testing::Combine(testing::Values(Shading::kSmooth, Shading::kBanded,
                                                          Shading::kRelief),
                                          testing::Range(1, kMaxAntialias + 1)));

}  // namespace
}  // namespace mandel
