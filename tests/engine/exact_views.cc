#include "tests/engine/exact_views.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "absl/log/absl_log.h"
#include "formats/decimal.h"
#include "gtest/gtest.h"
#include "kernels/exact/rational.h"
#include "tests/oracle/exact_view.h"
#include "tests/oracle/picture.h"

namespace mandel {

std::vector<uint32_t> CountsOf(const Request& request) {
  return oracle::DecodeCounts(RenderOnCpu(request).bytes);
}

FrameSpec ViewAt(const std::string& re, const std::string& im, int bits, int limit,
                 const Fractal& fractal) {
  const mpq_class radius = ScaleByPowerOfTwo(mpq_class(10'001, 10'000) * kViewSide / 2, -bits);
  return View(re, im, FormatDecimal(radius, 20), kViewSide, kViewSide,
              {.iterations = limit, .format = Format::kCounts, .fractal = fractal});
}

std::optional<FrameSpec> HalveAtRandom(const FrameSpec& frame, bool anywhere,
                                       std::mt19937& random) {
  const std::vector<uint32_t> counts = CountsOf(frame);
  std::vector<int> peaks;
  // At a high power, counts climb slowly, and the set may have no filament to be seen.
  for (int sharpness = 2; peaks.empty() && sharpness > 0; --sharpness) {
    for (int i = kViewSide; i < kViewSide * (kViewSide - 1); ++i) {
      const auto [low, high] = std::minmax(counts[i - 1], counts[i + 1]);
      const bool peak = sharpness == 2 ? counts[i] > high + 1 : counts[i] > low + 1;
      const bool within = i % kViewSide > 0 && i % kViewSide < kViewSide - 1;
      if (peak && within && counts[i] < *frame.options.iterations) peaks.push_back(i);
    }
  }
  if (peaks.empty()) return std::nullopt;
  std::ranges::stable_sort(peaks, {}, [&](int i) { return counts[i]; });
  const int pick = peaks[random() % (anywhere ? peaks.size() : peaks.size() / 2 + 1)];
  const auto [row, column] = std::div(pick, kViewSide);
  return oracle::ZoomedIn(frame, column, row, 2);
}

FrameSpec ZoomAtRandom(const FrameSpec& start, int levels, std::mt19937& random) {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    std::optional<FrameSpec> frame = start;
    for (int level = 0; frame && level < levels; ++level) {
      frame = HalveAtRandom(*frame, level < 3, random);
    }
    if (frame) return *frame;
  }
  ABSL_LOG(FATAL) << "No boundary in " << MustPlan(start).record;
}

NumberType TypeOf(const FrameSpec& frame) { return MustPlan(frame).whole.sampling.number_type; }

std::vector<FrameSpec> ViewsAtSwitches(const FrameSpec& start, std::mt19937& random) {
  std::vector<FrameSpec> views;
  for (FrameSpec frame = start; TypeOf(frame) != NumberType::kPerturbation;) {
    const FrameSpec next = ZoomAtRandom(frame, 4, random);
    // The same centre all the way, so that the two differ by just one halving.
    for (int halvings = 4; halvings > 0; --halvings) {
      const FrameSpec wide = oracle::ZoomedIn(next, 15.5, 15.5, std::exp2(-halvings));
      const FrameSpec narrow = oracle::ZoomedIn(wide, 15.5, 15.5, 2);
      if (TypeOf(wide) != TypeOf(narrow)) views.insert(views.end(), {wide, narrow});
    }
    frame = next;
  }
  return views;
}

Comparison Compare(const FrameSpec& frame, const std::vector<uint32_t>& counts, int samples) {
  Comparison comparison;
  for (int i = 0; i < std::ssize(counts); i += std::ssize(counts) / samples | 1) {
    const auto exact = oracle::StableCount(frame, i % frame.width, i / frame.width);
    if (!exact) continue;
    comparison.stable.insert(*exact);
    comparison.wrong += *exact != counts[i];
  }
  return comparison;
}

std::multiset<uint32_t> CheckCounts(const FrameSpec& frame, const std::vector<uint32_t>& counts,
                                    int samples) {
  const auto [stable, wrong] = Compare(frame, counts, samples);
  EXPECT_EQ(wrong, 0) << MustPlan(frame).record;
  EXPECT_GE(std::ssize(stable), samples / 10) << "Too few pixels were compared";
  return stable;
}

std::multiset<uint32_t> CheckCounts(const FrameSpec& frame, int samples) {
  return CheckCounts(frame, CountsOf(frame), samples);
}

// The distance vector is -grad / (|grad|^2 ln p) of the smooth count, so it needs no derivative.
oracle::Sample ExactSample(const FrameSpec& frame, int column, int row) {
  constexpr double kShift = 1e-4;
  const auto at = [&](double right, double up) {
    return oracle::ExactEscape(frame, column + right, row - up).smooth_count;
  };
  const double right = (at(kShift, 0) - at(-kShift, 0)) / (2 * kShift);
  const double up = (at(0, kShift) - at(0, -kShift)) / (2 * kShift);
  const double scale =
      -1 / ((right * right + up * up) * std::log(frame.options.fractal.power.value_or(2)));
  const oracle::Escape escape = oracle::ExactEscape(frame, column, row);
  return {escape.count, escape.smooth_count, static_cast<float>(right * scale),
          static_cast<float>(up * scale)};
}

void ExpectWithinTolerance(const oracle::Sample& actual, const oracle::Sample& exact) {
  EXPECT_EQ(actual.count, exact.count);
  EXPECT_NEAR(actual.smooth, exact.smooth, 0.001);
  EXPECT_LT(std::hypot(actual.right - exact.right, actual.up - exact.up),
            0.01 * std::hypot(exact.right, exact.up));
}

size_t Distinct(const std::multiset<uint32_t>& counts) {
  return std::set(counts.begin(), counts.end()).size();
}

FrameSpec MapDownTo(FrameSpec frame, int width) {
  std::string& radius = std::get<FrameSpec::Centre>(frame.view).radius;
  const int64_t halvings = 2 - FloorLog2(ParseDecimal(std::exchange(radius, "2"))->value);
  frame.width = width;
  frame.height = std::lround(static_cast<double>(halvings) / HalvingsOfMap(width, 1));
  frame.region.reset();
  frame.options.exponential = true;
  return frame;
}

std::optional<FrameSpec> CopyIn(const FrameSpec& area, int periods) {
  v1::FindMinibrotRequest request = SearchAround(std::get<FrameSpec::Centre>(area.view));
  *request.mutable_options() = ToMessage(area).options();
  SearchPlan search = SearchPlan::Create(request, {}).value();
  while (!search.Advance()) {
  }
  const absl::StatusOr<Minibrot> found = search.Result();
  if (!found.ok()) return std::nullopt;
  FrameSpec copy = {.view = ViewOf(*found), .width = kViewSide, .height = kViewSide};
  copy.options = {.iterations = periods * found->period(),
                  .format = Format::kCounts,
                  .fractal = area.options.fractal,
                  .transform = found->transform()};
  return copy;
}

}  // namespace mandel
