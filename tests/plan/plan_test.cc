#include "server/plan/plan.h"

#include <cmath>
#include <set>
#include <string>

#include "gmock/gmock.h"
#include "tests/engine/rig.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

auto Refused(const std::string& start) {
  return StatusIs(absl::StatusCode::kInvalidArgument, StartsWith(start));
}

absl::StatusOr<Plan> WithOptions(const RenderOptions& options) {
  return PlanTile({0, "0", "0", 256, options}, {});
}

FrameSpec Within(const FrameSpec::Bounds& bounds, int width = 4, int height = 4) {
  return {.view = bounds, .width = width, .height = height};
}

TEST(PlanTest, TileSamplesPixelCentres) {
  const Sampling sampling = MustPlan(TileSpec{3, "5", "2", 512}).whole.sampling;
  EXPECT_EQ(sampling.re.origin, -2.75 + 4 * (5 * 512 + 0.5) / (512 * 8));
  EXPECT_EQ(sampling.im.origin, 2 - 4 * (2 * 512 + 0.5) / (512 * 8));
  EXPECT_EQ(sampling.re.step, 4.0 / (512 * 8));
  EXPECT_EQ(sampling.im.step, -4.0 / (512 * 8));
}

TEST(PlanTest, BoundsAreOuterEdgesAndPixelsNeedNotBeSquare) {
  FrameSpec frame = Within({"-2", "1", "0", "1"}, 6, 8);
  EXPECT_EQ(MustPlan(frame).whole.sampling.re.origin, -1.75);
  EXPECT_EQ(MustPlan(frame).whole.sampling.im.origin, 0.9375);
  frame.flip = true;
  EXPECT_EQ(MustPlan(frame).whole.sampling.im.origin, 0.0625);
  EXPECT_EQ(MustPlan(frame).whole.sampling.im.step, 0.125);
}

TEST(PlanTest, NumberTypeFollowsTheFinerSpacing) {
  const auto type = [](const Request& request) {
    return MustPlan(request).whole.sampling.number_type;
  };
  EXPECT_EQ(type(TileSpec{6, "0", "0", 256}), NumberType::kFp32);
  EXPECT_EQ(type(TileSpec{6, "0", "0", 512}), NumberType::kFp64);
  EXPECT_EQ(type(TileSpec{10, "0", "0", 256, {.iterations = 100}}), NumberType::kFp32);
  EXPECT_EQ(type(TileSpec{10, "0", "0", 256, {.iterations = 101}}), NumberType::kFp64);
  EXPECT_EQ(type(TileSpec{38, "0", "0", 256}), NumberType::kFp64);
  EXPECT_EQ(type(TileSpec{38, "0", "0", 512}), NumberType::kPerturbation);
  EXPECT_EQ(type(Within({"0", "1", "0", "1"}, 4096, 1)), NumberType::kFp32);
  EXPECT_EQ(type(Within({"0", "0.99999999999999999999999", "0", "1"}, 4096, 1)), NumberType::kFp64);
  EXPECT_EQ(type(Within({"0", "1", "0", "1e-6"})), NumberType::kFp64);
}

