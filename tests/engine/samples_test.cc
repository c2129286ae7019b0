// The format `samples`, and the looks that come from its distances.

#include <cmath>
#include <random>
#include <set>
#include <vector>

#include "gmock/gmock.h"
#include "tests/engine/exact_views.h"
#include "tests/oracle/exact_view.h"
#include "tests/oracle/picture.h"
#include "tests/oracle/reference_cases.h"

namespace mandel {
namespace {

using oracle::Sample;

std::vector<Sample> SamplesOf(FrameSpec frame) {
  frame.options.format = Format::kSamples;
  return oracle::DecodeSamples(RenderOnCpu(frame).bytes);
}

TEST(SamplesTest, ReferenceViewsHaveTheirExactValues) {
  for (const oracle::ReferenceCase& view : oracle::DistanceCases()) {
    SCOPED_TRACE(view.name);
    const std::vector<Sample> samples = SamplesOf(std::get<FrameSpec>(view.request));
    for (const auto& pixel : view.pixels) {
      const Sample& actual = samples[pixel.row * view.width + pixel.column];
      if (pixel.escape.empty()) {
        EXPECT_EQ(actual.count, pixel.count);
        EXPECT_TRUE(std::isnan(actual.smooth) && std::isnan(actual.right) && std::isnan(actual.up));
        continue;
      }
      ExpectWithinTolerance(actual,
                            {pixel.count, pixel.escape[0], static_cast<float>(pixel.escape[1]),
                             static_cast<float>(pixel.escape[2])});
    }
  }
}

TEST(SamplesTest, LapsSkipsAndStridesAgreeWithExactIteration) {
  std::mt19937 random(18);
  int checked = 0;
  for (const char* radius : {"1e-2", "1e-5", "1e-9", "1e-30", "1e-130", "1e-170"}) {
    SearchPlan search = SearchPlan::Create(SearchAround({"0", "1", radius}), {}).value();
    while (!search.Advance()) {
    }
    const Minibrot copy = search.Result().value();
    const FrameSpec frame = {.view = ViewOf(copy),
                             .width = 45,
                             .height = 30,
                             .flip = random() % 2 == 0,
                             .options = {.iterations = 40 * copy.period()}};
    SCOPED_TRACE(MustPlan(frame).record);
    const std::vector<Sample> samples = SamplesOf(frame);
    for (int i = 0; i < 12; ++i) {
      const int column = static_cast<int>(random() % 45), row = static_cast<int>(random() % 30);
      const Sample& actual = samples[row * 45 + column];
      if (std::isnan(actual.smooth) || !oracle::StableCount(frame, column, row)) continue;
      ExpectWithinTolerance(actual, ExactSample(frame, column, row));
      ++checked;
    }
  }
  EXPECT_GT(checked, 30);
}

TEST(SamplesTest, EveryFormulaAndJuliaSetAgreesWithExactIteration) {
  std::mt19937 random(19);
  int checked = 0;
  for (const oracle::ReferenceCase& view : oracle::FormulaCases()) {
    if (!std::holds_alternative<FrameSpec>(view.request)) continue;
    FrameSpec frame = std::get<FrameSpec>(view.request);
    if (*frame.options.iterations > 50'000) continue;
    frame.width = 45;
    frame.height = 30;
    frame.flip = random() % 2 == 0;
    frame.options.rotate = random() % 2 * 70;
    SCOPED_TRACE(MustPlan(frame).record);
    const std::vector<Sample> samples = SamplesOf(frame);
    for (int i = 0; i < 6; ++i) {
      const int column = static_cast<int>(random() % 45), row = static_cast<int>(random() % 30);
      const Sample& actual = samples[row * 45 + column];
      // Far out in a Julia set's picture, the smooth count is flat.
      if (!(actual.smooth > 1) || !oracle::StableCount(frame, column, row)) continue;
      ExpectWithinTolerance(actual, ExactSample(frame, column, row));
      ++checked;
    }
  }
  EXPECT_GT(checked, 100);
}

// In floats, the last z of power 8 comes close to their greatest number.
TEST(SamplesTest, HighestPowerOverflowsNothing) {
  const FrameSpec frame = View("0", "0", "1e3", 99, 99, {.fractal = {.power = 8}});
  for (const Sample& sample : SamplesOf(frame)) {
    EXPECT_TRUE(std::isnan(sample.smooth) || std::hypot(sample.right, sample.up) > 0.1);
  }
  EXPECT_EQ(MustPlan(frame).whole.sampling.number_type, NumberType::kFp32);
}

TEST(SamplesTest, ChannelsComeInOneOrderHoweverTheyAreNamed) {
  FrameSpec frame = View("-0.75", "0.1", "0.3", 70, 9);
  const std::vector<Sample> all = SamplesOf(frame);
  frame.options = {.format = Format::kSamples, .channels = " Distance, smooth"};
  EXPECT_EQ(MustPlan(frame).options.channels(), "smooth,distance");
  const std::string bytes = RenderOnCpu(frame).bytes;
  ASSERT_EQ(bytes.size(), 16 * all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    ASSERT_EQ(bytes.substr(16 * i, 16),
              std::string(reinterpret_cast<const char*>(&all[i].smooth), 16));
  }
}

TEST(SamplesTest, AViewFarFromTheSetHasLargeFiniteDistances) {
  for (const char* radius : {"1e-60", "1e-400"}) {
    for (const Sample& sample : SamplesOf(View("1", "1", radius, 3, 3))) {
      EXPECT_THAT(std::hypot(sample.right, sample.up),
                  testing::AllOf(testing::Gt(1e30), testing::Lt(INFINITY)));
    }
  }
}

TEST(DistanceShadingTest, ItDarkensNearTheSetAndSlopeLightsFromTheTopLeft) {
  FrameSpec frame = View("-0.16", "1.035", "0.03", 64, 48, {.palette = "808080,808080"});
  const std::vector<Sample> samples = SamplesOf(frame);
  frame.options.shading = Shading::kDistance;
  const oracle::Picture lines = oracle::DecodePng(RenderOnCpu(frame).bytes);
  frame.options.shading = Shading::kSlope;
  const oracle::Picture slopes = oracle::DecodePng(RenderOnCpu(frame).bytes);
  int near = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const double distance = std::hypot(samples[i].right, samples[i].up);
    if (!(distance > 0)) continue;
    near += distance < 0.05;
    EXPECT_TRUE(distance > 0.05 || lines.pixels[i][0] < 56) << distance;
    EXPECT_TRUE(distance < 4 || lines.pixels[i][0] == 128) << distance;
    // The picture is in floats, whose orbits differ where they are chaotic.
    if (distance < 0.05) continue;
    const double sunward = (0.8 * samples[i].up - 0.6 * samples[i].right) / distance;
    EXPECT_TRUE(sunward < 0.5 || slopes.pixels[i][0] > 128) << sunward;
    EXPECT_TRUE(sunward > -0.5 || slopes.pixels[i][0] < 100) << sunward;
  }
  EXPECT_GT(near, 20);
}

TEST(DistanceShadingTest, ATileHasThePixelsOfAFrameLaidOverIt) {
  for (const Shading shading : {Shading::kDistance, Shading::kSlope}) {
    const RenderOptions options = {.iterations = 300, .shading = shading, .antialias = 2};
    const auto frame =
        oracle::DecodePng(RenderOnCpu(View("-0.75", "1", "1", 128, 128, options)).bytes);
    const auto tile = oracle::DecodePng(RenderOnCpu(TileSpec{2, "2", "1", 64, options}).bytes);
    EXPECT_EQ(tile.pixels, frame.Crop(64, 64, 64, 64));
  }
}

TEST(CurveTest, APointsPlaceIsTheCurveAtItsSmoothCountPlusTheOffset) {
  FrameSpec frame =
      View("-0.75", "0.1", "0.6", 50, 40, {.palette = "000000,ffffff", .offset = 0.1});
  frame.options.curve = "4:0.2, 10:0.5,30:1.25 ,1e2:1.5";
  const std::vector<Sample> samples = SamplesOf(frame);
  const oracle::Picture picture = oracle::DecodePng(RenderOnCpu(frame).bytes);
  EXPECT_THAT(picture.record, testing::HasSubstr(R"("curve":"4:0.2,10:0.5,30:1.25,100:1.5")"));
  EXPECT_THAT(picture.record, testing::StartsWith(R"({"version":2,)"));
  for (size_t i = 0; i < samples.size(); ++i) {
    const double v = samples[i].smooth;
    if (!(std::hypot(samples[i].right, samples[i].up) > 0.02)) continue;
    const double turns = 0.1 + (v < 10   ? 0.2 + (v - 4) * 0.05
                                : v < 30 ? 0.5 + (v - 10) * 0.0375
                                         : 1.25 + (v - 30) * 0.25 / 70);
    ASSERT_NEAR(picture.pixels[i][0], 510 * std::abs(turns - std::round(turns)), 0.7) << v;
  }
}

TEST(Png16Test, ItHasTheEightBitPicturesColoursWithLevelsBetween) {
  for (RenderOptions options :
       std::vector<RenderOptions>{{},
                                  {.palette = "cosine"},
                                  {.iterations = 40, .palette = "gray"},
                                  {.shading = Shading::kRelief, .antialias = 2},
                                  {.shading = Shading::kDistance}}) {
    const auto coarse =
        oracle::DecodePng(RenderOnCpu(View("-0.5", "0.5", "1", 90, 70, options)).bytes);
    options.format = Format::kPng16;
    const auto fine =
        oracle::DecodePng(RenderOnCpu(View("-0.5", "0.5", "1", 90, 70, options)).bytes);
    ASSERT_EQ(fine.words.size(), 3 * coarse.pixels.size());
    for (size_t i = 0; i < fine.words.size(); ++i) {
      ASSERT_NEAR(fine.words[i] / 257.0, coarse.pixels[i / 3][i % 3], 1.5);
    }
    EXPECT_GT(std::set(fine.words.begin(), fine.words.end()).size(), 2000U);
  }
}

}  // namespace
}  // namespace mandel
