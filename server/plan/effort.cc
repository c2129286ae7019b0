#include "server/plan/effort.h"

#include <algorithm>

namespace mandel {
namespace {

constexpr double kMostCostFollowed = 1 << 20;
constexpr int kTurnsPerAdvance = 64;
constexpr int kLapStretchesPerTurn = 4;
constexpr uint32_t kSkipsPerTurn = 4;
// A turn is so many laps or skips, or one stride. They cost about the same.
constexpr double kTurnCost = kDeepStepCost * scalar::kDeepStrideSteps;

}  // namespace

Effort::Effort(const Patch& patch, int column, int row)
    : patch_(patch), offset_(scalar::OffsetOf(patch.sampling, column, row)) {}

bool Effort::Advance() {
  using Stage = scalar::DeepSample::Stage;
  const ReferenceView reference = patch_.reference->ViewFor(patch_.sampling);
  const Sampling& sampling = patch_.sampling;
  for (int turn = 0; turn < kTurnsPerAdvance && sample_.running(); ++turn) {
    const scalar::Allowance one_stage = {
        .lap_stretches = kLapStretchesPerTurn,
        .skips = sample_.stage == Stage::kSkipping ? kSkipsPerTurn : 0,
        .strides = sample_.stage == Stage::kStriding ? 1U : 0};
    WithFormula(sampling.formula, [&](const auto& formula) {
      scalar::Advance(formula, sample_, reference, sampling, offset_, one_stage);
    });
    cost_ += kTurnCost;
  }
  if (cost_ <= kMostCostFollowed / 2) steps_halfway_ = steps();
  return !sample_.running() || cost_ >= kMostCostFollowed;
}

double Effort::steps() const {
  const auto steps = static_cast<double>(sample_.steps);
  if (sample_.stage != scalar::DeepSample::Stage::kLapping) return steps;
  return steps * Lap::For(patch_.reference->ViewFor(patch_.sampling), patch_.sampling).steps;
}

double Effort::cost_per_step() const {
  // One that is still running will go on at its latest pace.
  if (sample_.running()) {
    return std::min(kMostCostFollowed / 2 / (steps() - steps_halfway_ + 1), kDeepStepCost);
  }
  return cost_ / static_cast<double>(CountOf(sample_, patch_.sampling.limit) + 1);
}

}  // namespace mandel
