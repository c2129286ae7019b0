#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <numbers>
#include <vector>

#include "formats/curve.h"
#include "formats/schema.h"
#include "gmock/gmock.h"
#include "tests/engine/rig.h"
#include "tests/oracle/picture.h"
#include "tests/oracle/reference_cases.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

v1::SurveyResponse SurveyOf(const FrameSpec& frame, const PlanLimits& limits = {}) {
  return SurveyOn(*CpuEngine(), frame, limits).value();
}

TEST(SurveyTest, EveryReferenceViewIsNeitherBlackNorFlatNorNoisy) {
  for (const oracle::ReferenceCase& view : oracle::ReferenceCases()) {
    if (!std::holds_alternative<FrameSpec>(view.request)) continue;
    SCOPED_TRACE(view.name);
    FrameSpec frame = std::get<FrameSpec>(view.request);
    frame.width = 720;
    frame.height = 540;
    frame.options = {};
    const v1::SurveyResponse survey = SurveyOf(frame);
    const Curve curve = ParseCurve(survey.curve()).value();
    const uint64_t limit = schema::IterationsOf(survey);
    // Rows from top to bottom, with room to escape far later.
    frame.options = {.iterations = 16 * limit, .format = Format::kSamples};
    const auto engine = CpuEngine();
    std::vector<double> places, steps;
    int samples = 0, wrongly_black = 0;
    for (int row = 7; row < 540; row += 36) {
      frame.region = {0, row, 720, 1};
      double last = NAN;
      for (const oracle::Sample& sample : oracle::DecodeSamples(RenderOn(*engine, frame)->bytes)) {
        ++samples;
        if (std::isnan(sample.smooth)) continue;
        wrongly_black += sample.count >= limit;
        places.push_back(PlaceOf(curve, sample.smooth));
        if (!std::isnan(last)) steps.push_back(std::abs(places.back() - last));
        last = places.back();
      }
    }
    EXPECT_LT(wrongly_black, samples / 500);
    if (places.size() < 500) continue;
    std::ranges::sort(places);
    std::ranges::sort(steps);
    EXPECT_THAT(places[places.size() * 49 / 50] - places[places.size() / 50],
                testing::AllOf(testing::Gt(0.5), testing::Lt(3)));
    EXPECT_LT(steps[steps.size() / 2], 0.08);
  }
}

TEST(SurveyTest, ItDependsOnTheViewAndItsShapeAlone) {
  FrameSpec frame = std::get<FrameSpec>(oracle::FindCase("e50").request);
  frame.options = {};
  frame.width = 480;
  frame.height = 270;
  const std::string first = SurveyOf(frame).SerializeAsString();
  frame.width = 3840;
  frame.height = 2160;
  frame.flip = true;
  frame.region = {5, 6, 7, 8};
  const auto warm = CpuEngine({.threads = 3});
  ASSERT_THAT(RenderOn(*warm, frame), IsOk());
  EXPECT_EQ(SurveyOn(*warm, frame)->SerializeAsString(), first);
}

TEST(SurveyTest, ItTellsTheInsideFromWhatNeedsThousandsOfTimesMore) {
  for (const char* radius : {"1e-3", "1e-30", "1e-500"}) {
    const FrameSpec bulb = View("-0.1226", "0.7449", radius, 16, 9);
    const v1::SurveyResponse survey = SurveyOf(bulb);
    EXPECT_EQ(survey.inside(), 1);
    EXPECT_EQ(survey.iterations(), MustPlan(bulb).options.iterations());
  }
  // Points near -0.75 + ei escape after pi / e iterations. The default limit here is 26,000.
  const v1::SurveyResponse neck = SurveyOf(View("-0.75", "3e-7", "1e-30", 16, 9));
  EXPECT_EQ(neck.inside() + neck.undecided(), 0);
  EXPECT_THAT(neck.iterations() / (std::numbers::pi / 3e-7),
              testing::AllOf(testing::Gt(1), testing::Lt(32)));
}

