// A reference orbit and its table of skips: what deep samples are computed against.
// docs/deep-zoom.md explains the method, and exact/reference_builder.h makes one.

#ifndef MANDEL_KERNELS_MATH_REFERENCE_H_
#define MANDEL_KERNELS_MATH_REFERENCE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/math/extended.h"

namespace mandel {

// A point of the orbit at which skips begin and end.
struct Stop {
  // Below that of any delta if Z itself has escaped.
  MANDEL_INLINE int32_t margin_exponent() const {
    return margin.re > 0 ? margin.exponent : 2 * scalar::kZeroExponent;
  }

  scalar::Extended z;
  scalar::Extended margin;  // 4 - |Z|^2, with all its digits even when it is tiny.
  uint32_t index = 0;       // In the orbit.
  int32_t skip = -1;        // The longest that begins here. The last stop has none.
};

// The loosest tolerance for which skips are safe.
inline constexpr int kLeastSkipBits = 10;

// Its samples lie within about 2^this of the reference.
MANDEL_INLINE int32_t ViewExponent(const Sampling& sampling) {
  return sampling.exponent + sampling.skip_bits - kLeastSkipBits;
}

// A skip: many steps as one, by bilinear approximation (BLA).
// With w as the SkipInput at its first stop, delta becomes a w + b delta_c.
struct BlaStep {
  scalar::Extended a;
  scalar::Extended b;
  // Its relative error is about 2^-n if the exponents of w and of delta_c are n below these.
  int32_t w_exponent = 0;
  int32_t c_exponent = 0;
  int32_t end_stop = 0;
  int32_t shorter = -1;  // The next skip to try from the same stop, if there is one.
};

// Unless the formula is quadratic, a and b are matrices. These are their second columns.
struct SecondColumns {
  scalar::Extended a;
  scalar::Extended b;
};

using Fold = scalar::Complex<scalar::Extended>;

// A z, fold, a or b of the table, as the kind of number W that its samples skip in.
template <class W>
MANDEL_INLINE W Entry(const scalar::Extended& x) {
  if constexpr (std::is_same_v<W, scalar::Extended>) {
    return x;
  } else {
    return {x.re, x.im};
  }
}

template <class W>
MANDEL_INLINE scalar::FoldOf<W> Entry(const Fold& fold) {
  if constexpr (std::is_same_v<W, scalar::Extended>) {
    return fold;
  } else {
    return {fold.re.re, fold.im.re};
  }
}
template <class W>
MANDEL_INLINE scalar::Matrix<W> Entry(const scalar::Matrix<scalar::Extended>& m) {
  return {Entry<W>(m.by_re), Entry<W>(m.by_im)};
}

// The first so many steps of an orbit are kept whole, since every sample that rebases reads them.
// Of the rest there are only waypoints, from which a reader works out the others in doubles.
inline constexpr uint32_t kWholeSteps = 1 << 18;

struct Waypoint {
  scalar::Complex<double> z;
  double margin = 0;
  uint32_t index = 0;
};

// A reference's arrays, in the memory of the device that reads them.
//
// Samples start at place 0, and rebase to the orbit of Z = 0. A Julia set has two orbits for that:
// first the one of the view's centre, and from `origin` on the one of 0.
struct ReferenceView {
  MANDEL_INLINE bool julia() const { return origin > 0; }
  // The last place of the orbit that has this one.
  MANDEL_INLINE uint32_t EndFrom(uint32_t place) const {
    return place < origin ? origin - 1 : length;
  }

  template <class F>
  MANDEL_INLINE Fold FoldAt(const F& formula, const Stop& stop) const {
    return formula.folds() ? stop_folds[&stop - stops] : Fold();
  }

  // A skip's a and b.
  template <class F>
  struct Factors {
    scalar::Linear<F, scalar::Extended> a;
    scalar::Linear<F, scalar::Extended> b;
  };
  template <class F>
  MANDEL_INLINE Factors<F> FactorsOf(const BlaStep& skip) const {
    if constexpr (kIsQuadratic<F>) {
      return {skip.a, skip.b};
    } else {
      const SecondColumns& second = second_columns[&skip - skips];
      return {{skip.a, second.a}, {skip.b, second.b}};
    }
  }

