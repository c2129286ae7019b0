// A GPU gives the CPU's bytes. These tests run on the emulator, and on real cards in the GPU check.

#include <gmpxx.h>
#include <hwy/targets.h>

#include <algorithm>
#include <list>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "formats/decimal.h"
#include "gtest/gtest.h"
#include "server/devices/open_devices.h"
#include "tests/engine/exact_views.h"
#include "tests/oracle/picture.h"
#include "tests/oracle/reference_cases.h"

namespace mandel {
namespace {

std::unique_ptr<Engine> Open(const std::string& devices, int streams, int threads = 2) {
  absl::StatusOr<OpenedDevices> opened =
      OpenDevices(devices, {.streams = streams, .memory_bytes = int64_t{streams} << 27});
  EXPECT_TRUE(opened.ok()) << opened.status();
  if (!opened.ok()) return nullptr;
  return std::make_unique<Engine>(Engine::Options{.threads = threads}, std::move(opened->devices));
}

void ExpectCpusResult(const Request& request, const absl::StatusOr<Rendered>& actual) {
  SCOPED_TRACE(MustPlan(request).record);
  ASSERT_TRUE(actual.ok()) << actual.status();
  const Rendered expected = RenderOnCpu(request);
  EXPECT_TRUE(actual->bytes == expected.bytes);
  EXPECT_EQ(actual->report.undecided, expected.report.undecided);
}

std::vector<RenderOptions> EveryLook() {
  return {
      kCounts,
      {},
      {.format = Format::kPng8, .palette = "ember", .period = 0.001, .offset = -0.3},
      {.palette = "001f3f,ffffff,ff851b", .period = 30, .shading = Shading::kBanded},
      {.palette = "cosine"},
      {.palette = "cosine", .shading = Shading::kBanded},
      {.palette = "gray"},
      {.format = Format::kPng8, .palette = "gray", .shading = Shading::kBanded},
      {.antialias = 2},
      {.shading = Shading::kRelief},
      {.format = Format::kSamples},
      {.format = Format::kSamples, .channels = "count"},
      {.offset = 0.4, .shading = Shading::kDistance, .curve = "2:0,9:0.3,50:1,1e9:900"},
      {.format = Format::kPng16, .shading = Shading::kSlope},
      {.format = Format::kPng16, .palette = "cosine", .shading = Shading::kRelief, .antialias = 3},
      {.format = Format::kPng16, .palette = "gray"},
      {.palette = "cosine", .shading = Shading::kRelief, .antialias = 2}};
}

FrameSpec RandomFrame(std::mt19937& random) {
  const auto pick = [&](const auto& options) { return options[random() % options.size()]; };
  const auto [re, im] = pick(
      std::vector<std::pair<const char*, const char*>>{{"-0.743643887037158", "0.131825904205311"},
                                                       {"-2", "0"},
                                                       {"0", "1"},
                                                       {"-1.7548776662", "0"}});
  const int width = 1 + random() % 90;
  const int height = 1 + random() % 70;
  FrameSpec frame =
      View(re, im, "3e-" + std::to_string(random() % 24), width, height, pick(EveryLook()));
  frame.options.iterations = pick(std::vector{1, 16, 17, 144, 145, 333, 1200});
  frame.flip = random() % 2 == 0;
  if (random() % 2 == 0) {
    frame.options.fractal = {static_cast<v1::Formula>(1 + random() % 5),
                             pick(std::vector{2, 2, 3, 8}),
                             pick(std::vector{"", "", "0,1", "-2,0"})};
  }
  const int x = random() % width;
  const int y = random() % height;
  if (random() % 3 == 0) frame.region = {x, y, width - x, height - y};
  return frame;
}

// Every formula, Julia sets and turned views, in each number type.
std::vector<FrameSpec> SmallFormulaViews(Format format, int side) {
  std::vector<FrameSpec> frames;
  for (const oracle::ReferenceCase& view : oracle::FormulaCases()) {
    const auto* frame = std::get_if<FrameSpec>(&view.request);
    if (frame == nullptr || *frame->options.iterations > 50'000) continue;
    frames.push_back(*frame);
    frames.back().options.format = format;
    frames.back().width = frames.back().height = side;
  }
  return frames;
}

// Small enough to run under compute-sanitizer.
TEST(GpuQuickTest, EveryKernelGivesTheCpusBytes) {
  const auto engine = Open("cuda", 2);
  ASSERT_TRUE(engine);
  for (RenderOptions options : EveryLook()) {
    options.iterations = 200;
    for (const FrameSpec& frame :
         {View("-0.6", "0.3", "1.3", 37, 29, options),
          View("-1.9408", "0", "1e-4", 21, 33, options), View("0", "1", "1e-60", 19, 17, options),
          MapDownTo(View("0", "1", "1e-15", 1, 1, options), 11)}) {
      ExpectCpusResult(frame, RenderOn(*engine, frame));
    }
  }
  for (const Format format : {Format::kCounts, Format::kSamples}) {
    for (const FrameSpec& frame : SmallFormulaViews(format, 13)) {
      ExpectCpusResult(frame, RenderOn(*engine, frame));
    }
  }
}

TEST(GpuFormulasTest, ReferenceViewsHaveTheirExactCountsAndTheCpusBytes) {
  const auto engine = Open("cuda", 2);
  ASSERT_TRUE(engine);
  for (const oracle::ReferenceCase& view : oracle::FormulaCases()) {
    const absl::StatusOr<Rendered> rendered = RenderOn(*engine, view.request);
    ExpectCpusResult(view.request, rendered);
    EXPECT_EQ(view.Mismatches(oracle::DecodeCounts(rendered->bytes)), 0) << view.name;
  }
}

TEST(GpuFormulasTest, MapsOfTheirWholeWayHaveTheCpusBytes) {
  const auto engine = Open("cuda", 2);
  ASSERT_TRUE(engine);
  for (const FrameSpec& frame : SmallFormulaViews(Format::kSamples, 1)) {
    const FrameSpec map = MapDownTo(frame, 10);
    ExpectCpusResult(map, RenderOn(*engine, map));
  }
}

TEST(GpuFormulasTest, RandomViewsAreExactOnBothSidesOfEachSwitch) {
  const auto engine = Open("cuda", 2);
  ASSERT_TRUE(engine);
  std::mt19937 random(19);
  int stable = 0;
  int wrong = 0;
  for (int formula = v1::FORMULA_MANDELBROT; formula <= v1::Formula_MAX; ++formula) {
    for (int power = 2; power <= kMaxPower; ++power) {
      const Fractal fractal = {static_cast<v1::Formula>(formula), power};
      for (const FrameSpec& frame :
           ViewsAtSwitches(ViewAt("0.01", "0.013", 3, 300, fractal), random)) {
        const absl::StatusOr<Rendered> rendered = RenderOn(*engine, frame);
        ExpectCpusResult(frame, rendered);
        const Comparison exact = Compare(frame, oracle::DecodeCounts(rendered->bytes), 10);
        stable += static_cast<int>(exact.stable.size());
        wrong += exact.wrong;
      }
    }
  }
  EXPECT_GT(stable, 500);
  EXPECT_LE(wrong * 200, stable);
}

std::vector<FrameSpec> EveryShadingAtEveryAntialias() {
  std::vector<FrameSpec> frames;
  for (const Shading shading : {Shading::kSmooth, Shading::kBanded, Shading::kRelief,
                                Shading::kDistance, Shading::kSlope}) {
    for (int antialias = 1; antialias <= kMaxAntialias; ++antialias) {
      const RenderOptions options = {.iterations = 150, .shading = shading, .antialias = antialias};
      frames.push_back(View("-0.6", "0.3", "1.3", 19, 35, options));
      frames.push_back(View("-1.9408", "0", "1e-4", 17, 9, options));
      frames.push_back(View("0", "1", "1e-50", 9, 17, options));
    }
  }
  return frames;
}

TEST(GpuLightTest, EveryShadingAtEveryAntialiasGivesTheCpusBytes) {
  const auto engine = Open("cuda", 2);
  ASSERT_TRUE(engine);
  for (const FrameSpec& frame : EveryShadingAtEveryAntialias()) {
    ExpectCpusResult(frame, RenderOn(*engine, frame));
  }
}

class GpuStreamsTest : public testing::TestWithParam<int> {};

TEST_P(GpuStreamsTest, MixedRequestsAtOnceGiveTheCpusBytes) {
  const auto engine = Open("cuda", GetParam());
  ASSERT_TRUE(engine);
  std::mt19937 random(GetParam());
  std::list<std::pair<FrameSpec, std::unique_ptr<PictureStream>>> frames;
  std::list<std::pair<TileSpec, SubmittedTile>> tiles;
  for (int i = 0; i < 30; ++i) {
    const FrameSpec frame = RandomFrame(random);
    frames.emplace_back(frame, engine->RenderFrame(MustPlan(frame)).value());
    TileSpec tile = DeepTile(i % 3 == 0 ? 40 + random() % 200 : 4 + random() % 30, -(i % 2), 0);
    tile.options = frame.options;
    tiles.emplace_back(tile, SubmittedTile(*engine, tile));
  }
  for (auto& [frame, stream] : frames) ExpectCpusResult(frame, ReadAll(*stream));
  for (auto& [tile, submitted] : tiles) ExpectCpusResult(tile, submitted.Wait());
}

INSTANTIATE_TEST_SUITE_P(Gpu, GpuStreamsTest, testing::Values(1, 2, 3, 8));

TEST(GpuLargeTest, FullSlotsAndExtremeShapesGiveTheCpusBytes) {
  for (const char* devices : {"cuda", "cuda,cpu"}) {
    const auto engine = Open(devices, 4);
    ASSERT_TRUE(engine);
    const RenderOptions options = {.iterations = 90};
    for (const Request& request : std::vector<Request>{
             TileSpec{2, "1", "1", 512, {.iterations = 90, .format = Format::kCounts}},
             View("-0.75", "0", "1.2", 1031, 577, options),
             View("-0.75", "0.2", "3e-5", 65'536, 1, options),
             View("-0.3", "0", "1.2", 1, 3000, options),
             View("-0.75", "0", "1.2", 131, 37,
                  {.iterations = 90, .shading = Shading::kRelief, .antialias = 4}),
             View("-0.75", "0", "1.2", 700, 70, {.iterations = 90, .format = Format::kSamples}),
             View("0", "1", "1e-20", 300, 130, {.iterations = 90, .shading = Shading::kSlope}),
             View("1e6", "-1e6", "1e6", 999, 3, options)}) {
      ExpectCpusResult(request, RenderOn(*engine, request));
    }
  }
}

// Far below the range of doubles: a minibrot with its inside, a spiral arm, and the tip. Just past
// their precision: a minibrot's edge, where orbits are long, and the real axis, where many rebase.
std::vector<FrameSpec> VeryDeepViews() {
  SearchPlan search = SearchPlan::Create(SearchAround({"0", "1", "1e-170"}), {}).value();
  while (!search.Advance()) {
  }
  std::vector<FrameSpec> frames = {
      {.view = ViewOf(*search.Result()),
       .width = 41,
       .height = 37,
       .options = {.iterations = 90'000}},
      // Its reference is long enough to be compressed.
      View("0.25000000009", "0", "1e-14", 5, 3, {.iterations = 400'000}),
      View("0", "1", "1e-1000", 33, 21),
      View("-2", "0", "1e-330", 17, 16),
      View("-1.940276585906", "-0.000150634301", "1e-12", 67, 45, {.iterations = 3000}),
      View("-1.9", "0", "1e-40", 700, 3, {.iterations = 700}),
      // Along a fold, and with folds in a compressed reference.
      View("-1.9", "0", "1e-330", 9, 7, {.fractal = {v1::FORMULA_BURNING_SHIP}}),
      View("0.25000000009", "1e-16", "1e-14", 3, 3,
           {.iterations = 400'000, .fractal = {v1::FORMULA_BUFFALO}}),
      // Julia sets with a basin, with counts of 0, and with a second orbit that begins late.
      View("1", "0", "1e-330", 9, 7, {.fractal = {.power = 3, .julia = "0,0"}}),
      View("2", "0", "1e-40", 9, 7, {.fractal = {.julia = "-2,0"}}),
      View("0.1", "0", "1e-14", 3, 3,
           {.iterations = 400'000, .fractal = {.julia = "0.25000000009,0"}})};
  for (FrameSpec frame : std::vector(frames)) {
    frame.options.format = Format::kSamples;
    frames.push_back(frame);
  }
  return frames;
}

TEST(GpuDeepTest, VeryDeepViewsGiveTheCpusBytes) {
  const auto engine = Open("cuda", 2);
  ASSERT_TRUE(engine);
  for (const FrameSpec& frame : VeryDeepViews()) ExpectCpusResult(frame, RenderOn(*engine, frame));
}

TEST(GpuWideTest, LimitsPastThirtyTwoBitsGiveTheCpusBytesInEveryLook) {
  const auto engine = Open("cuda", 2);
  ASSERT_TRUE(engine);
  for (RenderOptions options : EveryLook()) {
    options.iterations = options.format == Format::kCounts ? UINT32_MAX : kMaxIterationLimit;
    for (FrameSpec frame : {View("-0.6", "0.3", "1.3", 13, 9), VeryDeepViews().front()}) {
      frame.options = options;
      frame.width = 13;
      frame.height = 9;
      ExpectCpusResult(frame, RenderOn(*engine, frame));
    }
  }
}

// In the neck of a minibrot of period P, at -3/4 + e i in its own plane, the count is P pi / e. A
// pixel is black unless its count is below the limit.
TEST(GpuWideTest, CountAboveThirtyTwoBitsIsThatWhichPiGives) {
  SearchPlan search = SearchPlan::Create(SearchAround({"-1.7499999", "0", "1e-70"}), {}).value();
  while (!search.Advance()) {
  }
  const Minibrot copy = search.Result().value();
  constexpr int kBits = 1024;
  mpf_class nucleus(copy.re(), kBits), scale(0, kBits);
  for (int pass = 0; pass < 3; ++pass) {
    mpf_class z(nucleus), by_c(1, kBits), by_z1(1, kBits);
    for (uint32_t step = 1; step < copy.period(); ++step) {
      by_c = 2 * z * by_c + 1;
      by_z1 *= 2 * z;
      z = z * z + nucleus;
    }
    nucleus -= z / by_c;
    scale = 1 / (by_c * by_z1);
  }
  constexpr double kCount = 6e9;
  const mpf_class re = nucleus - 0.75 * scale;
  const mpf_class im = copy.period() * std::numbers::pi / kCount * scale;
  const auto text = [](const mpf_class& x) { return FormatDecimal(mpq_class(x), 250); };
  const auto is_black = [&](Engine& engine, double limit) {
    const FrameSpec frame =
        View(text(re), text(im), text(abs(scale)), 1, 1,
             {.iterations = static_cast<int64_t>(limit), .palette = "ffffff,ffffff"});
    return oracle::DecodePng(RenderOn(engine, frame).value().bytes).pixels[0][0] == 0;
  };
  for (const char* devices : {"cpu", "cuda"}) {
    const auto engine = Open(devices, 1);
    ASSERT_TRUE(engine);
    EXPECT_TRUE(is_black(*engine, kCount * 0.9999)) << devices;
    EXPECT_FALSE(is_black(*engine, kCount * 1.0001)) << devices;
    const FrameSpec frame = View(text(re), text(im), text(abs(scale)), 1, 1,
                                 {.iterations = kMaxIterationLimit, .format = Format::kSamples});
    const oracle::Sample sample = oracle::DecodeSamples(RenderOn(*engine, frame)->bytes)[0];
    EXPECT_NEAR(static_cast<double>(sample.count), kCount, kCount * 1e-4) << devices;
  }
}

TEST(GpuSurveyTest, ItFindsWhatTheCpuFinds) {
  const auto engine = Open("cuda", 2);
  ASSERT_TRUE(engine);
  for (const FrameSpec& frame :
       {View("-0.6", "0.3", "1.3", 16, 9), View("0", "1", "1e-60", 3, 4)}) {
    EXPECT_EQ(SurveyOn(*engine, frame).value().curve(),
              SurveyOn(*CpuEngine(), frame).value().curve());
  }
}

TEST(GpuRestyleTest, KeptSamplesGiveTheBytesOfAFreshRender) {
  for (const char* devices : {"cpu", "cuda"}) {
    for (const RenderOptions& look : std::vector<RenderOptions>{
             {}, {.shading = Shading::kRelief, .antialias = 2}, {.shading = Shading::kSlope}}) {
      for (const int z : {20, 60}) {
        Engine engine({.costly_tile_time = {}},
                      OpenDevices(devices, {.streams = 1}).value().devices);
        TileSpec tile = DeepTile(z, 0, 0, 128);
        tile.options = look;
        tile.options.iterations = kMaxIterationLimit;
        const int64_t file_bytes = std::ssize(RenderOn(engine, tile).value().bytes);
        EXPECT_GT(engine.activity().cache_bytes, file_bytes + int64_t{128} * 128 * 12) << devices;
        tile.options.palette = "ember";
        tile.options.curve = "0:0,50:1";
        ExpectCpusResult(tile, RenderOn(engine, tile));
      }
    }
  }
}

TEST(CpuTargetsTest, EveryInstructionSetGivesTheSameBytesDeepAndInEveryLight) {
  std::vector<FrameSpec> frames = EveryShadingAtEveryAntialias();
  std::ranges::copy(VeryDeepViews(), std::back_inserter(frames));
  std::ranges::copy(SmallFormulaViews(Format::kSamples, 27), std::back_inserter(frames));
  for (const FrameSpec& frame : frames) {
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      const Rendered rendered = RenderOnCpu(frame);
      hwy::SetSupportedTargetsForTest(0);
      ExpectCpusResult(frame, rendered);
    }
  }
}

TEST(CpuThreadsTest, AnyNumberOfThreadsGivesTheSameBytes) {
  const FrameSpec frame = View("-0.7453", "0.1127", "0.01", 701, 403, {.iterations = 500});
  for (const int threads : {2, 3, 16})
    ExpectCpusResult(frame, RenderOn(*Open("cpu", 1, threads), frame));
}

}  // namespace
}  // namespace mandel
