// Finds an iteration limit and a colour curve for a frame. For an exponential map, it surveys flat
// views along the way, and joins their results into one that suits every depth. Not thread-safe.

#ifndef MANDEL_SERVER_PLAN_SURVEY_H_
#define MANDEL_SERVER_PLAN_SURVEY_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "formats/curve.h"
#include "mandel/v1/renderer.pb.h"
#include "server/plan/geometry.h"
#include "server/plan/plan.h"
#include "server/plan/view_survey.h"

namespace mandel {

class Survey {
 public:
  // The most memory that it holds, apart from its view's numbers.
  static constexpr int64_t kBytes = 512 << 10;

  // An error is INVALID_ARGUMENT.
  static absl::StatusOr<Survey> Create(const v1::SurveyRequest& request, const PlanLimits& limits);
  // For a frame with `auto`. It checks the rest of the frame first.
  static absl::StatusOr<Survey> Before(const v1::RenderFrameRequest& frame,
                                       const PlanLimits& limits);

  // Works for about a millisecond. Once it returns true, there is a result, or else view() has a
  // next round.
  bool Advance();
  const std::optional<v1::SurveyResponse>& result() const { return result_; }

  // That of the view in hand.
  ViewSurvey& view() { return *view_; }
  v1::SurveyProgress progress() const;

 private:
  Survey(Geometry frame, v1::Options shown, const PlanLimits& limits, uint64_t given_limit);

  void StartView();
  void Take(const v1::SurveyResponse& found);

  Geometry frame_;
  v1::Options shown_;
  PlanLimits limits_;
  uint64_t given_limit_;
  std::vector<int64_t> halvings_;  // Down to each view of a map, the deepest first.

  std::optional<ViewSurvey> view_;
  v1::SurveyResponse whole_;
  std::vector<Curve> curves_;  // Of the views so far.
  std::optional<v1::SurveyResponse> result_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_PLAN_SURVEY_H_