  const scalar::Complex<double>* orbit = nullptr;  // Z at each of the first places.
  const double* margins = nullptr;                 // 4 - |Z|^2 at the same.
  const Waypoint* waypoints = nullptr;             // In order, and then one that is never reached.
  const uint32_t* stride_waypoints = nullptr;      // The one at the start of each later stride.
  const Stop* stops = nullptr;
  const BlaStep* skips = nullptr;
  const SecondColumns* second_columns = nullptr;
  // If the formula folds: the FoldPoint at each of the first places and then at each waypoint, and
  // that at each stop.
  const scalar::Complex<double>* folds = nullptr;
  const Fold* stop_folds = nullptr;
  scalar::Complex<double> c;
  uint32_t length = 0;         // Its places are 0 ... length.
  uint32_t needed_length = 0;  // That which it would have if it were for the present view alone.
  uint32_t origin = 0;
  int32_t origin_stop = 0;
  // For MostTurns.
  double turns_per_step = 1;
  double turns_at_first = 0;
  bool plain = false;  // As in Reference.
};

// Reads an orbit in order, from any place.
template <class F>
class OrbitReader {
 public:
  MANDEL_INLINE OrbitReader(const F& formula, const ReferenceView& reference, uint32_t place)
      : formula_(formula), reference_(reference) {
    MoveTo(place);
  }

  MANDEL_INLINE void MoveTo(uint32_t place) {
    place_ = place;
    next_ = 0;
    if (place < kWholeSteps) {
      z_ = reference_.orbit[place];
      return;
    }
    next_ = reference_.stride_waypoints[(place - kWholeSteps) / scalar::kDeepStrideSteps];
    for (place_ = place - place % scalar::kDeepStrideSteps - 1; place_ < place;) Advance();
  }

  MANDEL_INLINE void Advance() {
    if (++place_ < kWholeSteps) {
      z_ = reference_.orbit[place_];
    } else if (reference_.waypoints[next_].index == place_) {
      z_ = reference_.waypoints[next_++].z;
    } else {
      z_ = scalar::Step(formula_, z_, reference_.c);
    }
  }

  MANDEL_INLINE uint32_t place() const { return place_; }
  MANDEL_INLINE const scalar::Complex<double>& z() const { return z_; }
  MANDEL_INLINE double margin() const {
    if (place_ < kWholeSteps) return reference_.margins[place_];
    const Waypoint& last = reference_.waypoints[next_ - 1];
    return last.index == place_ ? last.margin : 4 - scalar::Norm(z_);
  }
  MANDEL_INLINE scalar::ReferencePoint<double> point() const {
    if constexpr (!kIsQuadratic<F>) {
      if (formula_.folds()) return {z_, fold()};
    }
    return {z_, {0, 0}};
  }

 private:
  MANDEL_INLINE scalar::Complex<double> fold() const {
    if (place_ < kWholeSteps) return reference_.folds[place_];
    const bool kept = reference_.waypoints[next_ - 1].index == place_;
    return kept ? reference_.folds[kWholeSteps + next_ - 1] : scalar::FoldPoint(formula_, z_);
  }

  const F formula_;
  const ReferenceView& reference_;
  scalar::Complex<double> z_ = {0, 0};
  uint32_t place_ = 0;
  uint32_t next_ = 0;  // Waypoint.
};

// One period of a minibrot, as a single step. lap-inl.h has the mathematics.
struct Lap {
  // The longest whose minibrot is not tiny beside the view of `sampling`, or else the whole orbit.
  MANDEL_INLINE static Lap For(const ReferenceView& reference, const Sampling& sampling) {
    for (int32_t next = reference.stops->skip; next >= 0; next = reference.skips[next].shorter) {
      const Lap lap(reference, sampling, reference.skips[next]);
      // Skips follow the reference's own laps for less than taking so many would cost.
      if (lap.steps < reference.needed_length / 512) break;
      const bool on_it = lap.a.exponent + lap.end.exponent <= 1;
      if (lap.most_norm > 0 && on_it && lap.radius_exponent <= 4) return lap;
    }
    return {reference, sampling, reference.skips[reference.stops->skip]};
  }

  MANDEL_INLINE Lap(const ReferenceView& reference, const Sampling& sampling, const BlaStep& period)
      : a(Normal(period.a)),
        b(Normal(period.b)),
        end(Normal(reference.stops[period.end_stop].z)),
        steps(reference.stops[period.end_stop].index) {
    const int32_t view_exponent = ViewExponent(sampling);
    radius_exponent = view_exponent + a.exponent + b.exponent;
    // Errors move a sample by a share of the minibrot, which may be larger than the view.
    const int32_t bits = sampling.tolerance_bits() + scalar::Max(-radius_exponent, 0);
    if (bits > kBits || view_exponent + bits > period.c_exponent) return;
    // The skip must be accurate, its end far from escaping, and u within a double's range.
    const int32_t accurate = period.w_exponent - bits + 2 * a.exponent;
    const int32_t exponent = scalar::Min(scalar::Min(accurate, a.exponent - 4), 200);
    if (exponent >= 4) most_norm = scalar::PowerOfTwo(exponent);
  }

