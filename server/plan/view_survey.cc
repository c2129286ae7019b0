#include "server/plan/view_survey.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

#include "formats/schema.h"
#include "kernels/exact/rational.h"
#include "program/status_macros.h"
#include "server/plan/curve_fit.h"
#include "server/plan/options.h"

namespace mandel {
namespace {

// In a round: for a result, while much is still undecided, and at the least.
constexpr int kMostPoints = 128 * 72;
constexpr int kScoutPoints = 256;
constexpr int kFewestPoints = 32;
// Of a round, in plain iterations. That is a few seconds of one core.
constexpr double kMostRoundCost = 0x1p34;
// So much may stay undecided, and as much again may escape past the limit. The promise is 1 in 500.
constexpr double kNegligibleShare = 1.0 / 2000;
// A limit that is given is passed so many times over, so that an ample one gives the usual curve.
constexpr uint64_t kReachPastGiven = 16;
// It takes so many times the default limit to tell that escapes have died out.
constexpr uint64_t kLeastStalledLimits = 16;
constexpr uint64_t kMostStepsOfZero = 1 << 24;
// The curve is made for a picture of about so many rows.
constexpr int kTypicalRows = 540;

// Deeper places have longer periods. At a cusp, an orbit would go on for ever.
uint64_t MostReferenceSteps(const Geometry& view) {
  const mpq_class scale = view.transform ? view.transform->scales().least : 1;
  const int64_t exponent =
      view.span ? view.span->inner : FloorLog2(view.neighbourhood.radius * scale);
  return std::min<uint64_t>(std::max<int64_t>(-exponent, 32) << 20, ReferenceSpec::kMostSteps);
}

// The same area with about so many pixels. An even number of rows keeps them off the real axis.
Geometry Resampled(Geometry view, int points) {
  const mpq_class width = view.re.step * view.rect.width;
  const mpq_class height = view.im.step * view.rect.height;
  const double shape = RoundToDouble(std::clamp<mpq_class>(-height / width, 1e-6, 1e6));
  const int rows = 2 * std::max(static_cast<int>(std::sqrt(points * shape) / 2), 1);
  view.rect = {0, 0, points / std::min(rows, points), std::min(rows, points)};
  if (shape * points < 0.01) view.rect = {0, 0, points, 1};
  const mpq_class re_step = width / view.rect.width;
  const mpq_class im_step = height / view.rect.height;
  // A strip becomes one line of square pixels along its middle, or they might be too thin to
  // render.
  view.re.step = view.rect.width == 1 ? mpq_class(-im_step) : re_step;
  view.im.step = view.rect.height == 1 ? mpq_class(-re_step) : im_step;
  view.re.edge += (re_step - view.re.step) / 2;
  view.im.edge += (im_step - view.im.step) / 2;
  return view;
}

// Upwards, to two digits.
uint64_t RoundedLimit(double count) {
  uint64_t unit = 1;
  while (count > 100 * static_cast<double>(unit)) unit *= 10;
  return static_cast<uint64_t>(std::ceil(count / static_cast<double>(unit))) * unit;
}

}  // namespace

ViewSurvey::ViewSurvey(Geometry view, v1::Options shown, const PlanLimits& limits,
                       uint64_t given_limit)
    : view_(std::move(view)),
      shown_(std::move(shown)),
      limits_(limits),
      least_limit_(std::min(DefaultIterations(view_.zoom), limits.max_iterations)),
      most_limit_(limits.max_iterations),
      limit_(least_limit_),
      points_(kScoutPoints) {
  if (given_limit == 0) return;
  most_limit_ = std::clamp<uint64_t>(kReachPastGiven * std::min(given_limit, kMaxIterationLimit),
                                     least_limit_, most_limit_);
}

absl::StatusOr<Plan> ViewSurvey::NextRound() {
  Geometry grid = Resampled(view_, points_);
  if (beside_) {
    const mpq_class pixel = view_.im.step * view_.rect.height / kTypicalRows;
    grid.re.edge += std::min<mpq_class>(-pixel, grid.re.step) * 4 / 5;
    grid.im.edge += pixel * 3 / 5;
  }
  v1::Options options = shown_;
  schema::SetIterations(options, limit_);
  options.set_format(v1::FORMAT_SAMPLES);
  options.set_channels("smooth");
  ASSIGN_OR_RETURN(Plan plan, PlanView(grid, "radius", options, limits_, Accuracy::kCounts));
  plan.keeps = Plan::Keeps::kReference;
  // One for all rounds, and then for the frame. It ends by itself once it is long enough.
  if (plan.reference) {
    plan.reference->limit = std::min(MostReferenceSteps(view_), most_limit_);
  }
  if (!beside_) patch_.sampling = plan.whole.sampling;
  return plan;
}

void ViewSurvey::Take(std::string_view file, double undecided,
                      std::shared_ptr<const Reference> reference) {
  std::vector<double> counts(file.size() / sizeof(double));
  std::memcpy(counts.data(), file.data(), file.size());
  if (beside_) return Conclude(counts);
  counts_ = std::move(counts);
  // Those that were undecided last time have run some of the way since.
  mean_steps_ += (undecided_ + undecided) / 2 * static_cast<double>(limit_ - reach_);
  undecided_ = undecided;
  reach_ = limit_;
  patch_.reference = std::move(reference);
  must_decide_ = true;
  cost_per_step_ = 1;
  if (!patch_.reference) return;

  const uint64_t most_steps = MostReferenceSteps(view_);
  if (patch_.reference->view().length >= most_steps)
    most_limit_ = std::min(most_limit_, most_steps);
  cost_per_step_ = kDeepStepCost;
  const double most_steps_next = mean_steps_ + undecided_ * static_cast<double>(NextLimit());
  if (kMostPoints * most_steps_next * kDeepStepCost <= kMostRoundCost) return;
  // Skips may make it far cheaper. The slowest to escape and some that did not will tell.
  cost_per_step_ = 0;
  if (undecided_ > kNegligibleShare) patch_.sampling.limit = NextLimit();
  std::vector<int> order(counts_.size());
  std::iota(order.begin(), order.end(), 0);
  const auto escaped =
      std::ranges::stable_partition(order, [&](int i) { return std::isnan(counts_[i]); });
  const auto follow = [&](int i) {
    efforts_.emplace_back(patch_, i % patch_.sampling.columns(), i / patch_.sampling.columns());
  };
  if (!escaped.empty()) follow(std::ranges::max(escaped, {}, [&](int i) { return counts_[i]; }));
  const size_t others = order.size() - escaped.size();
  for (size_t i = others / 8; i < others; i += others / 4 + 1) follow(order[i]);
}

// Other fractals have whole areas whose orbits stay bound and yet never settle: chaos, or the
// inside of a Siegel disc. Nothing can show that, so what is left counts as inside once the escapes
// have died out.
bool ViewSurvey::HasStalled() const {
  if (patch_.sampling.is_mandelbrot() || undecided_ <= kNegligibleShare) return false;
  if (limit_ < kLeastStalledLimits * least_limit_) return false;
  const auto above = [this](double least) {
    return static_cast<double>(std::ranges::count_if(counts_, [&](double x) { return x > least; }));
  };
  return above(0) > 0 && above(static_cast<double>(limit_) / 4) <=
                             kNegligibleShare / 2 * static_cast<double>(counts_.size());
}

// Beside a cusp, a Julia set's whole inside escapes at once after a long wait, as the orbit of 0
// does. Returns true once that orbit has escaped, or has been followed as far as it will be.
bool ViewSurvey::FollowZero() {
  const Sampling& sampling = patch_.sampling;
  for (int i = 0; i < 1 << 15; ++i, ++zero_steps_) {
    if (!sampling.julia || !IsBound(zero_) || zero_steps_ >= kMostStepsOfZero) return true;
    zero_ = Step(sampling.formula, zero_, {sampling.julia_re, sampling.julia_im});
  }
  return false;
}

void ViewSurvey::NoteRefusal() {
  // A shorter reference may still fit.
  const uint64_t steps = std::min(MostReferenceSteps(view_), most_limit_);
  if (steps <= limit_) return Conclude(counts_);
  most_limit_ = std::max(steps / 4, limit_);
}

bool ViewSurvey::Advance() {
  if (!efforts_.empty()) {
    if (!efforts_.back().Advance()) return false;
    cost_per_step_ = std::max(cost_per_step_, efforts_.back().cost_per_step());
    efforts_.pop_back();
    return false;
  }
  if (must_decide_ && HasStalled()) {
    if (!FollowZero()) return false;
    if (zero_steps_ >= kMostStepsOfZero || limit_ >= kLeastStalledLimits * zero_steps_)
      undecided_ = 0;
  }
  if (std::exchange(must_decide_, false)) Decide();
  return true;
}

// Little escapes before the reference ends.
uint64_t ViewSurvey::NextLimit() const {
  const uint64_t length = patch_.reference ? patch_.reference->view().length : 0;
  return std::min(std::max(4 * limit_, 2 * length), most_limit_);
}

void ViewSurvey::Decide() {
  const Formula& formula = patch_.sampling.formula;
  const double step_cost = cost_per_step_ * (formula.is_quadratic() ? 1 : formula.power);
  const auto affordable = [&](double steps) {
    return static_cast<int>(
        std::min<double>(kMostRoundCost / (1 + steps * step_cost), kMostPoints));
  };
  if (undecided_ > kNegligibleShare && limit_ < most_limit_) {
    const int points =
        affordable(mean_steps_ + undecided_ * static_cast<double>(NextLimit() - limit_));
    if (points >= kFewestPoints) {
      points_ = std::min({points, points_, undecided_ > 0.25 ? kScoutPoints : kMostPoints});
      limit_ = NextLimit();
      return;
    }
  }
  const bool has_detail = !std::ranges::all_of(counts_, [](double x) { return std::isnan(x); });
  if (!has_detail && undecided_ > kNegligibleShare) return Conclude(counts_);
  if (const int points = affordable(mean_steps_); points >= 2 * points_) {
    points_ = points;
    return;
  }
  if (!has_detail) return Conclude(counts_);
  beside_ = true;
  limit_ = std::min(limit_, LimitThatSuffices());
}

uint64_t ViewSurvey::LimitThatSuffices() const {
  std::vector<double> escaped;
  std::ranges::copy_if(counts_, std::back_inserter(escaped), [](double x) { return x > 0; });
  if (escaped.empty()) return least_limit_;
  const auto points = static_cast<double>(counts_.size());
  const auto spared = static_cast<size_t>(points * kNegligibleShare);
  const auto last = escaped.begin() + static_cast<ptrdiff_t>(std::min(spared, escaped.size() - 1));
  std::ranges::nth_element(escaped, last, std::greater());
  // Few points say little of the rarest counts, which fall off about as 1/n.
  const double margin = std::max(1000 / points, 1.25);
  return std::clamp<uint64_t>(RoundedLimit(*last * margin), least_limit_, limits_.max_iterations);
}

void ViewSurvey::Conclude(const std::vector<double>& neighbours) {
  const uint64_t limit = LimitThatSuffices();
  const auto top = static_cast<double>(limit);
  std::vector<Spot> spots;
  double unescaped = 0;
  for (size_t i = 0; i < counts_.size(); ++i) {
    const double neighbour = std::isnan(neighbours[i]) ? top : neighbours[i];
    if (counts_[i] < top) spots.push_back({counts_[i], std::abs(neighbour - counts_[i])});
    if (std::isnan(counts_[i])) unescaped += 1 / static_cast<double>(counts_.size());
  }
  const auto rounded = [](double share) { return std::abs(std::round(share * 10'000)) / 10'000; };
  v1::SurveyResponse& result = result_.emplace();
  schema::SetIterations(result, limit);
  result.set_curve(FormatCurve(FitCurve(std::move(spots))));
  result.set_inside(rounded(std::max(unescaped - undecided_, 0.0)));
  result.set_undecided(rounded(undecided_));
  result.set_reach(reach_);
}

}  // namespace mandel
