// Finds an iteration limit and a colour curve for a flat view, from a few rounds of sparse samples.
//
// It raises the limit until hardly any sample is undecided, however far that is. A round has fewer
// points where they are costly, and the survey gives up only when it cannot afford a few dozen.
// Nothing in it is timed, so the result depends on the view alone. Not thread-safe.

#ifndef MANDEL_SERVER_PLAN_VIEW_SURVEY_H_
#define MANDEL_SERVER_PLAN_VIEW_SURVEY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "mandel/v1/renderer.pb.h"
#include "server/plan/effort.h"
#include "server/plan/geometry.h"
#include "server/plan/plan.h"

namespace mandel {

class ViewSurvey {
 public:
  // `shown` must have been checked. `given_limit` is that of the frame, or 0 if it has none yet.
  ViewSurvey(Geometry view, v1::Options shown, const PlanLimits& limits, uint64_t given_limit);

  // Works for about a millisecond. Once it returns true, there is a result, or else a next round.
  bool Advance();
  const std::optional<v1::SurveyResponse>& result() const { return result_; }

  // Render this, and then call one of the next two.
  absl::StatusOr<Plan> NextRound();
  void Take(std::string_view file, double undecided, std::shared_ptr<const Reference> reference);
  // For a round that is more than the server can ever hold.
  void NoteRefusal();

  // Of the present round.
  uint64_t limit() const { return limit_; }

 private:
  bool HasStalled() const;
  bool FollowZero();
  void Decide();
  void Conclude(const std::vector<double>& neighbours);
  uint64_t LimitThatSuffices() const;
  uint64_t NextLimit() const;

  Geometry view_;
  v1::Options shown_;
  PlanLimits limits_;
  uint64_t least_limit_;
  uint64_t most_limit_;

  // The next round.
  uint64_t limit_;
  int points_;
  bool beside_ = false;  // Whether it is of the last one's neighbours, for the curve.

  // The last round but for that one.
  Patch patch_;
  std::vector<double> counts_;  // Smooth ones, or NaN.
  double undecided_ = 1;
  uint64_t reach_ = 0;
  double mean_steps_ = 0;  // Roughly, until a sample has escaped or is known to be inside.
  bool must_decide_ = false;
  std::vector<Effort> efforts_;  // Still to be followed.
  double cost_per_step_ = 1;

  // The orbit of 0, in a Julia set.
  scalar::Complex<double> zero_ = {0, 0};
  uint64_t zero_steps_ = 0;

  std::optional<v1::SurveyResponse> result_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_PLAN_VIEW_SURVEY_H_
