// From a URL to the same unchecked requests that gRPC makes. An error names its field. Query keys
// that mean nothing are ignored. The functions are pure.

#ifndef MANDEL_SERVER_HTTP_SPECS_H_
#define MANDEL_SERVER_HTTP_SPECS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "server/http/target.h"
#include "server/plan/plan.h"

namespace mandel::http {

// `address` is "{z}/{x}/{y}", perhaps "@2x", and an extension. Any other form is NOT_FOUND.
absl::StatusOr<v1::RenderTileRequest> ReadTile(std::string_view address, const Target& target,
                                               const PlanLimits& limits = {});
// That of a tile in this format.
std::string_view ExtensionOf(v1::Format format);
std::string_view MediaTypeOf(v1::Format format);

absl::StatusOr<v1::RenderFrameRequest> ReadFrame(const Target& target,
                                                 const PlanLimits& limits = {});
absl::StatusOr<v1::SurveyRequest> ReadSurvey(const Target& target, const PlanLimits& limits = {});
absl::StatusOr<v1::FindMinibrotRequest> ReadSearch(const Target& target);

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_SPECS_H_
