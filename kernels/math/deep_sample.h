// One deep sample, from its first step to its count. A GPU thread runs just this, and the CPU's
// vectors take the same steps and decisions.
//
// Near a minibrot, a sample first takes whole laps of it. While its difference from the reference
// is small, it then skips from stop to stop. When no skip is accurate enough, the difference fits a
// double at any depth, and it goes on in strides.

#ifndef MANDEL_KERNELS_MATH_DEEP_SAMPLE_H_
#define MANDEL_KERNELS_MATH_DEEP_SAMPLE_H_

#include <cstdint>
#include <type_traits>

#include "kernels/math/cycle.h"
#include "kernels/math/extended.h"
#include "kernels/math/reference.h"
#include "kernels/math/scalar.h"

namespace mandel::scalar {

struct DeepSample {
  enum class Stage : uint32_t { kLapping, kSkipping, kStriding, kEscaped, kInside, kSpent };

  MANDEL_INLINE bool running() const { return stage <= Stage::kStriding; }

  // While it laps, delta is u, and `steps` counts laps. While it skips, delta and slope have these
  // exponents, `slope` is dz/dz1, and `place` is a stop. Afterwards they are plain doubles, and
  // `place` is an index into the orbit. When it is not skipping, the slope is real.
  Complex<double> delta = {0, 0};
  Complex<double> slope = {1, 0};
  int32_t delta_exponent = kZeroExponent;
  int32_t slope_exponent = 0;
  uint64_t steps = 0;
  uint32_t place = 0;
  uint32_t skips : 24 = 0;  // Up to kMostSkipsCounted.
  Stage stage : 8 = Stage::kLapping;
};

// One that also keeps dz/dc, for a change in c of one Unit. While it laps, that is du/dc in the
// plane of the minibrot, and only while it skips does it have the exponent.
struct TrackedSample : DeepSample {
  Complex<double> by_c = {0, 0};
  int32_t by_c_exponent = kZeroExponent;
};

template <class Sample>
inline constexpr bool kTracks = std::is_same_v<Sample, TrackedSample>;

// That of the sampling's axes.
MANDEL_INLINE Extended Unit(const Sampling& sampling) { return {1, 0, sampling.exponent}; }

// The offset of a sample from the reference's own c.
MANDEL_INLINE Extended DeltaC(const Sampling& sampling, int column, int row) {
  return Normal({SampleRe(sampling, column), SampleIm(sampling, row), sampling.exponent});
}

inline constexpr uint32_t kMostSkipsCounted = (1 << 24) - 1;

// Takes up to so many stretches of laps.
template <class Sample>
MANDEL_INLINE void TakeLaps(Sample& sample, const ReferenceView& reference,
                            const Sampling& sampling, const Extended& delta_c, uint32_t stretches) {
  using Stage = DeepSample::Stage;
  const Lap lap = Lap::For(reference, sampling);
  const uint64_t laps_in_limit = lap.LapsIn(sampling.limit);
  const Complex<double> c = LapParameter(lap.a, lap.b, lap.end, delta_c);
  Complex<double>& u = sample.delta;
  if (sample.steps == 0) {
    if (!(Norm(c) < lap.most_norm)) return void(sample.stage = Stage::kSkipping);
    if (InMainBodies(c)) return void(sample.stage = Stage::kInside);
    u = c;
    sample.steps = 1;
    if constexpr (kTracks<Sample>) sample.by_c = {1, 0};
  }
  for (; stretches > 0; --stretches) {
    for (int i = 0; i < kLapsPerStretch; ++i) {
      const double norm = Norm(u);
      if (sample.steps >= laps_in_limit) return void(sample.stage = Stage::kSpent);
      if (!(norm < lap.most_norm)) {
        const Extended delta = DeltaAfterLaps(Inverse(lap.a), u);
        const Extended slope = SlopeAfterLaps(lap.a, sample.slope.re);
        u = {delta.re, delta.im};
        sample.delta_exponent = delta.exponent;
        sample.slope = {slope.re, slope.im};
        sample.slope_exponent = slope.exponent;
        if constexpr (kTracks<Sample>) {
          const Extended by_c = ByCAfterLaps(lap.b, Unit(sampling), sample.by_c);
          sample.by_c = {by_c.re, by_c.im};
          sample.by_c_exponent = by_c.exponent;
        }
        sample.steps *= lap.steps;
        sample.stage = Stage::kSkipping;
        return;
      }
      sample.slope.re *= 4 * norm;
      if constexpr (kTracks<Sample>) sample.by_c = NextByC(sample.by_c, u, 1.0);
      u = Step(u, c);
      ++sample.steps;
    }
    if (IsInside(sample.slope.re, static_cast<double>(sample.steps)) ||
        HasAttractingCycle(c, CycleBudgetAfter(sample.steps))) {
      return void(sample.stage = Stage::kInside);
    }
  }
}

// The longest skip from `stop` that is accurate to so many bits, or null if there is none.
MANDEL_INLINE const BlaStep* ChooseSkip(const ReferenceView& reference, const Stop& stop,
                                        int32_t w_exponent, int32_t c_exponent, int32_t bits) {
  for (int32_t choice = stop.skip; choice >= 0; choice = reference.skips[choice].shorter) {
    const BlaStep& skip = reference.skips[choice];
    if (IsAccurate(skip, w_exponent + bits, c_exponent + bits)) return &skip;
  }
  return nullptr;
}

// A sample that is skipping in numbers of the kind W, at a stop where it has the value z.
template <class W, class Sample>
struct Skipper {
  using Stage = DeepSample::Stage;

