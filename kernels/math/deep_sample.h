// One deep sample, from its first step to its count. A GPU thread runs just this, and the CPU's
// vectors take the same steps and decisions.
//
// While its difference from the reference is small, a sample skips from stop to stop in extended
// numbers. When no skip is accurate enough, the difference fits a double, and it goes on in
// strides.

#ifndef MANDEL_KERNELS_MATH_DEEP_SAMPLE_H_
#define MANDEL_KERNELS_MATH_DEEP_SAMPLE_H_

#include <cstdint>

#include "kernels/math/extended.h"
#include "kernels/math/reference.h"
#include "kernels/math/scalar.h"

namespace mandel::scalar {

struct DeepSample {
  enum class Stage : uint8_t { kSkipping, kStriding, kEscaped, kInside, kSpent };

  MANDEL_INLINE bool running() const { return stage <= Stage::kStriding; }

  // While it skips, delta and slope have these exponents, and `place` is a stop. Afterwards they
  // are plain doubles, and `place` is an index into the orbit.
  Complex<double> delta = {0, 0};
  double slope = 1;
  int32_t delta_exponent = kZeroExponent;
  int32_t slope_exponent = 0;
  uint32_t place = 0;
  uint32_t steps = 0;
  uint32_t skips = 0;
  Stage stage = Stage::kSkipping;
};

// The offset of a sample from the reference's own c.
MANDEL_INLINE Extended DeltaC(const Sampling& sampling, int column, int row) {
  return Normal({SampleRe(sampling, column), SampleIm(sampling, row), sampling.exponent});
}

// Where an orbit lingers, as near a cusp, thousands of skips can all err the same way. So after the
// first 16, the nth is allowed an error that falls as n^-3/2, and the sum stays bounded.
MANDEL_INLINE int32_t ExtraSkipBits(uint32_t skips) {
  const int32_t doublings = static_cast<int32_t>(ToBits(ToFloat(skips | 8)) >> 23) - 127 - 3;
  return (3 * doublings + 1) / 2;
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
  MANDEL_INLINE Stage StageOnArrival(uint32_t limit) const {
    if (!IsFarWithin(stop->margin_exponent(), delta) && HasEscaped(stop->z, stop->margin, delta)) {
      return Stage::kEscaped;
    }
    if (IsInside(slope, z)) return Stage::kInside;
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
  uint32_t steps;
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
    const int32_t bits = sampling.skip_bits + ExtraSkipBits(sample.skips++);
    const BlaStep* skip = ChooseSkip(reference, *at.stop, w.exponent, delta_c.exponent, bits);
    if (skip == nullptr) {
      stage = Stage::kStriding;
      break;
    }
    at.delta = DeltaAfterSkip(skip->a, skip->b, w, delta_c);
    at.slope = SlopeAfterSkip(at.slope, at.z, skip->a, at.steps == 0);
    at.steps += reference.stops[skip->end_stop].index - at.stop->index;
    at.stop = reference.stops + skip->end_stop;
    at.z = at.stop->z + at.delta;
    stage = at.StageOnArrival(sampling.limit);
    if (stage == Stage::kSkipping && at.MustRebase()) at.Rebase(reference);
  }
  at.SaveTo(sample, stage, reference);
}

// The steps of a sample in plain doubles.
struct Walker {
  MANDEL_INLINE Walker(const DeepSample& sample, const ReferenceView& view)
      : reference(view),
        delta(sample.delta),
        index(sample.place),
        z(view.orbit[index] + delta),
        norm(Norm(z)) {}

  MANDEL_INLINE void Step(const Complex<double>& delta_c) {
    delta = Perturb(reference.orbit[index], z, delta, delta_c);
    z = reference.orbit[++index] + delta;
    norm = Norm(z);
  }

  MANDEL_INLINE void RebaseIfDue() {
    if (RebaseSlack(norm, delta) < 0 || index == reference.length) {
      delta = z;
      index = 0;
    }
  }

  MANDEL_INLINE bool escaped() const {
    // The first test spares most steps the load of a margin.
    return norm >= kSurelyBoundNorm &&
           HasEscaped(reference.orbit[index], reference.margins[index], z, norm, delta);
  }

  const ReferenceView& reference;
  Complex<double> delta;
  uint32_t index;
  Complex<double> z;
  double norm;
};

// Each step multiplies the slope by 4 |z|^2. A stride leaves the factors of 4 to its end.
MANDEL_INLINE double SlopeFours(uint32_t steps) {
  return PowerOfTwo(2 * static_cast<int32_t>(steps));
}

// Takes one stride, or the part of it up to an escape.
MANDEL_INLINE void Stride(DeepSample& sample, const ReferenceView& reference,
                          const Complex<double>& delta_c, uint32_t limit) {
  using Stage = DeepSample::Stage;
  Walker walker(sample, reference);
  const uint32_t first_step = sample.steps;
  do {
    if (sample.steps > 0) sample.slope *= walker.norm;
    walker.Step(delta_c);
    ++sample.steps;
    if (walker.escaped()) {
      sample.stage = Stage::kEscaped;
      break;
    }
    walker.RebaseIfDue();
  } while (walker.index % kDeepStrideSteps != 0);
  sample.delta = walker.delta;
  sample.place = walker.index;
  sample.slope *= SlopeFours(sample.steps - first_step);
  if (sample.stage == Stage::kEscaped) return;
  if (sample.slope < kInsideSlope) {
    sample.stage = Stage::kInside;
  } else if (sample.steps >= limit) {
    sample.stage = Stage::kSpent;
  }
}

// The count of a sample that has ended.
MANDEL_INLINE uint32_t CountOf(const DeepSample& sample, uint32_t limit) {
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
