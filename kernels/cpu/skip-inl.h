// Skips some neighbouring deep samples ahead together, each exactly as SkipAhead would.
//
// Neighbours are mostly at the same stop, and choose the same skip. So a vector walks each stop's
// list of skips once, for all its lanes that are there.

#if defined(MANDEL_KERNELS_CPU_SKIP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDEL_KERNELS_CPU_SKIP_INL_H_
#undef MANDEL_KERNELS_CPU_SKIP_INL_H_
#else
#define MANDEL_KERNELS_CPU_SKIP_INL_H_
#endif

#include <algorithm>

#include "kernels/cpu/cohort-inl.h"
#include "kernels/cpu/lap-lanes-inl.h"
#include "kernels/math/deep_sample.h"

HWY_BEFORE_NAMESPACE();
namespace mandel::HWY_NAMESPACE {

// One vector of samples that are skipping in numbers of the kind W, or have ended.
template <class W, bool kTracked>
class Skippers {
 public:
  using Mask = hn::Mask<DExponent>;

  // The lanes that have ended in each of DeepSample's stages.
  struct Fates {
    Mask striding;
    Mask escaped;
    Mask inside;
    Mask spent;
  };

  MANDEL_INLINE void Start(const ExtendedLanes& delta_c, const scalar::Extended& unit, Mask lanes) {
    if (kTracked) {
      unit_ = As<W>(SplatExtended(unit));
      by_c_ = SplatEntry<W>({});
    }
    extended_delta_c_ = delta_c;
    delta_c_ = As<W>(delta_c);
    delta_ = z_ = w_ = a_ = b_ = stop_z_ = SplatEntry<W>({});
    by_z1_ = slope_input_ = SplatEntry<W>({1, 0, 0});
    stop_ = margin_exponent_ = Splat<Exponents>(0);
    steps_ = Splat<Doubles>(0);
    busy_ = lanes;
    const Mask none = hn::MaskFalse(DExponent());
    fates_ = {none, none, none, none};
  }

  // For lanes that have just started.
  MANDEL_INLINE void GoOnFrom(const Lappers<kTracked>& lappers, const Lap& lap,
                              const scalar::Extended& inverse_a, const scalar::Extended& unit) {
    End(fates_.inside, hn::RebindMask(DExponent(), lappers.inside));
    End(fates_.spent, hn::RebindMask(DExponent(), lappers.busy));
    const Mask lanes = hn::And(busy_, hn::RebindMask(DExponent(), lappers.began));
    delta_ = IfThenElse(lanes, As<W>(DeltaAfterLaps(SplatExtended(inverse_a), lappers.u)), delta_);
    by_z1_ = IfThenElse(lanes, As<W>(SlopeAfterLaps(SplatExtended(lap.a), lappers.slope)), by_z1_);
    slope_input_ = IfThenElse(lanes, SlopeInput(by_z1_, delta_), slope_input_);
    if (kTracked) {
      const ExtendedLanes by_c =
          ByCAfterLaps(SplatExtended(lap.b), SplatExtended(unit), lappers.by_c);
      by_c_ = IfThenElse(lanes, As<W>(by_c), by_c_);
      z_ = delta_;
    }
    w_ = SkipInput(SplatEntry<W>({}), delta_);
    steps_ = hn::IfThenElseZero(lappers.began, lappers.laps * Splat<Doubles>(lap.steps));
  }

  MANDEL_INLINE const ExtendedLanes& delta_c() const { return extended_delta_c_; }
  MANDEL_INLINE Mask busy_lanes() const { return busy_; }
  MANDEL_INLINE bool busy() const { return Any(busy_); }

  // One skip is these three in turn, while it is busy. Only the first and the last branch, so a
  // caller with several vectors keeps each part together, and the long chains of the second
  // overlap.

  // Moves the busy lanes to their next stops. One with no skip accurate to `bits` is left to
  // stride.
  MANDEL_INLINE void Choose(const ReferenceView& reference, int32_t bits) {
    at_last_stop_ = hn::MaskFalse(DExponent());
    const Exponents w_exponent = SizeExponent(w_) + Splat<Exponents>(bits);
    const Exponents c_exponent = extended_delta_c_.exponent + Splat<Exponents>(bits);
    ForEachStop(reference, busy_, [&](const Stop& from, Mask lanes) HWY_ATTR {
      for (int32_t next = from.skip; next >= 0;) {
        const BlaStep& skip = reference.skips[next];
        next = skip.shorter;
        const Mask takes = hn::And(lanes, IsAccurate(skip, w_exponent, c_exponent));
        if (!Any(takes)) continue;
        Take(skip, from, reference.stops[skip.end_stop], takes);
        lanes = hn::AndNot(takes, lanes);
        if (!Any(lanes)) return;
      }
      End(fates_.striding, lanes);
    });
  }

