// The routes that read and write locations. The functions are pure.

#ifndef MANDEL_SERVER_HTTP_LOCATIONS_H_
#define MANDEL_SERVER_HTTP_LOCATIONS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "server/http/router.h"

namespace mandel::http {

// POST /location.json
Outcome AskForLocation(const Request& request, const Target& target);

// GET /location.kfr, for a request of so many bytes.
absl::StatusOr<Outcome> AskForKfr(const Target& target, const PlanLimits& limits, int64_t bytes);

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_LOCATIONS_H_
