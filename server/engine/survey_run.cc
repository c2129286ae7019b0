#include "server/engine/survey_run.h"

#include <optional>
#include <string>
#include <utility>

#include "formats/auto_options.h"
#include "program/mutex.h"
#include "program/status_macros.h"

namespace mandel {
namespace {

// At any time it has either a chore or a read under way, which has all but the guarded fields.
struct SurveyRun : std::enable_shared_from_this<SurveyRun> {
  void PostChore() {
    scheduler->Post(*job, [self = shared_from_this()] {
      const absl::StatusOr<bool> done = self->Think();
      if (!done.ok()) self->End(done.status());
      return done.value_or(true);
    });
  }

  // One slice of a chore. Returns whether it was the last.
  absl::StatusOr<bool> Think() {
    if (!survey) {
      ASSIGN_OR_RETURN(survey, errand.create());
      return false;
    }
    if (const auto piece = std::exchange(last_piece, std::nullopt)) {
      Hold(nullptr);
      piece->ok() ? survey->view().Take(std::exchange(file, {}), (*piece)->report->undecided,
                                        (*piece)->reference)
                  : survey->view().NoteRefusal();
    }
    if (!survey->Advance()) return false;
    if (survey->result()) {
      errand.conclude(*survey->result());
      survey.reset();
      End(absl::OkStatus());
      return true;
    }
    ASSIGN_OR_RETURN(Plan plan, survey->view().NextRound());
    ASSIGN_OR_RETURN(std::unique_ptr<PictureStream> stream, start_round(std::move(plan)));
    Hold(std::move(stream));
    Report(0);
    Read();
    return true;
  }

  void Hold(std::shared_ptr<PictureStream> stream) {
    const Lock lock(mutex);
    if (!ended) round.swap(stream);
  }

  void Read() {
    Lock lock(mutex);
    const std::shared_ptr<PictureStream> stream = round;
    lock.unlock();
    if (stream) stream->Read(std::bind_front(&SurveyRun::OnPiece, shared_from_this()));
  }

  void OnPiece(absl::StatusOr<Piece> piece) {
    if (!piece.ok() && !absl::IsInvalidArgument(piece.status())) return End(piece.status());
    if (piece.ok()) file += piece->bytes;
    if (piece.ok() && !piece->report) {
      Report(piece->progress == 0 ? piece->reference_steps : 0);
      return Read();
    }
    last_piece = std::move(piece);
    PostChore();
  }

  void Report(uint32_t reference_steps) const {
    v1::SurveyProgress progress = survey->progress();
    progress.set_reference_steps(reference_steps);
    if (errand.on_progress) errand.on_progress(progress);
  }

  void End(const absl::Status& status) {
    Lock lock(mutex);
    if (std::exchange(ended, true)) return;
    std::shared_ptr<PictureStream> stream = std::move(round);
    lock.unlock();
    scheduler->Close(*job);
    if (stream) std::exchange(stream, nullptr)->Cancel();
    reservation = {};
    std::exchange(errand.on_end, nullptr)(status);
  }

  SurveyErrand errand;
  StartRound start_round;
  Scheduler* scheduler = nullptr;
  Scheduler::JobPtr job;
  Admission::Reservation reservation;

  std::optional<Survey> survey;
  std::string file;
  std::optional<absl::StatusOr<Piece>> last_piece;

  Mutex mutex;
  bool ended ABSL_GUARDED_BY(mutex) = false;
  std::shared_ptr<PictureStream> round ABSL_GUARDED_BY(mutex);
};

}  // namespace

SurveyOrder<v1::SurveyResponse> SurveyView(v1::SurveyRequest request, const PlanLimits& limits) {
  return {
      .request_bytes = static_cast<int64_t>(request.ByteSizeLong()),
      .create = [limits, request = std::move(request)] { return Survey::Create(request, limits); },
      .conclude = std::identity()};
}

SurveyOrder<SurveyedPlan> SurveyFrame(v1::RenderFrameRequest frame, const PlanLimits& limits) {
  const auto shared = std::make_shared<v1::RenderFrameRequest>(std::move(frame));
  const auto plan = [limits,
                     shared](const v1::SurveyResponse& survey) -> absl::StatusOr<SurveyedPlan> {
    ApplySurvey(survey, *shared->mutable_options());
    ASSIGN_OR_RETURN(Plan planned, PlanFrame(std::move(*shared), limits));
    return SurveyedPlan{std::move(planned), survey};
  };
  return {.request_bytes = static_cast<int64_t>(shared->ByteSizeLong()),
          .create = [limits, shared] { return Survey::Before(*shared, limits); },
          .conclude = plan};
}

std::unique_ptr<OpenRequest> StartSurvey(SurveyErrand errand, StartRound start_round,
                                         const Account& account, const OpenRequest::Terms& terms,
                                         Admission& admission) {
  auto request = std::make_unique<OpenRequest>();
  // Its rounds take a place in the queue, one at a time.
  auto reservation =
      admission.Reserve(account, {.bytes = Survey::kBytes + 4 * errand.request_bytes});
  if (!reservation.ok()) {
    std::move(errand.on_end)(reservation.status());
    return request;
  }
  const auto run = std::make_shared<SurveyRun>();
  run->errand = std::move(errand);
  run->start_round = std::move(start_round);
  run->scheduler = &terms.scheduler;
  run->job = terms.scheduler.NewJob(account.lane);
  run->reservation = *std::move(reservation);
  request->Open(terms, run->job, account, [run](const absl::Status& status) { run->End(status); });
  run->PostChore();
  return request;
}

}  // namespace mandel