  MANDEL_INLINE void Jump() {
    if (kTracked) by_c_ = IfThenElse(busy_, ByCAfterSkip(a_, b_, z_, by_c_, unit_), by_c_);
    delta_ = IfThenElse(busy_, DeltaAfterSkip(a_, b_, w_, delta_c_), delta_);
    by_z1_ = IfThenElse(busy_, SlopeAfterSkip(a_, slope_input_), by_z1_);
    z_ = stop_z_ + delta_;
    slope_input_ = SlopeInput(by_z1_, z_);
    w_ = SkipInput(stop_z_, delta_);
  }

  MANDEL_INLINE void Arrive(const ReferenceView& reference, double limit) {
    if (Any(hn::AndNot(IsFarWithin(margin_exponent_, delta_), busy_))) EndEscaped(reference);
    const Lanes inside = IsInside(Norm(ToDoubles(slope_input_)), MostTurns(reference, steps_));
    End(fates_.inside, hn::RebindMask(DExponent(), inside));
    End(fates_.spent, hn::RebindMask(DExponent(), steps_ >= Splat<Doubles>(limit)));
    const Mask rebases = hn::And(busy_, hn::Or(at_last_stop_, Cancels(z_, delta_)));
    if (Any(rebases)) Rebase(rebases);
  }

  MANDEL_INLINE static Lanes AsLanes(Mask lanes) { return hn::RebindMask(DDouble(), lanes); }

  // The rest is for when no lane is busy.

  MANDEL_INLINE Orbits ToOrbits(Doubles index) const {
    return {ToDoubles(delta_),
            Norm(ToDoubles(by_z1_)),
            steps_,
            ToDoubles(delta_c_),
            index,
            kTracked ? ToDoubles(by_c_) : Complex<Doubles>()};
  }

  MANDEL_INLINE const Fates& fates() const { return fates_; }

  // Calls visit(stop, lanes) for each stop at which some of `lanes` are.
  template <class Visit>
  MANDEL_INLINE void ForEachStop(const ReferenceView& reference, Mask lanes, Visit visit) const {
    HWY_ALIGN int64_t stops[kDoubleLanes];
    hn::Store(stop_, DExponent(), stops);
    const Exponents all = stop_;
    while (Any(lanes)) {
      const int64_t stop = stops[hn::FindKnownFirstTrue(DExponent(), lanes)];
      const Mask here = hn::And(lanes, all == Splat<Exponents>(stop));
      lanes = hn::AndNot(here, lanes);
      visit(reference.stops[stop], here);
    }
  }

 private:
  MANDEL_INLINE void Take(const BlaStep& skip, const Stop& from, const Stop& to, Mask lanes) {
    a_ = IfThenElse(lanes, SplatEntry<W>(skip.a), a_);
    b_ = IfThenElse(lanes, SplatEntry<W>(skip.b), b_);
    stop_z_ = IfThenElse(lanes, SplatEntry<W>(to.z), stop_z_);
    margin_exponent_ = IfThenElse(lanes, Splat<Exponents>(to.margin_exponent()), margin_exponent_);
    if (to.skip < 0) at_last_stop_ = hn::Or(at_last_stop_, lanes);
    stop_ = IfThenElse(lanes, Splat<Exponents>(skip.end_stop), stop_);
    steps_ = hn::MaskedAddOr(steps_, AsLanes(lanes), steps_, Splat<Doubles>(to.index - from.index));
  }

  MANDEL_INLINE void End(Mask& fate, Mask lanes) {
    fate = hn::Or(fate, hn::And(busy_, lanes));
    busy_ = hn::AndNot(lanes, busy_);
  }

  HWY_NOINLINE void EndEscaped(const ReferenceView& reference) {
    ForEachStop(reference, busy_, [&](const Stop& stop, Mask lanes) HWY_ATTR {
      const Lanes escaped =
          HasEscaped(SplatExtended(stop.z), SplatExtended(stop.margin), ToExtended(delta_));
      End(fates_.escaped, hn::And(lanes, hn::RebindMask(DExponent(), escaped)));
    });
  }

  MANDEL_INLINE void Rebase(Mask lanes) {
    delta_ = IfThenElse(lanes, Normal(z_), delta_);
    w_ = IfThenElse(lanes, SkipInput(SplatEntry<W>({}), delta_), w_);
    stop_ = hn::IfThenZeroElse(lanes, stop_);
  }

  ExtendedLanes extended_delta_c_;
  W delta_c_;
  W delta_;
  W by_z1_;
  W by_c_;
  W unit_;
  W z_;  // This and the two inputs of the next skip mean nothing in a lane that has ended.
  W w_;
  W slope_input_;
  Exponents stop_;
  Doubles steps_;
  // The skip that each lane has chosen, and the stop at its end.
  W a_;
  W b_;
  W stop_z_;
  Exponents margin_exponent_;
  Mask at_last_stop_;

  Fates fates_;
  Mask busy_;
};

}  // namespace mandel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // MANDEL_KERNELS_CPU_SKIP_INL_H_
