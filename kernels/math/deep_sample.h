// One deep sample, from its first step to its count. A GPU thread runs just this, and the CPU's
// vectors take the same steps and decisions.
//
// Near a minibrot, a sample first takes whole laps of it. While its difference from the reference is
// small, it then skips from stop to stop in extended numbers. When no skip is accurate enough, the
// difference fits a double, and it goes on in strides.

#ifndef MANDEL_KERNELS_MATH_DEEP_SAMPLE_H_
#define MANDEL_KERNELS_MATH_DEEP_SAMPLE_H_

#include <cstdint>

#include "kernels/math/extended.h"
#include "kernels/math/reference.h"
#include "kernels/math/scalar.h"

namespace mandel::scalar {

struct DeepSample {
  enum class Stage : uint32_t { kLapping, kSkipping, kStriding, kEscaped, kInside, kSpent };

  MANDEL_INLINE bool running() const { return stage <= Stage::kStriding; }

  // While it laps, delta is u, and `steps` counts laps. While it skips, delta and slope have these
  // exponents, and `place` is a stop. Afterwards they are plain doubles, and `place` is an index into
  // the orbit.
  Complex<double> delta = {0, 0};
  double slope = 1;
  int32_t delta_exponent = kZeroExponent;
  int32_t slope_exponent = 0;
  uint64_t steps = 0;
  uint32_t place = 0;
  uint32_t skips : 24 = 0;  // Up to kMostSkipsCounted.
  Stage stage : 8 = Stage::kLapping;
};

// The offset of a sample from the reference's own c.
MANDEL_INLINE Extended DeltaC(const Sampling& sampling, int column, int row) {
  return Normal({SampleRe(sampling, column), SampleIm(sampling, row), sampling.exponent});
}

inline constexpr uint32_t kMostSkipsCounted = (1 << 24) - 1;

// Takes up to so many stretches of laps.
MANDEL_INLINE void TakeLaps(DeepSample& sample, const ReferenceView& reference, const Sampling& sampling,
                            const Extended& delta_c, uint32_t stretches) {
  using Stage = DeepSample::Stage;
  const Lap lap = Lap::For(reference, sampling);
  const uint64_t laps_in_limit = lap.LapsIn(sampling.limit);
  const Complex<double> c = LapParameter(lap.skip->a, lap.skip->b, lap.end->z, delta_c);
  Complex<double>& u = sample.delta;
  if (sample.steps == 0) {
    if (!(Norm(c) < lap.most_norm)) return void(sample.stage = Stage::kSkipping);
    if (InMainBodies(c)) return void(sample.stage = Stage::kInside);
    u = c;
    sample.steps = 1;
  }
  for (; stretches > 0; --stretches) {
    for (int i = 0; i < kLapsPerStretch; ++i) {
      const double norm = Norm(u);
      if (sample.steps >= laps_in_limit) return void(sample.stage = Stage::kSpent);
      if (!(norm < lap.most_norm)) {
        const Extended delta = DeltaAfterLaps(Inverse(lap.skip->a), u);
        const Extended slope = SlopeAfterLaps(lap.skip->a, sample.slope);
        u = {delta.re, delta.im};
        sample.delta_exponent = delta.exponent;
        sample.slope = slope.re;
        sample.slope_exponent = slope.exponent;
        sample.steps *= lap.end->index;
        sample.stage = Stage::kSkipping;
        return;
      }
      sample.slope *= 4 * norm;
      u = Step(u, c);
      ++sample.steps;
    }
    if (IsInside(sample.slope, static_cast<double>(sample.steps))) return void(sample.stage = Stage::kInside);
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

// A sample that is skipping, at a stop where it has the value z.
struct Skipper {
  using Stage = DeepSample::Stage;

  // What becomes of it, now that a skip has brought it here.
  MANDEL_INLINE Stage StageOnArrival(const ReferenceView& reference, uint64_t limit) const {
    if (!IsFarWithin(stop->margin_exponent(), delta) && HasEscaped(stop->z, stop->margin, delta)) {
      return Stage::kEscaped;
    }
    if (IsInside(slope, z, MostTurns(reference, static_cast<double>(steps)))) return Stage::kInside;
    return steps >= limit ? Stage::kSpent : Stage::kSkipping;
  }

  MANDEL_INLINE bool MustRebase() const { return stop->skip < 0 || Cancels(z, delta); }

  MANDEL_INLINE void Rebase(const ReferenceView& reference) {
    delta = z = Normal(z);
    stop = reference.stops;
  }

  MANDEL_INLINE void SaveTo(DeepSample& sample, Stage stage, const ReferenceView& reference) const {
    const bool extended = stage == Stage::kSkipping;
    sample.delta = extended ? Complex<double>{delta.re, delta.im} : ToDoubles(delta);
    sample.slope = extended ? slope.re : ToDoubles(slope).re;
    sample.delta_exponent = delta.exponent;
    sample.slope_exponent = slope.exponent;
    sample.place = extended ? static_cast<uint32_t>(stop - reference.stops) : stop->index;
    sample.steps = steps;
    sample.stage = stage;
  }

  const Stop* stop;
  Extended delta;
  Extended slope;
  Extended z;
  uint64_t steps;
};

// Takes up to `turns` skips.
MANDEL_INLINE void SkipAhead(DeepSample& sample, const ReferenceView& reference,
                             const Sampling& sampling, const Extended& delta_c, uint32_t turns) {
  using Stage = DeepSample::Stage;
  Skipper at = {.stop = reference.stops + sample.place,
                .delta = {sample.delta.re, sample.delta.im, sample.delta_exponent},
                .slope = {sample.slope, 0, sample.slope_exponent},
                .steps = sample.steps};
  at.z = at.stop->z + at.delta;
  Stage stage = Stage::kSkipping;
  for (; turns > 0 && stage == Stage::kSkipping; --turns) {
    const Extended w = SkipInput(at.stop->z, at.delta);
    const int32_t bits = sampling.skip_bits + ExtraSkipBits(static_cast<double>(sample.skips));
    if (sample.skips < kMostSkipsCounted) ++sample.skips;
    const BlaStep* skip = ChooseSkip(reference, *at.stop, w.exponent, delta_c.exponent, bits);
    if (skip == nullptr) {
      stage = Stage::kStriding;
      break;
    }
    at.delta = DeltaAfterSkip(skip->a, skip->b, w, delta_c);
    at.slope = SlopeAfterSkip(at.slope, at.steps == 0 ? Extended{1, 0, -1} : at.z, skip->a);
    at.steps += reference.stops[skip->end_stop].index - at.stop->index;
    at.stop = reference.stops + skip->end_stop;
    at.z = at.stop->z + at.delta;
    stage = at.StageOnArrival(reference, sampling.limit);
    if (stage == Stage::kSkipping && at.MustRebase()) at.Rebase(reference);
  }
  at.SaveTo(sample, stage, reference);
}

// The steps of a sample in plain doubles.
struct Walker {
  MANDEL_INLINE Walker(const DeepSample& sample, const ReferenceView& reference)
      : orbit(reference, sample.place),
        length(reference.length),
        delta(sample.delta),
        z(orbit.z() + delta),
        norm(Norm(z)) {}

  MANDEL_INLINE void Step(const Complex<double>& delta_c) {
    delta = Perturb(orbit.z(), z, delta, delta_c);
    orbit.Advance();
    z = orbit.z() + delta;
    norm = Norm(z);
  }

  MANDEL_INLINE void RebaseIfDue() {
    if (RebaseSlack(norm, delta) < 0 || orbit.place() == length) {
      delta = z;
      orbit.MoveTo(0);
    }
  }

  MANDEL_INLINE bool escaped() const {
    // The first test spares most steps the load of a margin.
    return norm >= kSurelyBoundNorm && HasEscaped(orbit.z(), orbit.margin(), z, norm, delta);
  }

  OrbitReader orbit;
  const uint32_t length;
  Complex<double> delta;
  Complex<double> z;
  double norm;
};

// Each step multiplies the slope by 4 |z|^2. A stride leaves the factors of 4 to its end.
MANDEL_INLINE double SlopeFours(uint32_t steps) {
  return PowerOfTwo(2 * static_cast<int32_t>(steps));
}

// Takes one stride, or the part of it up to an escape.
MANDEL_INLINE void Stride(DeepSample& sample, const ReferenceView& reference,
                          const Complex<double>& delta_c, uint64_t limit) {
  using Stage = DeepSample::Stage;
  Walker walker(sample, reference);
  const uint64_t first_step = sample.steps;
  do {
    if (sample.steps > 0) sample.slope *= walker.norm;
    walker.Step(delta_c);
    ++sample.steps;
    if (walker.escaped()) {
      sample.stage = Stage::kEscaped;
      break;
    }
    walker.RebaseIfDue();
  } while (walker.orbit.place() % kDeepStrideSteps != 0);
  sample.delta = walker.delta;
  sample.place = walker.orbit.place();
  sample.slope *= SlopeFours(static_cast<uint32_t>(sample.steps - first_step));
  if (sample.stage == Stage::kEscaped) return;
  if (IsInside(sample.slope, MostTurns(reference, static_cast<double>(sample.steps)))) {
    sample.stage = Stage::kInside;
  } else if (sample.steps >= limit) {
    sample.stage = Stage::kSpent;
  }
}

// The count of a sample that has ended.
MANDEL_INLINE uint64_t CountOf(const DeepSample& sample, uint64_t limit) {
  return sample.stage == DeepSample::Stage::kEscaped ? Min(sample.steps, limit) : limit;
}

// Its smooth count minus its count, or 0 if it did not escape.
MANDEL_INLINE float FractionOf(const DeepSample& sample, const ReferenceView& reference,
                               const Complex<double>& delta_c) {
  if (sample.stage != DeepSample::Stage::kEscaped) return 0;
  Walker walker(sample, reference);
  int extra_steps = 0;
  for (; extra_steps < kMaxExtraSteps && walker.norm <= kFarNorm; ++extra_steps) {
    walker.RebaseIfDue();
    walker.Step(delta_c);
  }
  return SmoothFraction(static_cast<float>(extra_steps), static_cast<float>(walker.norm));
}

}  // namespace mandel::scalar

#endif  // MANDEL_KERNELS_MATH_DEEP_SAMPLE_H_
