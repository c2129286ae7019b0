// Takes some neighbouring deep samples round their minibrot together, each exactly as TakeLaps
// would.

#if defined(MANDEL_KERNELS_CPU_LAP_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDEL_KERNELS_CPU_LAP_LANES_INL_H_
#undef MANDEL_KERNELS_CPU_LAP_LANES_INL_H_
#else
#define MANDEL_KERNELS_CPU_LAP_LANES_INL_H_
#endif

#include "kernels/cpu/cohort-inl.h"
#include "kernels/math/cycle.h"
#include "kernels/math/reference.h"

HWY_BEFORE_NAMESPACE();
namespace mandel::HWY_NAMESPACE {

// One vector of samples. Those that are still busy have all taken the same number of laps.
template <bool kTracked>
struct Lappers {
  MANDEL_INLINE void Start(const Lap& lap, const ExtendedLanes& delta_c, Lanes lanes) {
    u = c =
        LapParameter(SplatExtended(lap.a), SplatExtended(lap.b), SplatExtended(lap.end), delta_c);
    slope = laps = Splat<Doubles>(1);
    by_c = {Splat<Doubles>(1), Splat<Doubles>(0)};
    began = hn::And(lanes, Norm(c) < Splat<Doubles>(lap.most_norm));
    inside = hn::And(began, InMainBodies(c));
    busy = hn::AndNot(inside, began);
  }

  MANDEL_INLINE void TakeLap(Doubles most_norm) {
    const Doubles norm = Norm(u);
    busy = hn::And(busy, norm < most_norm);
    slope = hn::IfThenElse(busy, slope * (Splat<Doubles>(4) * norm), slope);
    if (kTracked) by_c = IfThenElse(busy, NextByC(by_c, u, Splat<Doubles>(1)), by_c);
    u = IfThenElse(busy, Step(u, c), u);
    laps = hn::MaskedAddOr(laps, busy, laps, Splat<Doubles>(1));
  }

  MANDEL_INLINE void EndStretch() {
    inside = hn::Or(inside, hn::And(busy, IsInside(slope, laps)));
    busy = hn::AndNot(inside, busy);
  }

  // One lane at a time, since few get so far, and their periods differ.
  HWY_NOINLINE void SeekCycles(int32_t budget) {
    HWY_ALIGN double re[kDoubleLanes], im[kDoubleLanes], found[kDoubleLanes];
    hn::Store(c.re, DDouble(), re);
    hn::Store(c.im, DDouble(), im);
    hn::Store(hn::IfThenElseZero(busy, Splat<Doubles>(1)), DDouble(), found);
    for (size_t i = 0; i < kDoubleLanes; ++i) {
      found[i] = found[i] != 0 && scalar::HasAttractingCycle({re[i], im[i]}, budget);
    }
    inside = hn::Or(inside, hn::Load(DDouble(), found) > Splat<Doubles>(0));
    busy = hn::AndNot(inside, busy);
  }

  Complex<Doubles> u;
  Complex<Doubles> c;
  Complex<Doubles> by_c;
  Doubles slope;
  Doubles laps;
  Lanes began;  // That were near enough to take any.
  Lanes inside;
  Lanes busy;  // Once the limit has come, these are spent.
};

}  // namespace mandel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // MANDEL_KERNELS_CPU_LAP_LANES_INL_H_
