// The arithmetic of a skip, written once for every device. Included after extended-inl.h.
//
// W is plain doubles if the reference is `plain`, and extended-range floats otherwise.

// A skip begins with one exact step from the stop Z. This is that step, but for delta_c.
template <class W>
MANDEL_INLINE W SkipInput(const W& stop_z, const W& delta) {
  return (Twice(stop_z) + delta) * delta;
}

template <class W>
MANDEL_INLINE W DeltaAfterSkip(const W& a, const W& b, const W& w, const W& delta_c) {
  return Normal(a * w + b * delta_c);
}

// While it skips, a sample keeps dz/dz1 itself, since the slope is its square and would leave a
// double's range. This is what the exact step makes of it. For the first skip, from z0, it is 1.
template <class W>
MANDEL_INLINE W SlopeInput(const W& by_z1, const W& z) {
  return Twice(z) * by_z1;
}

template <class V>
MANDEL_INLINE Complex<V> SlopeAfterSkip(const Complex<V>& a, const Complex<V>& input) {
  return a * input;
}
template <class V, class E>
MANDEL_INLINE ExtendedOf<V, E> SlopeAfterSkip(const ExtendedOf<V, E>& a,
                                              const ExtendedOf<V, E>& input) {
  ExtendedOf<V, E> by_z1 = Normal(a * input);
  by_z1.exponent = Min(by_z1.exponent, Splat<E>(1 << 24));
  return by_z1;
}

// dz/dc after a skip from z. `unit` is the change in c that it is counted for.
template <class W>
MANDEL_INLINE W ByCAfterSkip(const W& a, const W& b, const W& z, const W& by_c, const W& unit) {
  return Normal(SlopeAfterSkip(a, SlopeInput(by_c, z)) + b * unit);
}

// Whether a skip is accurate to n bits, given the exponents of w and of delta_c, each plus n.
template <class BlaStep, class E>
MANDEL_INLINE auto IsAccurate(const BlaStep& skip, E w_exponent, E c_exponent) {
  return And(w_exponent <= Splat<E>(skip.w_exponent), c_exponent <= Splat<E>(skip.c_exponent));
}

// Where an orbit lingers, as near a cusp, thousands of skips can all err the same way. So after the
// first 16, the nth is allowed an error that falls as n^-3/2, and the sum stays bounded.
template <class V>
MANDEL_INLINE auto ExtraSkipBits(V skips) {
  using E = decltype(ExponentOf(skips));
  const E doublings = ExponentOf(Max(skips, Splat<V>(8))) - Splat<E>(3);
  return ShiftRight<1>(doublings + doublings + doublings + Splat<E>(1));
}

// Whether delta is so far below a stop's margin of 2^exponent that Z + delta cannot have escaped.
template <class E, class W>
MANDEL_INLINE auto IsFarWithin(E margin_exponent, const W& delta) {
  return SizeExponent(delta) + Splat<E>(7) < margin_exponent;
}

// Whether |Z + delta| > 2, as (2Z + delta) . delta > margin = 4 - |Z|^2. Near c = -2 both sides can
// be far smaller than the rounding error of |Z + delta|^2.
template <class V, class E>
MANDEL_INLINE auto HasEscaped(const ExtendedOf<V, E>& stop_z, const ExtendedOf<V, E>& margin,
                              const ExtendedOf<V, E>& delta) {
  const ExtendedOf<V, E> growth = Normal(Normal(Dot(Twice(stop_z), delta)) + Dot(delta, delta));
  const V zero = Splat<V>(0);
  return (growth + ExtendedOf<V, E>{zero - margin.re, zero, margin.exponent}).re > zero;
}

// Whether z = Z + delta is smaller than delta, so that the sample should start over from Z = 0.
template <class V, class E>
MANDEL_INLINE auto Cancels(const ExtendedOf<V, E>& z, const ExtendedOf<V, E>& delta) {
  return And(z.exponent <= delta.exponent + Splat<E>(1), Normal(z).exponent < delta.exponent);
}
template <class V>
MANDEL_INLINE auto Cancels(const Complex<V>& z, const Complex<V>& delta) {
  return ExponentOf(LargerPart(z)) < ExponentOf(LargerPart(delta));
}
