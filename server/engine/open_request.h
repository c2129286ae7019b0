#ifndef MANDEL_SERVER_ENGINE_OPEN_REQUEST_H_
#define MANDEL_SERVER_ENGINE_OPEN_REQUEST_H_

#include <optional>
#include <utility>

#include "server/engine/admission.h"
#include "server/engine/scheduler.h"
#include "server/engine/timeouts.h"

namespace mandel {

// One caller's hold on the engine: its memory, its claim to time, and its own timeout. Keep it
// until the reply has been sent. Destroying it cancels what is left.
class OpenRequest {
 public:
  // What all requests of one kind have in common.
  struct Terms {
    Scheduler& scheduler;
    Timeouts& timeouts;
    Timeout timeout;
  };

  OpenRequest() = default;
  OpenRequest(const OpenRequest&) = delete;
  OpenRequest& operator=(const OpenRequest&) = delete;
  virtual ~OpenRequest() {
    Cancel();
    if (timeouts_ != nullptr) timeouts_->Remove(deadline_);
  }

  // Answers with CANCELLED, unless the answer is already on its way. Thread-safe.
  void Cancel() const {
    // Through a copy, since the answer may destroy this object.
    if (const Timeouts::Fail fail = fail_) fail(absl::CancelledError());
  }

  // How long its work has waited for devices. Nothing, if it needed none. Thread-safe.
  std::optional<Duration> waited() const {
    return claim_ ? std::optional(claim_->waited()) : std::nullopt;
  }

  // The rest is for the engine. `fail` ends the request, unless that has ended already.
  void Open(const Terms& terms, Scheduler::JobPtr job, const Account& account,
            Timeouts::Fail fail) {
    claim_.emplace(terms.scheduler, std::move(job), account);
    fail_ = std::move(fail);
    timeouts_ = &terms.timeouts;
    deadline_ = timeouts_->Add(terms.timeout, fail_);
  }

  Admission::Reservation reservation;

 private:
  std::optional<Scheduler::Claim> claim_;
  Timeouts::Fail fail_;
  Timeouts* timeouts_ = nullptr;
  Timeouts::Key deadline_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_OPEN_REQUEST_H_
