// Makes items side by side and hands them over in order, with a bound on how many exist at once.

#ifndef MANDEL_CLIENT_IN_ORDER_H_
#define MANDEL_CLIENT_IN_ORDER_H_

#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace mandel {

struct Pipeline {
  // Enough to keep that many servers busy when calls go to each in turn.
  static Pipeline For(int replicas);

  // Items that are being made at once.
  int workers = 1;
  // Items that have been started and not yet taken.
  int window = 1;
};

// Calls `make` for 0 to `count` - 1 on other threads, and `take` with each result on this one. The
// first error triggers `stop` and is returned, once every call has ended. A request on `cancel`
// counts as the error CANCELLED.
absl::Status RunInOrder(
    int count, const Pipeline& pipeline,
    absl::FunctionRef<absl::StatusOr<std::string>(int index, const std::stop_token& stop)> make,
    absl::FunctionRef<absl::Status(const std::string& item)> take,
    const std::stop_token& cancel = {});

}  // namespace mandel

#endif  // MANDEL_CLIENT_IN_ORDER_H_