TEST(PlanTest, ViewsBeyondTheDeepestAreRefused) {
  EXPECT_THAT(PlanTile({32'768, "0", "0", 1024}, {}), IsOk());
  EXPECT_THAT(PlanFrame(View("0", "1", "1e-300000", 1920, 1080), {}), IsOk());
  EXPECT_THAT(PlanFrame(View("0", "1", "1e-300003", 1920, 1080), {}),
              Refused("radius gives too deep"));
  EXPECT_THAT(PlanFrame(Within({"0", "1e-400000", "0", "1"}), {}),
              Refused("bounds gives too deep"));
  EXPECT_THAT(PlanFrame(Within({"0", "1e-20", "0", "1"}), {}),
              Refused("bounds are too far from square"));
}

TEST(PlanTest, DefaultLimitDependsOnDepthAlone) {
  const auto limit = [](const Request& request) { return MustPlan(request).whole.sampling.limit; };
  EXPECT_EQ(limit(TileSpec{4, "0", "0", 64}), 2000U);
  EXPECT_EQ(limit(TileSpec{4, "9", "9", 1024}), 2000U);
  EXPECT_EQ(limit(View("0", "0", "0.125", 31, 999)), 2000U);
  EXPECT_EQ(limit(View("0", "0", "1e6", 31, 999)), 1000U);
  EXPECT_EQ(PlanTile({4, "0", "0"}, {.max_iterations = 70})->options.iterations(), 70);
}

TEST(PlanTest, TileOutsideTheSquareIsOutOfRange) {
  const auto outside = [](const std::string& start) {
    return StatusIs(absl::StatusCode::kOutOfRange, StartsWith(start));
  };
  EXPECT_THAT(PlanTile({3, "7", "7"}, {}), IsOk());
  EXPECT_THAT(PlanTile({3, "8", "0"}, {}), outside("x must be from 0 to 7 at z = 3; got \"8\""));
  EXPECT_THAT(PlanTile({3, "0", "-1"}, {}), outside("y"));
  EXPECT_THAT(PlanTile({0, std::string(5000, '9'), "0"}, {}), outside("x"));
}

TEST(PlanTest, BadTileFieldsAreNamed) {
  EXPECT_THAT(PlanTile({32'769, "0", "0"}, {}), Refused("z must be from 0 to 32768"));
  EXPECT_THAT(PlanTile({-1, "0", "0"}, {}), Refused("z"));
  EXPECT_THAT(PlanTile({1, "0.5", "0"}, {}), Refused("x"));
  EXPECT_THAT(PlanTile({1, "0", ""}, {}), Refused("y"));
  EXPECT_THAT(PlanTile({1, "0", "0", 0}, {}),
              Refused("size must be one of 64, 128, 256, 512, 1024"));
  EXPECT_THAT(PlanTile({1, "0", "0", 1024, kCounts}, {}), Refused("size must be at most 512"));
}

TEST(PlanTest, BadFrameFieldsAreNamed) {
  EXPECT_THAT(PlanFrame({.width = 1, .height = 1}, {}), Refused("view"));
  EXPECT_THAT(PlanFrame(View("-0,75", "0", "1", 1, 1), {}), Refused("re"));
  EXPECT_THAT(PlanFrame(View("0", "nan", "1", 1, 1), {}), Refused("im"));
  EXPECT_THAT(PlanFrame(View("0", "0", "-0", 1, 1), {}), Refused("radius must be greater than 0"));
  EXPECT_THAT(PlanFrame(View("0", "0", "1", 0, 1), {}), Refused("width"));
  EXPECT_THAT(PlanFrame(View("0", "0", "1", 1, 65'537), {}), Refused("height"));
  EXPECT_THAT(PlanFrame(View("0", "0", "1", 65'536, 65'536), {}), IsOk());
  EXPECT_THAT(PlanFrame(View("0", "0", "1", 11, 10), {.max_frame_pixels = 109}), Refused("size"));
  EXPECT_THAT(PlanFrame(Within({"1", "1.0", "0", "1"}), {}), Refused("bounds.left"));
  EXPECT_THAT(PlanFrame(Within({"0", "1", "1", "0"}), {}), Refused("bounds.bottom"));
  EXPECT_THAT(PlanFrame(Within({"0", "1", "0", "x"}), {}), Refused("bounds.top"));
  FrameSpec frame = View("0", "0", "1", 10, 10);
  for (const FrameSpec::Region& region :
       {FrameSpec::Region{10, 0, 1, 1}, {0, 0, 0, 1}, {5, 5, 5, 6}, {1, 1, 4'294'967'295, 1}}) {
    frame.region = region;
    EXPECT_THAT(PlanFrame(frame, {}), Refused("region."));
  }
}

TEST(PlanTest, BadOptionsAreNamed) {
  EXPECT_THAT(WithOptions({.iterations = 0}),
              Refused("iterations must be from 1 to 1000000000000000"));
  EXPECT_THAT(WithOptions({.iterations = kMaxIterationLimit + 1}), Refused("iterations"));
  for (const double period : {0.0, 0.0009, 1.1e9, -1.0, double{NAN}}) {
    EXPECT_THAT(WithOptions({.period = period}), Refused("period"));
  }
  EXPECT_THAT(WithOptions({.offset = INFINITY}), Refused("offset"));
  EXPECT_THAT(WithOptions({.antialias = 0}), Refused("antialias"));
  EXPECT_THAT(WithOptions({.antialias = 5}), Refused("antialias must be from 1 to 4"));
  EXPECT_THAT(WithOptions({.format = Format::kCounts, .antialias = 2}),
              Refused("antialias must be 1 for format counts"));
  EXPECT_THAT(WithOptions({.format = Format::kPng8, .antialias = 2}), Refused("antialias"));
  EXPECT_THAT(WithOptions({.format = Format::kPng8, .shading = Shading::kRelief}),
              Refused("shading"));
  EXPECT_THAT(WithOptions({.format = Format::kPng8, .palette = "cosine"}), Refused("palette"));
  std::string most = "000000";
  for (int i = 1; i < 1024; ++i) most += ",ffffff";
  EXPECT_THAT(WithOptions({.palette = most}), IsOk());
  for (const std::string& palette : std::vector<std::string>{
           "rainbow", "ffffff", "fff,000", "ffffff,", "0x1234,ffffff", most + ",000000"}) {
    EXPECT_THAT(WithOptions({.palette = palette}), Refused("palette must be one of dusk, "));
  }
}

TEST(PlanTest, BadFormulasAndTransformsAreNamed) {
  const auto frame = [](const RenderOptions& options) {
    return PlanFrame(FrameSpec{FrameSpec::Centre{"0", "0", "1"}, 4, 4, false, {}, options}, {});
  };
  EXPECT_THAT(frame({.fractal = {static_cast<v1::Formula>(9)}}), Refused("formula must be"));
  EXPECT_THAT(frame({.fractal = {.power = 1}}), Refused("power must be from 2 to 8"));
  EXPECT_THAT(frame({.fractal = {.julia = "2,0.001"}}), Refused("julia must have an absolute"));
  EXPECT_THAT(frame({.transform = "1,0,0,9e-10"}), Refused("transform must not stretch"));
  EXPECT_THAT(frame({.rotate = NAN}), Refused("rotate must be a finite number"));
  EXPECT_THAT(frame({.transform = "1e-350000,0,0,1e-350000"}), Refused("radius gives too deep"));
}

TEST(PlanTest, OtherFractalsTilesAreCentredOnZeroAndShareNoSamples) {
  std::set<std::string> keys = {WithOptions({})->SamplesKey()};
  for (const Fractal& fractal :
       {Fractal{v1::FORMULA_CELTIC}, Fractal{v1::FORMULA_TRICORN}, Fractal{.power = 3},
        Fractal{.julia = "0,0"}, Fractal{.julia = "0,0.1"}}) {
    const Plan plan = WithOptions({.fractal = fractal}).value();
    EXPECT_EQ(plan.whole.sampling.re.origin, -2 + 2.0 / 256);
    EXPECT_THAT(plan.record, StartsWith(R"({"version":2,)"));
    EXPECT_TRUE(keys.insert(plan.SamplesKey()).second);
  }
}

TEST(PlanTest, OptionsThatDoNotApplyAreIgnored) {
  EXPECT_FALSE(WithOptions({.palette = "gray", .period = -1})->options.has_period());
  EXPECT_EQ(WithOptions({.format = Format::kCounts, .palette = "ink"})->record,
            WithOptions(kCounts)->record);
}

TEST(PlanTest, MessageShowsLittleOfTheValueAndOnlyAsText) {
  const absl::Status status =
      PlanFrame(View("\r\n\x1b" + std::string(99'999, 'x'), "0", "1", 1, 1), {}).status();
  EXPECT_THAT(status.message(), HasSubstr("got \"\\r\\n\\x1bxxx"));
  EXPECT_EQ(status.message().substr(status.message().find('"')).size(), 64U + 2);
}

// PNGs hold these, so a change here needs a new record version.
TEST(RecordTest, HasTheResolvedViewAndOptions) {
  EXPECT_EQ(MustPlan(TileSpec{3, "+03", "2"}).record,
            R"({"version":1,"pixel_version":3,"tile":{"z":3,"x":"3","y":"2","size":256},)"
            R"("options":{"iterations":1750,"format":"png","palette":"dusk","period":512.0,)"
            R"("offset":0.0,"shading":"smooth","antialias":1}})");
  FrameSpec frame = View("\u22120.75 ", "0", "1E-3", 64, 48, {.iterations = 9, .palette = "GRAY"});
  frame.region = {1, 2, 3, 4};
  EXPECT_EQ(MustPlan(frame).record,
            R"({"version":1,"pixel_version":3,"frame":{"centre":{"re":"-0.75","im":"0",)"
            R"("radius":"1E-3"},"width":64,"height":48,"flip":false,)"
            R"("region":{"x":1,"y":2,"width":3,"height":4}},"options":{"iterations":9,)"
            R"("format":"png","palette":"gray","shading":"smooth","antialias":1}})");
  EXPECT_THAT(MustPlan(Within({"-2", "1", "0", "3"})).record,
              HasSubstr(R"("bounds":{"left":"-2","right":"1","bottom":"0","top":"3"})"));
}

}  // namespace
}  // namespace mandel
