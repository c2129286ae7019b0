// Exponential maps, against plain iteration in MPFR.

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "formats/curve.h"
#include "formats/schema.h"
#include "gmock/gmock.h"
#include "kernels/exact/reference_builder.h"
#include "server/plan/curve_fit.h"
#include "server/plan/survey.h"
#include "tests/engine/exact_views.h"
#include "tests/oracle/exact_view.h"
#include "tests/oracle/reference_cases.h"

namespace mandel {
namespace {

using testing::HasSubstr;

FrameSpec MapOf(const std::string& name, int width, Format format = Format::kCounts) {
  FrameSpec map = MapDownTo(std::get<FrameSpec>(oracle::FindCase(name).request), width);
  map.options.format = format;
  return map;
}

NumberType TypeOfRow(const Plan& plan, int row) {
  return plan.SamplingOf({0, row, 1, 1}).number_type;
}

TEST(MapTest, CountsAreExactOnBothSidesOfEachChangeOfNumberType) {
  for (const char* name : {"e14", "e39", "ship_near_e50", "power3_mini_e40", "julia_e40"}) {
    FrameSpec map = MapOf(name, 2000);
    map.options.iterations = std::min<int64_t>(*map.options.iterations, 3000);
    map.height = std::min<int64_t>(map.height, 12'000);
    const Plan plan = MustPlan(map);
    std::set<NumberType> types = {TypeOfRow(plan, 0)};
    for (int row = 1; row < map.height; ++row) {
      if (!types.insert(TypeOfRow(plan, row)).second) continue;
      map.region = {0, row - 1, map.width, 2};
      const std::vector<uint32_t> counts = CountsOf(map);
      int stable = 0;
      for (int i = 0; i < std::ssize(counts); i += 83) {
        const auto exact = oracle::StableCount(map, i % 2000, row - 1 + i / 2000);
        stable += exact.has_value();
        EXPECT_EQ(counts[i], exact.value_or(counts[i])) << name << " row " << row << " " << i;
      }
      EXPECT_GT(stable, 10) << name;
    }
    EXPECT_GE(types.size(), 2U) << name;
    EXPECT_TRUE(types.contains(NumberType::kPerturbation)) << name;
  }
}

TEST(MapTest, OneReferenceOrbitIsRightForTheWholeWayOfEveryFormula) {
  for (const char* name :
       {"e28", "e39", "ship_mini_e31", "tricorn_mini_e60", "celtic_near_e28", "buffalo_mini_e41",
        "power5_near_e265", "power8_mini_e31", "julia_at_zero_e25", "julia_e320", "julia_ship_e30",
        "stretched_e39", "turned_ship_near_e31"}) {
    SCOPED_TRACE(name);
    FrameSpec map = MapOf(name, 37);
    map.flip = map.height % 2 == 0;
    EXPECT_GT(Distinct(CheckCounts(map, 50)), 5U);
  }
}

// Its cycles are far shorter than the orbit, and beside its cusps points linger long and escape.
TEST(MapTest, ACopyOnTheWayHasTheCountsThatItsOwnOrbitGives) {
  const FrameSpec copy = CopyIn(View("0", "1", "1e-10", 32, 32), 3000).value();
  // A copy of a copy, whose period is many times the first one's.
  std::mt19937 random(20);
  FrameSpec beside = CopyIn(ZoomAtRandom(copy, 400, random), 1).value();
  beside.options.iterations = copy.options.iterations;
  FrameSpec deep = MapDownTo(beside, 400);
  FrameSpec own = deep;
  own.height = MapDownTo(copy, 400).height + 100;
  deep.region = own.region = {0, own.height - 300, 400, 300};
  const Reference reference = BuildReference(*MustPlan(deep).reference);
  ASSERT_GT(reference.view().length, 4 * BuildReference(*MustPlan(own).reference).view().length);
  const std::vector<uint32_t> counts = CountsOf(deep);
  const std::vector<uint32_t> expected = CountsOf(own);
  const auto limit = static_cast<uint32_t>(*copy.options.iterations);
  EXPECT_GT(std::ranges::count(expected, limit), 500);
  EXPECT_EQ(std::ranges::count(counts, limit), std::ranges::count(expected, limit));
  const Sampling sampling =
      MustPlan(deep).SamplingOf({0, static_cast<int>(own.height) - 200, 1, 1});
  EXPECT_GT(Lap::For(reference.ViewFor(sampling), sampling).most_norm, 0);
  EXPECT_LT(reference.ViewFor(sampling).needed_length, reference.view().length / 4);
}

TEST(MapTest, SmoothCountsAndDistancesAreInThePicturesOwnPixels) {
  for (const char* name : {"e28", "turned_ship_near_e31", "julia_e40"}) {
    FrameSpec map = MapOf(name, 61, Format::kSamples);
    map.flip = name[0] == 'e';
    const std::vector<oracle::Sample> samples = oracle::DecodeSamples(RenderOnCpu(map).bytes);
    int checked = 0;
    for (int i = 0; i < std::ssize(samples); i += static_cast<int>(samples.size() / 60)) {
      const auto [row, column] = std::div(i, 61);
      // The smooth count has no slope where it is held at 1.
      if (!(samples[i].smooth > 1.01) || !oracle::StableCount(map, column, row)) continue;
      SCOPED_TRACE(testing::Message() << name << " " << column << "," << row);
      ExpectWithinTolerance(samples[i], ExactSample(map, column, row));
      ++checked;
    }
    EXPECT_GT(checked, 15);
  }
}

TEST(MapTest, ARegionHasTheWholeMapsPixelsInEveryLook) {
  std::mt19937 random(20);
  for (const RenderOptions& look : {RenderOptions{.shading = Shading::kRelief, .antialias = 2},
                                    {.shading = Shading::kDistance, .antialias = 3},
                                    {.format = Format::kPng8}}) {
    const FrameSpec map = MapDownTo(View("0", "1", "1e-20", 1, 1, look), 90);
    const oracle::Picture whole = oracle::DecodePng(RenderOnCpu(map).bytes);
    EXPECT_THAT(whole.record, HasSubstr(R"("version":2)"));
    for (int round = 0; round < 6; ++round) {
      const int x = random() % 90;
      const int y = random() % whole.height;
      const int rows = 1 + random() % (whole.height - y);
      FrameSpec part = map;
      part.region = {x, y, 90 - x, rows};
      EXPECT_TRUE(oracle::DecodePng(RenderOnCpu(part).bytes).pixels ==
                  whole.Crop(x, y, 90 - x, rows));
    }
  }
}

TEST(MapTest, MapsOfAnyWidthAndTheirSurveyShareOneReferenceOrbit) {
  FrameSpec map = MapOf("e39", 16);
  const int64_t height = map.height;
  const ReferenceSpec spec = *MustPlan(map).reference;
  Survey survey = Survey::Before(ToMessage(map), {}).value();
  ReferenceSpec surveyed = *survey.view().NextRound()->reference;
  surveyed.limit = spec.limit;
  EXPECT_TRUE(surveyed == spec);
  for (const int times : {3, 4096}) {
    map.width = int64_t{16} * times;
    map.height = height * times;
    map.region = {0, map.height / 2, 1, 1};
    EXPECT_TRUE(MustPlan(map).reference == spec);
  }
  map.region = {0, 0, 1, 1};
  EXPECT_FALSE(MustPlan(map).reference);
}

TEST(MapTest, TheLastRowsOfTheTallestAndTheNarrowestMapsAreExact) {
  for (const auto& [width, height] : {std::pair(65'536, 1 << 22), {1, 70}, {3, 200}}) {
    FrameSpec map = View("0", "1", "1", width, height,
                         {.iterations = 2000, .format = Format::kCounts, .exponential = true});
    map.region = {width / 3, height - 20, 1, 20};
    const std::vector<uint32_t> counts = CountsOf(map);
    const int column = width / 3;
    for (int row = 0; row < 20; ++row) {
      EXPECT_EQ(counts[row], oracle::ExactEscape(map, column, height - 20 + row).count);
    }
  }
}

TEST(MapTest, WhatCannotBeAMapIsRefusedByName) {
  const RenderOptions options = {.exponential = true};
  const auto refusal = [](const auto& plan) { return std::string(plan.status().message()); };
  EXPECT_THAT(refusal(PlanTile({0, "0", "0", 64, options}, {})), HasSubstr("projection is only"));
  FrameSpec map = View("0", "1", "1", 100, 70'000, options);
  EXPECT_THAT(refusal(PlanFrame(map, {})), HasSubstr("height must be at most 65536"));
  map.region = {0, 0, 1, 1};
  map.height = 1 << 28;
  EXPECT_THAT(refusal(PlanFrame(map, {})), HasSubstr("the last row gives too deep"));
  ++map.height;
  EXPECT_THAT(refusal(PlanFrame(map, {})), HasSubstr("height must be from 1 to 268435456"));
  map.height = 100;
  map.view = FrameSpec::Bounds{"0", "1", "0", "1"};
  EXPECT_THAT(refusal(PlanFrame(map, {})), HasSubstr("view must be a centre"));
}

TEST(MapTest, ItsSurveyLeavesNoDepthBlackFlatOrNoisy) {
  for (const char* name : {"e39", "e318", "ship_near_e50"}) {
    FrameSpec map = MapOf(name, 1000, Format::kSamples);
    map.options.iterations.reset();
    const auto engine = CpuEngine();
    const v1::SurveyResponse survey = SurveyOn(*engine, map).value();
    const Curve curve = ParseCurve(survey.curve()).value();
    map.options.iterations = schema::IterationsOf(survey);
    for (int64_t top = map.height / 6; top + 400 < map.height; top += map.height / 9) {
      SCOPED_TRACE(testing::Message() << name << " row " << top);
      std::vector<double> places, steps;
      // About what one screen shows.
      for (int64_t row = top; row < top + 400; row += 50) {
        map.region = {0, row, 1000, 1};
        for (const oracle::Sample& sample : oracle::DecodeSamples(RenderOn(*engine, map)->bytes)) {
          if (std::isnan(sample.smooth)) continue;
          places.push_back(PlaceOf(curve, sample.smooth));
          if (places.size() > 1) steps.push_back(std::abs(places.back() - places.end()[-2]));
        }
      }
      ASSERT_GT(places.size(), 7000U);
      std::ranges::sort(places);
      std::ranges::sort(steps);
      EXPECT_GT(places[places.size() * 49 / 50] - places[places.size() / 50], 0.3);
      EXPECT_LT(steps[steps.size() / 2], 0.06);
    }
  }
}

TEST(JoinCurvesTest, AViewWithHigherCountsExtendsTheDeeperOnesAndOneFarOutsideHasNoSay) {
  const Curve smooth = {{950, 0}, {950.01, 0.5}, {950.02, 1}};
  const Curve deep = {{900, 0}, {910, 1}, {1000, 2}};
  const Curve home = {{1, 0},   {2, 0.1}, {3, 0.2},  {4, 0.3},
                      {5, 0.4}, {6, 0.5}, {5000, 1}, {9000, 2}};
  const std::vector<Curve> views = {smooth, deep, home};
  EXPECT_EQ(FormatCurve(JoinCurves(views, std::vector<int64_t>{4, 2, 0})),
            "1:-0.1798,900:0,910:1,1000:2,5000:2.8002,9000:3.8002");
}

}  // namespace
}  // namespace mandel
