// One step of a sample's difference delta from a reference orbit Z, written once for every device.
// Included as orbit-inl.h is, and after it.

// A stride ends where the sample rebases, or at a multiple of this in the reference. The tests for
// the limit and for the inside of the set come between strides.
inline constexpr uint32_t kDeepStrideSteps = 32;

// Below this |z|^2, rounding cannot hide an escape. Above it, the reference's margin decides.
inline constexpr double kSurelyBoundNorm = 4 - 0x1p-40;

// The slope is |dz/dz1|^2, the product of 4 |z|^2 along the orbit. In a cycle that attracts, it
// falls exponentially. An orbit that goes n times round one that does not, and later escapes, keeps
// it above about n^-4, which is the rate at a cusp. So a sample is inside the set once its slope is
// this far below that.
inline constexpr int kInsideMarginExponent = -16;

// The most times that a sample can have gone round a cycle in so many steps.
template <class Reference, class V>
MANDEL_INLINE V MostTurns(const Reference& reference, V steps) {
  return Fma(steps, Splat<V>(reference.turns_per_step), Splat<V>(reference.turns_at_first));
}

template <class V>
MANDEL_INLINE auto IsInside(V slope, V turns) {
  const V squared = turns * turns;
  return slope * (squared * squared) < Splat<V>(1.0 / (1 << -kInsideMarginExponent));
}

template <class V>
MANDEL_INLINE Complex<V> operator+(const Complex<V>& a, const Complex<V>& b) {
  return {a.re + b.re, a.im + b.im};
}

// delta <- (2Z + delta) delta + delta_c, where z = Z + delta.
template <class V>
MANDEL_INLINE Complex<V> Perturb(const Complex<V>& reference, const Complex<V>& z,
                                 const Complex<V>& delta, const Complex<V>& delta_c) {
  const Complex<V> sum = reference + z;
  return {Fnma(sum.im, delta.im, Fma(sum.re, delta.re, delta_c.re)),
          Fma(sum.im, delta.re, Fma(sum.re, delta.im, delta_c.im))};
}

// Negative when z = Z + delta has cancelled 8 bits or more, so that the sample must start over from
// the beginning of the reference. Putting up with less keeps that rare, and costs at most 16 bits.
template <class V>
MANDEL_INLINE V RebaseSlack(V norm, const Complex<V>& delta) {
  return Fnma(Norm(delta), Splat<V>(0x1p-16), norm);
}

// The slack is negative only if |z| < |Z| / 255, since |delta| <= |z| + |Z|. So it is not, wherever
// |z|^2 is above this. The last term covers norms that underflow.
MANDEL_INLINE double SurelyBasedNorm(double reference_norm) {
  return reference_norm * 0x1p-15 + 0x1p-1000;
}

// Whether |z| > 2. Where rounding could hide that, it is (Z + z) . delta > margin = 4 - |Z|^2.
template <class V>
MANDEL_INLINE auto HasEscaped(const Complex<V>& reference, V margin, const Complex<V>& z, V norm,
                              const Complex<V>& delta) {
  const Complex<V> sum = reference + z;
  return And(norm >= Splat<V>(kSurelyBoundNorm), Fma(sum.re, delta.re, sum.im * delta.im) > margin);
}
