#include <algorithm>
#include <cmath>
#include <complex>
#include <format>
#include <numbers>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "server/plan/search_plan.h"
#include "tests/engine/rig.h"
#include "tests/oracle/exact_view.h"
#include "tests/oracle/picture.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using oracle::DecodeCounts;

absl::StatusOr<Minibrot> Find(const std::string& re, const std::string& im,
                              const std::string& radius) {
  absl::StatusOr<SearchPlan> plan = SearchPlan::Create(SearchAround({re, im, radius}), {});
  if (!plan.ok()) return plan.status();
  while (!plan->Advance()) {
  }
  return plan->Result();
}

absl::StatusOr<Minibrot> FindNear(std::complex<double> centre, double radius) {
  return Find(std::format("{}", centre.real()), std::format("{}", centre.imag()),
              std::format("{}", radius));
}

TEST(MinibrotTest, KnownCopiesAreFound) {
  const Minibrot airship = Find("-1.75", "0.001", "0.01").value();
  EXPECT_EQ(airship.period(), 3U);
  EXPECT_NEAR(std::stod(airship.re()), -1.7548776662466927, 1e-10);
  EXPECT_EQ(airship.im(), "0");
  EXPECT_NEAR(std::stod(airship.size()), 0.019, 0.001);
  EXPECT_FALSE(airship.bulb());
  EXPECT_EQ(Find("-1.6", "0", "0.2")->period(), 3U);
  EXPECT_EQ(Find("-1.749868789778563", "0", "1e-11")->period(), 120U);
  EXPECT_EQ(Find("0.3", "0.2", "1e6")->period(), 1U);
  const Minibrot deep = Find("0", "1", "1e-100").value();
  EXPECT_EQ(deep.period(), 267U);
  EXPECT_FALSE(deep.bulb());
  EXPECT_NEAR(std::stod(deep.size()), 2e-200, 1e-200);
}

TEST(MinibrotTest, PeriodIsTheNucleussOwnFromAnywhereAroundIt) {
  std::mt19937 random(9);
  for (const Minibrot& known :
       {Find("-1.75", "0", "0.01").value(), Find("0", "1", "1e-30").value()}) {
    for (int i = 0; i < 30; ++i) {
      // From inside its cardioid, with the nucleus just beyond one radius.
      const FrameSpec around = {.view = ViewOf(known), .width = 100, .height = 100};
      const int right = 1 + random() % 3, down = random() % 3;
      const auto area = std::get<FrameSpec::Centre>(
          oracle::ZoomedIn(around, 49 + right, 49 + down, 51 / std::hypot(right - 0.5, down - 0.5))
              .view);
      const Minibrot found = Find(area.re, area.im, area.radius).value();
      EXPECT_EQ(found.period(), known.period());
      EXPECT_EQ(found.size(), known.size());
    }
  }
}

TEST(MinibrotTest, ACopyIsFoundAroundACuspANeckOrAPointInside) {
  for (const auto& [re, im, radius] : {FrameSpec::Centre{"0.25", "0", "0.001"},
                                       {"0.25", "0", "0.1"},
                                       {"-1.75", "0", "0.001"},
                                       {"-0.75", "0", "0.01"},
                                       {"-1.25", "0", "0.001"},
                                       {"0.28", "0.02", "0.015"},
                                       {"-0.1", "0.6", "0.08"}}) {
    SCOPED_TRACE(re);
    const Minibrot found = Find(re, im, radius).value();
    const std::complex c(std::stod(found.re()), std::stod(found.im()));
    EXPECT_LE(abs(c - std::complex(std::stod(re), std::stod(im))), 2 * std::stod(radius));
    // Its orbit first comes back to 0 after one period.
    uint32_t steps = 1;
    for (auto z = c; abs(z) > 1e-6 && steps <= found.period(); ++steps) z = z * z + c;
    EXPECT_EQ(steps, found.period());
  }
}

