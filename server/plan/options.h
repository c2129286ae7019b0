// Checks the options that tiles and frames share.

#ifndef MANDEL_SERVER_PLAN_OPTIONS_H_
#define MANDEL_SERVER_PLAN_OPTIONS_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "formats/schema.h"
#include "mandel/v1/renderer.pb.h"
#include "server/plan/plan.h"

namespace mandel {

// Checks a whole number for the request's field or option of that name.
absl::Status CheckWhole(std::string_view name, int64_t value, const PlanLimits& limits = {});

// Whether the option has no effect with these others and this palette, so that any value will do.
bool IsIgnored(const schema::Field& option, const v1::Options& options, const Palette* palette);

// Checks that the frame's format can hold a picture of that size.
absl::Status CheckFormatHolds(const v1::RenderFrameRequest& frame, const Rect& picture);

// Fills in `options` and `defaults`.
void DescribeOptions(const PlanLimits& limits, v1::GetServerInfoResponse& info);

// For a view as high as a tile of that zoom.
int64_t DefaultIterations(int64_t zoom);

// A plan that lacks only its geometry and record. `zoom` is the z of a tile as high as the view,
// and sets the default iteration limit.
absl::StatusOr<Plan> PlanOptions(const v1::Options& asked, int64_t zoom, const PlanLimits& limits);

}  // namespace mandel

#endif  // MANDEL_SERVER_PLAN_OPTIONS_H_
