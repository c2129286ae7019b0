// One search for a minibrot. It runs in slices, as a background task. Thread-safe.

#ifndef MANDEL_SERVER_ENGINE_SEARCH_CALL_H_
#define MANDEL_SERVER_ENGINE_SEARCH_CALL_H_

#include <memory>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "server/engine/admission.h"
#include "server/engine/background_tasks.h"
#include "server/engine/caller.h"
#include "server/plan/search_plan.h"

namespace mandel {

class SearchCall {
 public:
  // Runs once, on any thread, perhaps before the constructor returns or after the destructor has.
  // It must not block.
  using Callback = absl::AnyInvocable<void(absl::StatusOr<Minibrot>) &&>;

  SearchCall(SearchPlan plan, const Caller& caller, const TimeSource& now, Duration timeout,
             Admission& admission, BackgroundTasks& background, Callback callback);
  SearchCall(const SearchCall&) = delete;
  SearchCall& operator=(const SearchCall&) = delete;
  ~SearchCall() { Cancel(); }

  // Ends the search with CANCELLED, at its next slice.
  void Cancel();

 private:
  struct State;
  static void RunSlice(const std::shared_ptr<State>& state);

  std::shared_ptr<State> state_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_SEARCH_CALL_H_
