// A request that is one chore for the workers, such as a search or the planning of a picture.

#ifndef MANDEL_SERVER_ENGINE_ERRAND_H_
#define MANDEL_SERVER_ENGINE_ERRAND_H_

#include <cstdint>
#include <memory>

#include "absl/functional/any_invocable.h"
#include "absl/status/status.h"
#include "server/engine/open_request.h"

namespace mandel {

struct Errand {
  Account account;
  int64_t bytes = 0;
  // It must own what it uses, since a slice of it may still run after a failure.
  Chore chore;
  // Runs once, on any thread, perhaps before StartErrand returns. It must not block.
  absl::AnyInvocable<void(const absl::Status&) &&> on_end;
};

std::unique_ptr<OpenRequest> StartErrand(Errand errand, const OpenRequest::Terms& terms,
                                         Admission& admission);

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_ERRAND_H_
