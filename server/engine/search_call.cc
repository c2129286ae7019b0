#include "server/engine/search_call.h"

#include <atomic>
#include <utility>

namespace mandel {

struct SearchCall::State {
  SearchPlan plan;
  TimeSource now;
  Clock::time_point deadline;
  std::string address;
  BackgroundTasks& background;
  Callback callback;
  Admission::Reservation reservation;
  std::atomic<bool> cancelled = false;

  void End(absl::StatusOr<Minibrot> result) {
    reservation.ShrinkTo({});
    std::exchange(callback, nullptr)(std::move(result));
  }
};

SearchCall::SearchCall(SearchPlan plan, const Caller& caller, const TimeSource& now,
                       Duration timeout, Admission& admission, BackgroundTasks& background,
                       Callback callback)
    : state_(std::make_shared<State>(std::move(plan), now, now() + timeout, caller.address,
                                     background, std::move(callback))) {
  // A few dozen numbers of at most 4 KiB.
  absl::StatusOr<Admission::Reservation> reservation =
      admission.Reserve({caller.address, Lane::kFrame}, {1, 256 << 10});
  if (!reservation.ok()) {
    state_->End(reservation.status());
    return;
  }
  state_->reservation = *std::move(reservation);
  background.Post(caller.address, [state = state_] { RunSlice(state); });
}

void SearchCall::Cancel() { state_->cancelled = true; }

void SearchCall::RunSlice(const std::shared_ptr<State>& state) {
  if (state->cancelled) return state->End(absl::CancelledError());
  if (state->now() >= state->deadline) {
    return state->End(
        absl::DeadlineExceededError("the search outlasted the server's --tile-timeout"));
  }
  if (RunForASlice([&] { return state->plan.Advance(); })) return state->End(state->plan.Result());
  state->background.Post(state->address, [state] { RunSlice(state); });
}

}  // namespace mandel
