// One step of a sample's difference delta from a reference orbit Z, written once for every device.
// Included as orbit-inl.h is, and after it.

// A stride ends where the sample rebases, or at a multiple of this in the reference. The tests for
// the limit and for the inside of the set come between strides.
inline constexpr uint32_t kDeepStrideSteps = 32;

// Below this |z|^2, rounding cannot hide an escape. Above it, the reference's margin decides.
inline constexpr double kSurelyBoundNorm = 4 - 0x1p-40;

// The slope is |dz/dz1|^2, the product of 4 |z|^2 along the orbit. It falls this far only if the
// orbit is drawn into a cycle: one that lingers for n steps and then escapes stays above n^-4.
inline constexpr int kInsideSlopeExponent = -160;
inline constexpr double kInsideSlope = 0x1p-160;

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
