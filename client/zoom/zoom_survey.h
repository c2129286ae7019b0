// One iteration limit and one curve for all the frames of a zoom, so that every point keeps its
// colour.

#ifndef MANDEL_CLIENT_ZOOM_ZOOM_SURVEY_H_
#define MANDEL_CLIENT_ZOOM_ZOOM_SURVEY_H_

#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::cli {

// Surveys some of the radii, the deepest first. `done` is the share of them that came before.
// Counts grow with depth, so each depth sets the curve's slope from its own least count to the next
// one's.
absl::StatusOr<v1::SurveyResponse> SurveyZoom(
    std::span<const std::string> radii,
    absl::FunctionRef<absl::StatusOr<v1::SurveyResponse>(const std::string& radius, double done)>
        survey);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_ZOOM_SURVEY_H_