TEST(MinibrotTest, EachBulbOfTheCardioidIsFoundWithItsOwnPeriod) {
  for (uint32_t period = 2; period <= 120; ++period) {
    const std::complex multiplier = std::polar(1.0, 2 * std::numbers::pi / period);
    const std::complex root = multiplier * (2.0 - multiplier) / 4.0;
    const double size = std::sin(std::numbers::pi / period) / (period * period);
    const std::complex outward = multiplier * (1.0 - multiplier);
    const std::complex centre = root + size * outward / abs(outward);
    const Minibrot found = FindNear(centre, size / 2).value();
    EXPECT_EQ(found.period(), period);
    EXPECT_TRUE(found.bulb()) << period;
  }
}

// The period of each nucleus up to `most`, by Newton's method from a grid.
std::vector<std::pair<uint32_t, std::complex<double>>> NucleiUpTo(uint32_t most) {
  std::vector<std::pair<uint32_t, std::complex<double>>> nuclei;
  for (uint32_t period = 1; period <= most; ++period) {
    for (int start = 0; start < 256; ++start) {
      std::complex c = std::polar(2.0, start * std::numbers::pi / 128), z = c;
      for (int pass = 0; pass < 200 && abs(z) > 1e-11; ++pass) {
        std::complex<double> by_c = z = 0;
        for (uint32_t i = 0; i < period; ++i) by_c = 2.0 * z * by_c + 1.0, z = z * z + c;
        c -= z / by_c;
      }
      const auto is_same = [&](const auto& known) { return abs(known.second - c) < 1e-8; };
      if (abs(z) <= 1e-11 && std::ranges::none_of(nuclei, is_same)) nuclei.emplace_back(period, c);
    }
  }
  return nuclei;
}

TEST(MinibrotTest, NoLowerPeriodLiesInAWideView) {
  const auto nuclei = NucleiUpTo(6);
  ASSERT_EQ(nuclei.size(), 1 + 1 + 3 + 6 + 15 + 27U);
  std::mt19937 random(4);
  std::uniform_real_distribution<double> share(0, 1);
  for (int i = 0; i < 1000; ++i) {
    const auto& [period, nucleus] = nuclei[random() % nuclei.size()];
    const double radius = std::pow(10, -3 * share(random));
    const std::complex centre = nucleus + std::polar(radius * share(random), 7 * share(random));
    ASSERT_LE(FindNear(centre, radius).value().period(), period) << centre << " " << radius;
  }
}

TEST(MinibrotTest, DeepInACuspItGivesUpAfterAboutOneOrbit) {
  constexpr int kSteps = 32'000;
  SearchPlan plan =
      SearchPlan::Create(SearchAround({"0.25", "0", "1e-60"}), {.max_iterations = kSteps}).value();
  int turns = 0;
  while (!plan.Advance()) ++turns;
  EXPECT_THAT(plan.Result(), StatusIs(absl::StatusCode::kNotFound));
  EXPECT_LT(turns, 2 * kSteps / 14) << "A turn has 14 steps at this depth";
}

TEST(MinibrotTest, NoneIsFoundOutsideTheSetOrDeepInsideIt) {
  const auto none = StatusIs(absl::StatusCode::kNotFound);
  EXPECT_THAT(Find("1", "1", "0.01"), none);
  EXPECT_THAT(Find("-0.3", "0.1", "1e-50"), none);
  EXPECT_THAT(Find("0", "1", "0"),
              StatusIs(absl::StatusCode::kInvalidArgument, testing::StartsWith("radius")));
  EXPECT_THAT(Find("0", "1", "1e-300100"),
              StatusIs(absl::StatusCode::kInvalidArgument, testing::StartsWith("radius")));
}

TEST(MinibrotTest, BulbsCanBePassedOver) {
  for (const auto& area : {FrameSpec::Centre{"-1.3", "0.05", "0.2"}, {"-0.12", "0.8", "0.25"}}) {
    v1::FindMinibrotRequest request = SearchAround(area);
    ASSERT_TRUE(Find(area.re, area.im, area.radius)->bulb());
    request.set_copies_only(true);
    SearchPlan plan = SearchPlan::Create(request, {}).value();
    while (!plan.Advance()) {
    }
    EXPECT_FALSE(plan.Result().value().bulb()) << area.re;
  }
}