  MANDEL_INLINE Skipper(const Sample& sample, const ReferenceView& reference)
      : stop(reference.stops + sample.place),
        delta(As<W>(Extended{sample.delta.re, sample.delta.im, sample.delta_exponent})),
        by_z1(As<W>(Extended{sample.slope.re, sample.slope.im, sample.slope_exponent})),
        z(Entry<W>(stop->z) + delta),
        steps(sample.steps) {
    if constexpr (kTracks<Sample>) {
      by_c = As<W>(Extended{sample.by_c.re, sample.by_c.im, sample.by_c_exponent});
    }
  }

  MANDEL_INLINE void Take(const BlaStep& skip, const Stop& end, const W& w, const W& delta_c,
                          const W& unit) {
    const W a = Entry<W>(skip.a);
    if constexpr (kTracks<Sample>) by_c = ByCAfterSkip(a, Entry<W>(skip.b), z, by_c, unit);
    delta = DeltaAfterSkip(a, Entry<W>(skip.b), w, delta_c);
    by_z1 = SlopeAfterSkip(a, steps == 0 ? by_z1 : SlopeInput(by_z1, z));
    steps += end.index - stop->index;
    stop = &end;
    z = Entry<W>(end.z) + delta;
  }

  // What becomes of it, now that a skip has brought it here.
  MANDEL_INLINE Stage StageOnArrival(const ReferenceView& reference, uint64_t limit) const {
    if (!IsFarWithin(stop->margin_exponent(), delta) &&
        HasEscaped(stop->z, stop->margin, ToExtended(delta))) {
      return Stage::kEscaped;
    }
    // Stops are minima of |Z|, so before the next step the slope is at its peak.
    const double slope = Norm(ToDoubles(SlopeInput(by_z1, z)));
    if (IsInside(slope, MostTurns(reference, static_cast<double>(steps)))) return Stage::kInside;
    return steps >= limit ? Stage::kSpent : Stage::kSkipping;
  }

  MANDEL_INLINE bool MustRebase() const { return stop->skip < 0 || Cancels(z, delta); }

  MANDEL_INLINE void Rebase(const ReferenceView& reference) {
    delta = Normal(z);
    stop = reference.stops;
  }

  MANDEL_INLINE void SaveTo(Sample& sample, Stage stage, const ReferenceView& reference) const {
    sample.steps = steps;
    sample.stage = stage;
    if (stage != Stage::kSkipping) {
      sample.delta = ToDoubles(delta);
      sample.slope = {Norm(ToDoubles(by_z1)), 0};
      sample.place = stop->index;
      if constexpr (kTracks<Sample>) sample.by_c = ToDoubles(by_c);
      return;
    }
    sample.place = static_cast<uint32_t>(stop - reference.stops);
    Save(delta, sample.delta, sample.delta_exponent);
    Save(by_z1, sample.slope, sample.slope_exponent);
    if constexpr (kTracks<Sample>) Save(by_c, sample.by_c, sample.by_c_exponent);
  }

  MANDEL_INLINE static void Save(const W& x, Complex<double>& parts, int32_t& exponent) {
    parts = {x.re, x.im};
    exponent = 0;
    if constexpr (std::is_same_v<W, Extended>) exponent = x.exponent;
  }

  const Stop* stop;
  W delta;
  W by_z1;
  W by_c = {};
  W z;
  uint64_t steps;
};

template <class W, class Sample>
MANDEL_INLINE void SkipAheadIn(Sample& sample, const ReferenceView& reference,
                               const Sampling& sampling, const Extended& delta_c, uint32_t turns) {
  using Stage = DeepSample::Stage;
  Skipper<W, Sample> at(sample, reference);
  Stage stage = Stage::kSkipping;
  for (; turns > 0 && stage == Stage::kSkipping; --turns) {
    const W w = SkipInput(Entry<W>(at.stop->z), at.delta);
    const int32_t bits =
        sampling.tolerance_bits() + ExtraSkipBits(static_cast<double>(sample.skips));
    if (sample.skips < kMostSkipsCounted) ++sample.skips;
    const BlaStep* skip = ChooseSkip(reference, *at.stop, SizeExponent(w), delta_c.exponent, bits);
    if (skip == nullptr) {
      stage = Stage::kStriding;
      break;
    }
    at.Take(*skip, reference.stops[skip->end_stop], w, As<W>(delta_c), As<W>(Unit(sampling)));
    stage = at.StageOnArrival(reference, sampling.limit);
    if (stage == Stage::kSkipping && at.MustRebase()) at.Rebase(reference);
  }
  at.SaveTo(sample, stage, reference);
}

// Takes up to `turns` skips.
template <class Sample>
MANDEL_INLINE void SkipAhead(Sample& sample, const ReferenceView& reference,
                             const Sampling& sampling, const Extended& delta_c, uint32_t turns) {
  reference.plain ? SkipAheadIn<Complex<double>>(sample, reference, sampling, delta_c, turns)
                  : SkipAheadIn<Extended>(sample, reference, sampling, delta_c, turns);
}

// The steps of a sample in plain doubles.
template <class Sample>
struct Walker {
  MANDEL_INLINE Walker(const Sample& sample, const ReferenceView& reference,
                       const Sampling& sampling)
      : orbit(reference, sample.place),
        length(reference.length),
        unit(ToDoubles(Unit(sampling)).re),
        delta(sample.delta),
        z(orbit.z() + delta),
        norm(Norm(z)) {
    if constexpr (kTracks<Sample>) by_c = sample.by_c;
  }

