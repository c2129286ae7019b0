// Lets a chore make a long call into a library, which cannot be set aside. The call gets a thread
// of its own, and runs while a worker waits for it, from one of its checkpoints to a later one.
//
// No worker waits for long: a call that is slow to reach a checkpoint runs on to it alone. Use the
// object from one thread at a time.

#ifndef MANDEL_SERVER_ENGINE_SLICED_CALL_H_
#define MANDEL_SERVER_ENGINE_SLICED_CALL_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace mandel {

class SlicedCall {
 public:
  using Result = absl::StatusOr<std::string>;
  // It must own what it uses, and return soon after a `checkpoint` that gives false.
  using Call = absl::AnyInvocable<Result(absl::FunctionRef<bool()> checkpoint) &&>;

  explicit SlicedCall(Call call);
  SlicedCall(const SlicedCall&) = delete;
  SlicedCall& operator=(const SlicedCall&) = delete;
  // Ends the call at its next checkpoint, and does not wait for that.
  ~SlicedCall();

  // Runs it for about a slice. No call may follow the one that gives a result.
  std::optional<Result> Advance();

 private:
  struct Shared;

  const std::shared_ptr<Shared> shared_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_SLICED_CALL_H_
