#include "kernels/exact/bla_table.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace mandel {
namespace {

using scalar::Extended;

// How far ahead a level looks for its next cut.
// Past the steps that are kept whole, a table as fine would take more memory than the orbit.
size_t StepsInSight(uint32_t place) { return place < kWholeSteps ? 24 : 96; }
constexpr size_t kSkipsInSight = 6;

// This over the margin is an error that keeps delta within a quarter of the margin, even at the
// loosest tolerance, so that no sample can escape unseen.
constexpr int kMarginErrorExponent = 6 - kLeastSkipBits;

// No skip passes a point that has escaped.
bool EndsEverySkip(const Stop& stop) { return stop.margin.re <= 0; }

// The shortest skips also end at any deep minimum of |Z|, and wherever the orbit nearly escapes. So
// they can be worked out in plain doubles, and fail only for a delta that is large enough for
// those.
bool EndsShortestSkip(const Stop& stop) {
  return EndsEverySkip(stop) || stop.z.exponent < -40 || stop.margin.exponent < -16;
}

// How many of those that start at `start_of(0)`, `start_of(1)` ... to join: up to the last of the
// deepest minima in sight, which may be the orbit's `last` point.
size_t CountToJoin(size_t size, const auto& start_of, const auto& must_end, const Stop* last) {
  size_t cut = 1;
  int32_t deepest = std::numeric_limits<int32_t>::max() - 1;
  for (size_t i = 1; i < size + (last != nullptr ? 1 : 0); ++i) {
    const Stop& stop = i < size ? start_of(i) : *last;
    if (i < size && must_end(stop)) return i;
    // A cut after one joins nothing, so it needs a much deeper minimum.
    const int32_t depth = stop.z.exponent + (i == 1 ? 7 : 0);
    if (depth <= deepest + 1) cut = i;
    deepest = std::min(deepest, depth);
  }
  return cut;
}

size_t StepsToJoin(const std::vector<Stop>& steps, const Stop* last) {
  const auto start_of = [&steps](size_t i) -> const Stop& { return steps[i]; };
  return CountToJoin(steps.size(), start_of, EndsShortestSkip, last);
}

size_t SkipsToJoin(const auto& runs, const Stop* last) {
  const auto start_of = [&runs](size_t i) -> const Stop& { return runs[i].start; };
  return CountToJoin(runs.size(), start_of, EndsEverySkip, last);
}

// The exponent at which an error of `factor` per unit reaches 1. An extended product is about 8
// times its power of two.
int32_t ExponentLimit(const Extended& factor) { return -factor.exponent - 3; }

}  // namespace

void BlaTableBuilder::AddStep(const Stop& from) {
  steps_.push_back(from);
  if (steps_.size() > StepsInSight(from.index)) JoinSteps(StepsToJoin(steps_, nullptr));
}

// As Extend does, for runs of one step.
void BlaTableBuilder::JoinSteps(size_t count) {
  using Complex = scalar::Complex<double>;
  const auto times = [](const Complex& x, const Complex& y) {
    return Complex{x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
  };
  Complex a = {1, 0};
  Complex b = {1, 0};
  double a_size = 1;
  double w_error = 0;
  double c_error = 0;
  for (size_t i = 1; i < count; ++i) {
    const Complex factor = ToDoubles(Twice(steps_[i].z));
    const double factor_size = std::sqrt(Norm(factor));
    const double error =
        1 / factor_size + scalar::PowerOfTwo(kMarginErrorExponent) / ToDoubles(steps_[i].margin).re;
    w_error += error * a_size;
    c_error += error * std::sqrt(Norm(b));
    a_size *= factor_size;
    a = times(factor, a);
    b = times(factor, b) + Complex{1, 0};
  }
  const auto stop = static_cast<int32_t>(reference_.stops.size());
  const Run run = {.start = steps_.front(),
                   .a = Normal(Extended{a.re, a.im, 0}),
                   .b = Normal(Extended{b.re, b.im, 0}),
                   .w_error = Normal(Extended{w_error, 0, 0}),
                   .c_error = Normal(Extended{c_error, 0, 0}),
                   .start_stop = stop,
                   .end_stop = stop + 1};
  reference_.stops.push_back(run.start);
  steps_.erase(steps_.begin(), steps_.begin() + count);
  Keep(run);
  Push(0, run);
}

// With delta = a w + b delta_c where `next` begins, its w is taken as 2Z delta. That is out by
// |delta| / |2Z|, and adds to the errors of `next`.
void BlaTableBuilder::Extend(Run& run, const Run& next) {
  const Extended twice_size = Twice(Abs(next.start.z));
  const Extended margin = next.start.margin;
  const Extended error =
      Normal(Inverse(twice_size) + next.w_error * twice_size +
             Inverse(Extended{margin.re, 0, margin.exponent - kMarginErrorExponent}));
  run.w_error = Normal(run.w_error + error * Abs(run.a));
  run.c_error = Normal(run.c_error + next.c_error + error * Abs(run.b));
  const Extended factor = Twice(next.start.z) * next.a;
  run.a = Normal(factor * run.a);
  run.b = Normal(factor * run.b + next.b);
  run.end_stop = next.end_stop;
}

void BlaTableBuilder::Keep(const Run& run) {
  int32_t& longest = reference_.stops[run.start_stop].skip;
  reference_.skips.push_back({run.a, run.b, ExponentLimit(run.w_error), ExponentLimit(run.c_error),
                              run.end_stop, longest});
  longest = static_cast<int32_t>(reference_.skips.size()) - 1;
}

void BlaTableBuilder::Push(size_t level, const Run& run) {
  if (level == levels_.size()) return;
  levels_[level].push_back(run);
  if (levels_[level].size() > kSkipsInSight) Join(level, SkipsToJoin(levels_[level], nullptr));
}

// Two at a time, with the deepest minimum last: a sample that cannot pass it can still skip up to
// it. NOLINTNEXTLINE(misc-no-recursion): each call has fewer runs.
BlaTableBuilder::Run BlaTableBuilder::Joined(std::span<const Run> runs) {
  if (runs.size() == 1) return runs.front();
  const auto depth = [](const Run& run) { return run.start.z.exponent; };
  const size_t cut = std::ranges::min_element(runs.subspan(1), {}, depth) - runs.begin();
  Run run = Joined(runs.first(cut));
  Extend(run, Joined(runs.subspan(cut)));
  Keep(run);
  return run;
}

void BlaTableBuilder::Join(size_t level, size_t count) {
  std::vector<Run>& runs = levels_[level];
  const Run run = Joined(std::span(runs).first(count));
  runs.erase(runs.begin(), runs.begin() + count);
  Push(level + 1, run);
}

void BlaTableBuilder::Finish(const Stop& last) {
  while (!steps_.empty()) JoinSteps(StepsToJoin(steps_, &last));
  for (size_t level = 0; level < levels_.size(); ++level) {
    while (!levels_[level].empty()) Join(level, SkipsToJoin(levels_[level], &last));
  }
  reference_.stops.push_back(last);
}

}  // namespace mandel
