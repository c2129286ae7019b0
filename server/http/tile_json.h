// Describes the tiles to map clients. Thread-safe.

#ifndef MANDEL_SERVER_HTTP_TILE_JSON_H_
#define MANDEL_SERVER_HTTP_TILE_JSON_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/http/target.h"
#include "server/plan/plan.h"

namespace mandel::http {

// TileJSON 3.0.0 for tiles with the options and the token in `target`. It is an error if the
// options would be refused.
absl::StatusOr<std::string> TileJson(std::string_view public_url, const Target& target,
                                     const PlanLimits& limits);

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_TILE_JSON_H_
