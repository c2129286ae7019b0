// Takes a survey through its rounds. Each round is a frame of its caller's, and the thinking
// between rounds is a chore.

#ifndef MANDEL_SERVER_ENGINE_SURVEY_RUN_H_
#define MANDEL_SERVER_ENGINE_SURVEY_RUN_H_

#include <cstdint>
#include <functional>
#include <memory>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "server/engine/picture_stream.h"
#include "server/plan/survey.h"

namespace mandel {

// Its functions must own what they use, since one may still run after a failure.
template <class T>
struct SurveyOrder {
  int64_t request_bytes = 0;
  // These two run in the caller's turns, and so may work on long numbers.
  absl::AnyInvocable<absl::StatusOr<Survey>()> create;
  absl::AnyInvocable<absl::StatusOr<T>(const v1::SurveyResponse&)> conclude;
  // It may be unset, and must not block.
  std::function<void(v1::SurveyProgress)> on_progress;
};

SurveyOrder<v1::SurveyResponse> SurveyView(v1::SurveyRequest request, const PlanLimits& limits);

struct SurveyedPlan {
  Plan plan;
  v1::SurveyResponse survey;
};

// For a frame with `auto`.
SurveyOrder<SurveyedPlan> SurveyFrame(v1::RenderFrameRequest frame, const PlanLimits& limits);

// An order whose result is put away by `conclude`.
struct SurveyErrand {
  int64_t request_bytes = 0;
  absl::AnyInvocable<absl::StatusOr<Survey>()> create;
  absl::AnyInvocable<void(const v1::SurveyResponse&)> conclude;
  std::function<void(v1::SurveyProgress)> on_progress;
  // Runs once, on any thread, perhaps before StartSurvey returns. It must not block.
  absl::AnyInvocable<void(const absl::Status&) &&> on_end;
};

using StartRound = std::function<absl::StatusOr<std::unique_ptr<PictureStream>>(Plan)>;

std::unique_ptr<OpenRequest> StartSurvey(SurveyErrand errand, StartRound start_round,
                                         const Account& account, const OpenRequest::Terms& terms,
                                         Admission& admission);

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_SURVEY_RUN_H_