TEST(SurveyTest, ItSaysWhenTheServersLimitsStopIt) {
  const FrameSpec neck = View("-0.75", "1e-9", "1e-30", 16, 9);
  const v1::SurveyResponse capped = SurveyOf(neck, {.max_iterations = 100'000});
  EXPECT_EQ(capped.undecided(), 1);
  EXPECT_EQ(capped.reach(), 100'000U);
  EXPECT_EQ(SurveyOf(View("-0.75", "1e-9", "1e-30", 16, 9, {.iterations = 5000})).reach(), 80'000U);
  const v1::SurveyResponse cramped = SurveyOn(*CpuEngine({.memory_bytes = 16 << 20}), neck).value();
  EXPECT_EQ(cramped.undecided(), 1);
  EXPECT_GT(cramped.reach(), 26'000U);
}

TEST(SurveyTest, AStripOfAnyThinnessHasSamplesAndASurvey) {
  for (const FrameSpec& strip :
       {FrameSpec{FrameSpec::Bounds{"-2", "0.5", "0.3", "0.3000000000001"}, 100, 1},
        FrameSpec{FrameSpec::Bounds{"0.1", "0.1000000000001", "-1", "1"}, 1, 100}}) {
    EXPECT_THAT(SurveyOf(strip).inside(), testing::AllOf(testing::Gt(0.2), testing::Lt(0.7)));
    FrameSpec samples = strip;
    samples.options.format = Format::kSamples;
    EXPECT_THAT(PlanFrame(samples, {}), IsOk());
  }
}

TEST(SurveyTest, CancellingItGivesEverythingBack) {
  const auto engine = CpuEngine();
  v1::SurveyRequest request;
  *request.mutable_centre() = ToMessage(EndlessFrame(16, 9)).centre();
  SurveyOrder<v1::SurveyResponse> order = SurveyView(request, {});
  const auto running = std::make_shared<std::atomic<bool>>();
  order.on_progress = [running](const v1::SurveyProgress& progress) {
    *running = *running || progress.reach() > 100'000;
    running->notify_all();
  };
  std::promise<absl::Status> ended;
  const auto survey = engine->RunSurvey<v1::SurveyResponse>(
      std::move(order), [&ended](const auto& result) { ended.set_value(result.status()); });
  running->wait(false);
  survey->Cancel();
  EXPECT_TRUE(absl::IsCancelled(ended.get_future().get()));
  // With one worker, this waits for whatever turn was under way.
  ASSERT_THAT(RenderOn(*engine, View("0", "0", "1", 1, 1)), IsOk());
  EXPECT_EQ(engine->activity().open_requests, 0);
}

// Chaos and a Siegel disc stay bound without ever settling.
TEST(SurveyTest, EndsOnceNothingMoreEscapesFromAnotherFractal) {
  for (const Fractal& fractal : {Fractal{v1::FORMULA_BURNING_SHIP}, Fractal{v1::FORMULA_CELTIC},
                                 Fractal{.julia = "-0.390540870218,-0.586787907347"}}) {
    FrameSpec frame =
        View("-0.4", "-0.3", "1.6", 96, 64, {.format = Format::kCounts, .fractal = fractal});
    const v1::SurveyResponse survey = SurveyOn(*CpuEngine(), frame).value();
    EXPECT_LT(survey.reach(), 20'000'000U);
    EXPECT_EQ(survey.undecided(), 0);
    const auto black_at = [&](uint32_t limit) {
      frame.options.iterations = limit;
      return std::ranges::count(oracle::DecodeCounts(RenderOnCpu(frame).bytes), limit);
    };
    EXPECT_LT(black_at(survey.iterations()) - black_at(16 * survey.iterations()), 96 * 64 / 500);
  }
}

// Nothing escapes between the first thousand steps and the 31,000th, and then all the rest does.
TEST(SurveyTest, WaitsForAJuliaSetsGate) {
  const FrameSpec frame = View("0", "0", "1.5", 16, 9, {.fractal = {.julia = "0.25000001,0"}});
  const v1::SurveyResponse survey = SurveyOn(*CpuEngine(), frame).value();
  EXPECT_GT(survey.iterations(), 31'416U);
  EXPECT_EQ(survey.inside(), 0);
}

TEST(SurveyTest, GoesByTheAreaThatATransformGives) {
  const FrameSpec small = View("0", "1", "1e-40", 16, 9);
  const FrameSpec scaled = View("0", "1", "1e-10", 16, 9, {.transform = "1e-30,0,0,1e-30"});
  EXPECT_EQ(SurveyOn(*CpuEngine(), scaled)->iterations(),
            SurveyOn(*CpuEngine(), small)->iterations());
  EXPECT_EQ(SurveyOn(*CpuEngine(), scaled)->curve(), SurveyOn(*CpuEngine(), small)->curve());
}

}  // namespace
}  // namespace mandel
