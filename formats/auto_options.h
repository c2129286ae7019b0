// The value `auto` of the options `iterations` and `curve`, which a survey replaces.

#ifndef MANDEL_FORMATS_AUTO_OPTIONS_H_
#define MANDEL_FORMATS_AUTO_OPTIONS_H_

#include "mandel/v1/renderer.pb.h"

namespace mandel {

bool HasAutoCurve(const v1::Options& options);
inline bool NeedsSurvey(const v1::Options& options) {
  return options.iterations_auto() || HasAutoCurve(options);
}

v1::SurveyRequest SurveyRequestFor(const v1::RenderFrameRequest& frame);

void ApplySurvey(const v1::SurveyResponse& survey, v1::Options& options);
// Leaves the server's defaults in their place.
void DropAuto(v1::Options& options);

}  // namespace mandel

#endif  // MANDEL_FORMATS_AUTO_OPTIONS_H_