// The views are of whole copies, and of places on their edges at up to 700 times that scale.
TEST(MinibrotTest, RandomViewsAroundCopiesHaveTheExactCountsAndNothingInsideEscapes) {
  constexpr int kSide = 16;
  std::mt19937 random(17);
  int stable = 0;
  for (int round = 0; round < 12; ++round) {
    const std::string radius = std::format("{}e-{}", 1 + random() % 9, 9 + random() % 12);
    const Minibrot copy = (round % 2 == 0 ? Find("0", "1", radius)
                                          : Find(std::format("-1.9{}", random()), "0", radius))
                              .value();
    const int64_t far = int64_t{1500} * copy.period();
    FrameSpec frame = {.view = ViewOf(copy),
                       .width = kSide,
                       .height = kSide,
                       .options = {.iterations = far, .format = Format::kCounts}};
    std::vector<uint32_t> counts = DecodeCounts(RenderOnCpu(frame).bytes);
    // The first pixel inside whose neighbour is not.
    const auto edge = [&](int from) {
      for (int i = 0; i < kSide * kSide; ++i) {
        const int at = (from + i) % (kSide * kSide - 1);
        if (counts[at] == far && counts[at + 1] < far) return at;
      }
      return kSide * kSide / 2;
    };
    for (int level = round % 4 * 2; level > 0; --level) {
      const int at = edge(static_cast<int>(random() % 256));
      const int row = at / kSide;
      frame = oracle::ZoomedIn(frame, at % kSide + 0.5, row, 3);
      counts = DecodeCounts(RenderOnCpu(frame).bytes);
    }
    SCOPED_TRACE(MustPlan(frame).record);
    for (int i = 0; i < 2; ++i) {
      const int at = edge(static_cast<int>(random() % 256));
      const int row = at / kSide;
      EXPECT_EQ(oracle::ExactEscape(frame, at % kSide, row).count == far, counts[at] == far) << at;
    }
    for (int at = round; at < kSide * kSide; at += 13) {
      const auto exact =
          counts[at] < far / 20 ? oracle::StableCount(frame, at % kSide, at / kSide) : std::nullopt;
      stable += exact.has_value();
      EXPECT_EQ(counts[at], exact.value_or(counts[at])) << at;
    }
  }
  EXPECT_GT(stable, 10);
}

TEST(MinibrotTest, ItsViewShowsTheCopyWithTheExactCounts) {
  constexpr int kSide = 32;
  for (const auto& [re, im, radius] :
       {FrameSpec::Centre{"0", "1", "1e-20"}, {"0", "1", "1e-160"}, {"-2", "0", "1e-40"}}) {
    const Minibrot found = Find(re, im, radius).value();
    FrameSpec frame = {.view = ViewOf(found),
                       .width = kSide,
                       .height = kSide,
                       .options = {.iterations = found.iterations(), .format = Format::kCounts}};
    const Rendered rendered = RenderOnCpu(frame);
    // The set's area is 1.5, and the view's 4.5 squared.
    const auto inside = std::ranges::count(DecodeCounts(rendered.bytes), found.iterations());
    EXPECT_NEAR(inside, kSide * kSide * 1.5 / (4.5 * 4.5), 12) << radius;
    EXPECT_LT(rendered.report.undecided, 0.035);

    frame.options.iterations = 40 * found.period();
    frame = oracle::ZoomedIn(frame, 19, 14, 3);  // Off centre, with some of the inside.
    // Counts here change by many within 1/64 of a pixel, so that is the tolerance.
    const std::vector<uint32_t> counts = DecodeCounts(RenderOnCpu(frame).bytes);
    std::set<uint32_t> seen;
    for (int i = 0; i < kSide * kSide; i += 43) {
      const int row = i / kSide;
      const auto exact = [&](double right, double down) -> double {
        return oracle::ExactEscape(frame, i % kSide + right / 64, row + down / 64).count;
      };
      const double middle = exact(0, 0);
      EXPECT_NEAR(counts[i], middle, std::hypot(exact(1, 0) - middle, exact(0, 1) - middle))
          << radius << " " << i;
      seen.insert(counts[i]);
    }
    EXPECT_TRUE(seen.contains(40 * found.period())) << radius;
    EXPECT_GT(seen.size(), 5U) << radius;
  }
}

}  // namespace
}  // namespace mandel
