#include "server/engine/errand.h"

#include <atomic>
#include <utility>

namespace mandel {
namespace {

struct RunningErrand {
  void End(const absl::Status& status) {
    if (ended.exchange(true)) return;
    scheduler.Close(*job);
    reservation = {};
    std::exchange(on_end, nullptr)(status);
  }

  Scheduler& scheduler;
  const Scheduler::JobPtr job;
  Admission::Reservation reservation;
  decltype(Errand::on_end) on_end;
  std::atomic<bool> ended = false;
};

}  // namespace

std::unique_ptr<OpenRequest> StartErrand(Errand errand, const OpenRequest::Terms& terms,
                                         Admission& admission) {
  auto request = std::make_unique<OpenRequest>();
  auto reservation = admission.Reserve(errand.account, {1, errand.bytes});
  if (!reservation.ok()) {
    std::move(errand.on_end)(reservation.status());
    return request;
  }
  Scheduler& scheduler = terms.scheduler;
  const auto running =
      std::make_shared<RunningErrand>(scheduler, scheduler.NewJob(errand.account.lane),
                                      *std::move(reservation), std::move(errand.on_end));
  request->Open(terms, running->job, errand.account,
                [running](const absl::Status& status) { running->End(status); });
  scheduler.Post(*running->job, [running, chore = std::move(errand.chore)]() mutable {
    const bool done = chore();
    if (done) running->End(absl::OkStatus());
    return done;
  });
  return request;
}

}  // namespace mandel