  MANDEL_INLINE void Step(const Complex<double>& delta_c) {
    if constexpr (kTracks<Sample>) by_c = NextByC(by_c, z, unit);
    delta = Perturb(orbit.z(), z, delta, delta_c);
    orbit.Advance();
    z = orbit.z() + delta;
    norm = Norm(z);
  }

  MANDEL_INLINE void RebaseIfDue() {
    if ((MayHaveCancelled() && RebaseSlack(norm, delta) < 0) || orbit.place() == length) {
      delta = z;
      orbit.MoveTo(0);
    }
  }

  MANDEL_INLINE bool escaped() const {
    return MayHaveEscaped() && HasEscaped(orbit.z(), orbit.margin(), z, norm, delta);
  }

  // These two rule out most steps in integers, which a GPU does many times faster than doubles.
  MANDEL_INLINE bool MayHaveEscaped() const { return TopBits(norm) >= TopBits(kSurelyBoundNorm); }
  MANDEL_INLINE bool MayHaveCancelled() const {
    const int32_t size = Max(TopBits(delta.re), TopBits(delta.im)) >> 20;
    // |delta|^2 is below 2^(2 exponent + 3), and the slack takes 2^-16 of it.
    return TopBits(norm) >> 20 <= Max(2 * size - 1023 + 3 - 16, 0);
  }

  OrbitReader orbit;
  const uint32_t length;
  const double unit;
  Complex<double> by_c = {0, 0};
  Complex<double> delta;
  Complex<double> z;
  double norm;
};

// Each step multiplies the slope by 4 |z|^2. A stride leaves the factors of 4 to its end.
MANDEL_INLINE double SlopeFours(uint32_t steps) {
  return PowerOfTwo(2 * static_cast<int32_t>(steps));
}

// Takes one stride, or the part of it up to an escape.
template <class Sample>
MANDEL_INLINE void Stride(Sample& sample, const ReferenceView& reference, const Sampling& sampling,
                          const Complex<double>& delta_c) {
  using Stage = DeepSample::Stage;
  Walker<Sample> walker(sample, reference, sampling);
  const uint64_t first_step = sample.steps;
  do {
    if (sample.steps > 0) sample.slope.re *= walker.norm;
    walker.Step(delta_c);
    ++sample.steps;
    if (walker.escaped()) {
      sample.stage = Stage::kEscaped;
      break;
    }
    walker.RebaseIfDue();
  } while (walker.orbit.place() % kDeepStrideSteps != 0);
  sample.delta = walker.delta;
  if constexpr (kTracks<Sample>) sample.by_c = walker.by_c;
  sample.place = walker.orbit.place();
  sample.slope.re *= SlopeFours(static_cast<uint32_t>(sample.steps - first_step));
  if (sample.stage == Stage::kEscaped) return;
  if (IsInside(sample.slope.re, MostTurns(reference, static_cast<double>(sample.steps)))) {
    sample.stage = Stage::kInside;
  } else if (sample.steps >= sampling.limit) {
    sample.stage = Stage::kSpent;
  }
}

// The count of a sample that has ended.
MANDEL_INLINE uint64_t CountOf(const DeepSample& sample, uint64_t limit) {
  return sample.stage == DeepSample::Stage::kEscaped ? Min(sample.steps, limit) : limit;
}

// Takes a sample that has escaped on to where its smooth count is read.
template <class Sample>
MANDEL_INLINE Escape EscapeOf(const Sample& sample, const ReferenceView& reference,
                              const Sampling& sampling, const Complex<double>& delta_c) {
  Walker<Sample> walker(sample, reference, sampling);
  int extra_steps = 0;
  for (; extra_steps < kMaxExtraSteps && walker.norm <= kFarNorm; ++extra_steps) {
    walker.RebaseIfDue();
    walker.Step(delta_c);
  }
  Escape escape = {SmoothFraction(static_cast<float>(extra_steps), Narrow(walker.norm))};
  if constexpr (kTracks<Sample>) {
    escape.distance = DistanceVector(sampling, Tracked<double>{walker.z, walker.by_c});
  }
  return escape;
}

}  // namespace mandel::scalar

#endif  // MANDEL_KERNELS_MATH_DEEP_SAMPLE_H_