  MANDEL_INLINE uint64_t LapsIn(uint64_t limit) const { return (limit - 1) / steps + 1; }

  // That are left of a double's, after the rounding errors in a long skip's factors.
  static constexpr int kBits = 40;

  scalar::Extended a;
  scalar::Extended b;
  scalar::Extended end;  // Z after one period.
  uint32_t steps;
  int32_t radius_exponent;  // Of the view, in the plane of the minibrot.
  // A sample takes a lap while |u|^2 is below this. It is 0 if there is no such minibrot.
  double most_norm = 0;
};

// Where an orbit would have ended for any view that is at least so wide. Such a view may hold
// cycles that are far shorter than the whole orbit.
struct Horizon {
  int32_t radius_exponent = 0;
  uint32_t length = 0;
  double turns = 1;  // As in Reference.
};

struct Reference {
  // Calls visit(array, pointer) with each array, and the member of a view that points to it.
  template <class Visit>
  void ForEachArray(Visit visit) const {
    visit(orbit, &ReferenceView::orbit);
    visit(margins, &ReferenceView::margins);
    visit(waypoints, &ReferenceView::waypoints);
    visit(stops, &ReferenceView::stops);
    visit(skips, &ReferenceView::skips);
    visit(second_columns, &ReferenceView::second_columns);
    visit(folds, &ReferenceView::folds);
    visit(stop_folds, &ReferenceView::stop_folds);
    visit(stride_waypoints, &ReferenceView::stride_waypoints);  // Last, as it is least aligned.
  }

  ReferenceView view() const {
    const uint32_t length = stops.back().index;
    ReferenceView view = {.c = c,
                          .length = length,
                          .needed_length = length,
                          .origin = stops[origin_stop].index,
                          .origin_stop = origin_stop,
                          .turns_per_step = turns / (length - stops[origin_stop].index),
                          .turns_at_first = turns + spare_turns,
                          .plain = plain};
    ForEachArray([&view](const auto& array, auto pointer) { view.*pointer = array.data(); });
    return view;
  }

  // Fits one of its views, on any device, to those samples.
  ReferenceView ViewFor(const Sampling& sampling, ReferenceView whole) const {
    const auto horizon = std::ranges::partition_point(horizons, [&](const Horizon& earlier) {
      return earlier.radius_exponent > ViewExponent(sampling);
    });
    if (horizon == horizons.end()) return whole;
    whole.needed_length = horizon->length;
    whole.turns_per_step = horizon->turns / horizon->length;
    whole.turns_at_first = horizon->turns;
    return whole;
  }
  ReferenceView ViewFor(const Sampling& sampling) const { return ViewFor(sampling, view()); }

  size_t bytes() const {
    size_t sum = horizons.size() * sizeof(Horizon);
    ForEachArray([&sum](const auto& array, auto) { sum += array.size() * sizeof(array[0]); });
    return sum;
  }

  std::vector<scalar::Complex<double>> orbit;
  std::vector<double> margins;
  std::vector<Waypoint> waypoints;
  std::vector<uint32_t> stride_waypoints;
  std::vector<Stop> stops;
  std::vector<BlaStep> skips;
  std::vector<SecondColumns> second_columns;
  std::vector<scalar::Complex<double>> folds;
  std::vector<Fold> stop_folds;
  std::vector<Horizon> horizons;  // In order. Only the host reads them.
  scalar::Complex<double> c = {0, 0};
  int32_t origin_stop = 0;
  // The most times that it has itself gone round a cycle. A sample that is drawn to one follows it
  // from the start, and so goes round at most so often in each length of it.
  double turns = 1;
  // A Julia set's samples may pass close to 0, and lose slope without being inside. This makes up
  // for the most that they can. It is infinite if no cycle is known to attract.
  double spare_turns = 0;
  // Whether its samples can skip in plain doubles. Each Entry then has the exponent 0.
  bool plain = false;
};

}  // namespace mandel

#endif  // MANDEL_KERNELS_MATH_REFERENCE_H_
