#include "client/cli/tuning.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "client/cli/render_progress.h"
#include "formats/auto_options.h"
#include "formats/decimal.h"
#include "formats/projection.h"
#include "formats/schema.h"
#include "formats/transform.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

constexpr double kMuchUndecided = 0.01;

// What cannot be read is left for the server to refuse.
bool IsDeep(const v1::RenderFrameRequest& frame) {
  const auto value = [](const std::string& text) {
    return ParseDecimal(text).value_or(Decimal()).value;
  };
  const mpq_class scale = TransformOf(frame.options()).value_or(Transform()).scales().mean;
  if (!frame.has_bounds()) {
    mpq_class radius = scale * value(frame.centre().radius());
    // That of a map's last row. Any more halvings would pass the line from every radius.
    if (IsExponential(frame.options()) && frame.width() > 0) {
      radius >>= std::lround(std::min(HalvingsOfMap(frame.width(), frame.height()), 1000.0));
    }
    return radius > 0 && radius < value("1e-10");
  }
  const v1::Bounds& bounds = frame.bounds();
  const mpq_class radius = scale * (value(bounds.top()) - value(bounds.bottom())) / 2;
  // A long strip is not deep, however thin it is.
  return radius > 0 && radius < value("1e-10") &&
         scale * (value(bounds.right()) - value(bounds.left())) < value("1e-5");
}

absl::StatusOr<v1::SurveyResponse> Survey(Servers& servers, const v1::RenderFrameRequest& view) {
  RenderProgress progress;
  absl::StatusOr<v1::SurveyResponse> found;
  const absl::Time deadline = servers.Deadline();
  RETURN_IF_ERROR(servers.Persist(deadline, {}, [&](const std::function<void()>& note_answer) {
    found = servers.client().Survey(SurveyRequestFor(view), deadline - absl::Now(), {},
                                    [&](const v1::SurveyProgress& news) {
                                      note_answer();
                                      progress.Show(news);
                                    });
    return found.status();
  }));
  return found;
}

}  // namespace

v1::Options WithDeepDefaults(const v1::RenderFrameRequest& frame) {
  v1::Options options = frame.options();
  if (schema::IsRaw(options.format()) || !IsDeep(frame)) return options;
  if (!options.has_iterations()) options.set_iterations_auto(true);
  if (!options.has_period() && options.curve().empty()) options.set_curve("auto");
  return options;
}

absl::Status Tune(Servers& servers, v1::RenderFrameRequest& frame, v1::Options options,
                  const v1::RenderFrameRequest& view) {
  const std::string palette = Normalize(options.palette());
  if (schema::IsRaw(options.format()) || palette == "cosine" || palette == "gray") {
    options.clear_curve();
  }
  if (NeedsSurvey(options)) {
    const absl::StatusOr<v1::SurveyResponse> found = Survey(servers, view);
    if (absl::IsUnimplemented(found.status()) && !NeedsSurvey(frame.options())) {
      Warn("the server is too old to choose a limit and colours, so it uses its defaults");
      return absl::OkStatus();
    }
    if (!found.ok()) return found.status();
    if (found->inside() == 1) Warn("the view lies inside the set, so all of it is black");
    if (options.iterations_auto() && found->undecided() > kMuchUndecided) {
      Warn(
          absl::StrFormat("%.0f%% of the view is undecided even after %d iterations, and stays "
                          "black. More --iterations may add detail, at great cost",
                          100 * found->undecided(), found->reach()));
    }
    ApplySurvey(*found, options);
  }
  *frame.mutable_options() = std::move(options);
  return absl::OkStatus();
}

void SuggestAuto(const v1::Options& options, const v1::RenderInfo& info) {
  if (options.has_iterations() || info.undecided() <= kMuchUndecided) return;
  Warn(absl::StrFormat("%.0f%% of the pixels are undecided after %d iterations: try --auto",
                       100 * info.undecided(), schema::IterationsOf(info)));
}

}  // namespace mandel::cli
