#include "server/plan/survey.h"

#include <algorithm>
#include <utility>

#include "formats/auto_options.h"
#include "formats/formula.h"
#include "formats/projection.h"
#include "formats/schema.h"
#include "program/status_macros.h"
#include "server/plan/curve_fit.h"
#include "server/plan/options.h"

namespace mandel {
namespace {

// Each adds a knot to the curve, and the deepest all of its own.
constexpr int64_t kMostViews = 200;
constexpr int64_t kLeastHalvingsBetween = 2;
// A film's map goes on past its last frame, down to a pixel. So many views span that.
constexpr int64_t kCloseViews = 10;

// They are further apart towards the top, since patterns change ever faster on the way down.
std::vector<int64_t> HalvingsToViews(const RingGrid& map) {
  const auto all = static_cast<int64_t>(HalvingsOfMap(map.width, map.height));
  const int64_t last = std::min((all + 1) / kLeastHalvingsBetween, kMostViews - 1);
  const int64_t spare = std::max<int64_t>(all - last * kLeastHalvingsBetween, 0);
  std::vector<int64_t> halvings;
  for (int64_t view = 0; view <= last; ++view) {
    const int64_t far = std::max<int64_t>(view - kCloseViews, 0);
    const int64_t most_far = kMostViews - 1 - kCloseViews;
    const int64_t up = view * kLeastHalvingsBetween + spare * far * far / (most_far * most_far);
    halvings.push_back(std::max<int64_t>(all - up, 0));
  }
  return halvings;
}

}  // namespace

absl::StatusOr<Survey> Survey::Create(const v1::SurveyRequest& request, const PlanLimits& limits) {
  v1::RenderFrameRequest frame;
  if (request.has_centre()) *frame.mutable_centre() = request.centre();
  if (request.has_bounds()) *frame.mutable_bounds() = request.bounds();
  const bool has_shape = request.width() != 0 || request.height() != 0;
  frame.set_width(has_shape ? request.width() : 16);
  frame.set_height(has_shape ? request.height() : 9);
  v1::Options& shown = *frame.mutable_options() = WhatIsShown(request.options());
  if (IsExponential(shown)) {  // It may be too tall to deliver.
    frame.mutable_region()->set_width(1);
    frame.mutable_region()->set_height(1);
  }
  ASSIGN_OR_RETURN(Geometry view, FrameGeometry(frame));
  RETURN_IF_ERROR(PlanOptions(shown, view.zoom, limits).status());
  return Survey(std::move(view), shown, limits, schema::IterationsOf(request));
}

absl::StatusOr<Survey> Survey::Before(const v1::RenderFrameRequest& frame,
                                      const PlanLimits& limits) {
  v1::RenderFrameRequest rest = frame;
  DropAuto(*rest.mutable_options());
  RETURN_IF_ERROR(PlanFrame(std::move(rest), limits).status());
  return Create(SurveyRequestFor(frame), limits);
}

Survey::Survey(Geometry frame, v1::Options shown, const PlanLimits& limits, uint64_t given_limit)
    : frame_(std::move(frame)),
      shown_(std::move(shown)),
      limits_(limits),
      given_limit_(given_limit),
      halvings_(frame_.rings ? HalvingsToViews(*frame_.rings) : std::vector<int64_t>{0}) {
  StartView();
}

void Survey::StartView() {
  view_.emplace(frame_.rings ? ViewAlong(frame_, halvings_[curves_.size()]) : frame_, shown_,
                limits_, given_limit_);
}

bool Survey::Advance() {
  if (!view_->Advance()) return false;
  if (!view_->result()) return true;
  Take(*view_->result());
  if (curves_.size() < halvings_.size()) {
    StartView();
    return false;
  }
  whole_.set_curve(FormatCurve(JoinCurves(curves_, halvings_)));
  result_ = whole_;
  return true;
}

void Survey::Take(const v1::SurveyResponse& found) {
  if (curves_.empty()) whole_ = found;
  curves_.push_back(*ParseCurve(found.curve()));
  schema::SetIterations(whole_,
                        std::max(schema::IterationsOf(whole_), schema::IterationsOf(found)));
  whole_.set_inside(std::min(whole_.inside(), found.inside()));
  whole_.set_undecided(std::max(whole_.undecided(), found.undecided()));
  whole_.set_reach(std::max(whole_.reach(), found.reach()));
}

v1::SurveyProgress Survey::progress() const {
  v1::SurveyProgress progress;
  progress.set_reach(view_->limit());
  progress.set_done(static_cast<double>(curves_.size()) / static_cast<double>(halvings_.size()));
  return progress;
}

}  // namespace mandel
