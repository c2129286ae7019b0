#include "client/cli/render_progress.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace mandel::cli {

FrameSink RenderProgress::Sink() {
  return {
      .on_progress =
          [this](double share) {
            // Time spent on the orbit says nothing of the pixels' pace.
            if (share > 0) Show(share);
          },
      .on_reference =
          [this](uint32_t steps, uint32_t limit) {
            // The orbit may end at any step, and the limit is only the latest.
            const double share = static_cast<double>(steps) / limit;
            const std::optional<absl::Duration> left = orbit_time_left_.Update(share, absl::Now());
            bar_.Show(share,
                      absl::StrCat("reference orbit, step ", steps,
                                   left ? ", at most " + RoughDuration(*left) + " left" : ""));
          },
  };
}

void RenderProgress::Show(const v1::SurveyProgress& survey) {
  bar_.Show(survey.done(), survey.reference_steps() > 0
                               ? absl::StrCat("reference orbit, step ", survey.reference_steps())
                               : absl::StrCat("survey, trying ", survey.reach(), " iterations"));
}

void RenderProgress::Show(double share, const std::string& detail) {
  const std::optional<absl::Duration> left = time_left_.Update(share, absl::Now());
  bar_.Show(share,
            left ? absl::StrCat(detail, detail.empty() ? "" : ", ", RoughDuration(*left), " left")
                 : detail);
}

}  // namespace mandel::cli
