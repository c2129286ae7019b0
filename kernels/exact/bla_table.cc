#include "kernels/exact/bla_table.h"

#include <algorithm>
#include <limits>

namespace mandel {
namespace {

using scalar::Extended;

// How far ahead a level looks for its next cut.
size_t Window(size_t level) { return level == 0 ? 24 : 6; }

// No skip passes a point that has escaped. The shortest skips also end at any deep minimum of |Z|,
// and wherever the orbit nearly escapes. So they fail only for a delta that is large enough for
// plain doubles.
bool MustStop(const Stop& stop, size_t level) {
  return stop.margin.re <= 0 ||
         (level == 0 && (stop.z.exponent < -64 || stop.margin.exponent < -16));
}

// The exponent at which an error of `factor` per unit reaches 1. An extended product is about 8
// times its power of two.
int32_t ExponentLimit(const Extended& factor) { return -factor.exponent - 3; }

}  // namespace

void BlaTableBuilder::AddStep(const Stop& from) { Push(0, {.start = from, .size = Abs(from.z)}); }

void BlaTableBuilder::Push(size_t level, const Run& run) {
  if (level == levels_.size()) return;
  levels_[level].push_back(run);
  if (levels_[level].size() > Window(level)) Join(level, RunsToJoin(level, nullptr));
}

// Up to the last of the deepest minima in sight, which may be the end of the orbit.
size_t BlaTableBuilder::RunsToJoin(size_t level, const Extended* size_at_end) const {
  const std::vector<Run>& runs = levels_[level];
  size_t cut = 1;
  int32_t deepest = std::numeric_limits<int32_t>::max() - 1;
  for (size_t i = 1; i < runs.size() + (size_at_end != nullptr ? 1 : 0); ++i) {
    if (i < runs.size() && MustStop(runs[i].start, level)) return i;
    // A cut after one run joins nothing, so it needs a much deeper minimum.
    const int32_t depth =
        (i < runs.size() ? runs[i].size : *size_at_end).exponent + (i == 1 ? 7 : 0);
    if (depth <= deepest + 1) cut = i;
    deepest = std::min(deepest, depth);
  }
  return cut;
}

// With delta = a w + b delta_c where `next` begins, its w is taken as 2Z delta. That is out by
// |delta| / |2Z|, and adds to the errors of `next`. The last term keeps delta within a quarter of
// the margin, even at the loosest tolerance, so that no sample can escape unseen.
void BlaTableBuilder::Extend(Run& run, const Run& next) {
  const Extended twice_size = Twice(next.size);
  const Extended margin = next.start.margin;
  const Extended error =
      Normal(Inverse(twice_size) + next.w_error * twice_size +
             Inverse(Extended{margin.re, 0, margin.exponent + kLeastSkipBits - 6}));
  run.w_error = Normal(run.w_error + error * Abs(run.a));
  run.c_error = Normal(run.c_error + next.c_error + error * Abs(run.b));
  const Extended factor = Twice(next.start.z) * next.a;
  run.a = Normal(factor * run.a);
  run.b = Normal(factor * run.b + next.b);
  run.end_stop = next.end_stop;
}

void BlaTableBuilder::Join(size_t level, size_t count) {
  std::vector<Run>& runs = levels_[level];
  Run run = runs.front();
  for (size_t i = 1; i < count; ++i) Extend(run, runs[i]);
  runs.erase(runs.begin(), runs.begin() + count);
  if (level == 0) {
    run.start_stop = static_cast<int32_t>(reference_.stops.size());
    run.end_stop = run.start_stop + 1;
    reference_.stops.push_back(run.start);
  }
  if (level == 0 || count > 1) {
    int32_t& longest = reference_.stops[run.start_stop].skip;
    reference_.skips.push_back({run.a, run.b, ExponentLimit(run.w_error),
                                ExponentLimit(run.c_error), run.end_stop, longest});
    longest = static_cast<int32_t>(reference_.skips.size()) - 1;
  }
  Push(level + 1, run);
}

void BlaTableBuilder::Finish(const Stop& last) {
  const Extended size = Abs(last.z);
  for (size_t level = 0; level < levels_.size(); ++level) {
    while (!levels_[level].empty()) Join(level, RunsToJoin(level, &size));
  }
  reference_.stops.push_back(last);
}

}  // namespace mandel
