// The arithmetic of extended-range floats and of a skip, written once for every device. Included as
// orbit-inl.h is, after ExtendedOf and its primitives PowerOfTwo, ExponentOf and Normal.
//
// V is lanes of doubles, and E as many integers.

// The results of these two are within a few powers of two of normal, unless a sum cancels.

template <class V, class E>
MANDEL_INLINE ExtendedOf<V, E> operator*(const ExtendedOf<V, E>& a, const ExtendedOf<V, E>& b) {
  return {Fnma(a.im, b.im, a.re * b.re), Fma(a.im, b.re, a.re * b.im), a.exponent + b.exponent};
}

template <class V, class E>
MANDEL_INLINE ExtendedOf<V, E> operator+(const ExtendedOf<V, E>& a, const ExtendedOf<V, E>& b) {
  const E exponent = Max(a.exponent, b.exponent);
  const V scale_a = PowerOfTwo(a.exponent - exponent);
  const V scale_b = PowerOfTwo(b.exponent - exponent);
  return {Fma(a.re, scale_a, b.re * scale_b), Fma(a.im, scale_a, b.im * scale_b), exponent};
}

template <class V, class E>
MANDEL_INLINE ExtendedOf<V, E> Twice(const ExtendedOf<V, E>& x) {
  return {x.re, x.im, x.exponent + Splat<E>(1)};
}

// A real number.
template <class V, class E>
MANDEL_INLINE ExtendedOf<V, E> Dot(const ExtendedOf<V, E>& a, const ExtendedOf<V, E>& b) {
  return {Fma(a.re, b.re, a.im * b.im), Splat<V>(0), a.exponent + b.exponent};
}

// As doubles, with what is too small for them as 0, and what is too large cut down.
template <class V, class E>
MANDEL_INLINE Complex<V> ToDoubles(const ExtendedOf<V, E>& x) {
  const V scale = PowerOfTwo(Min(x.exponent, Splat<E>(900)));
  return {x.re * scale, x.im * scale};
}

// A skip begins with one exact step from the stop Z. This is that step, but for delta_c.
template <class W>
MANDEL_INLINE W SkipInput(const W& stop_z, const W& delta) {
  return (Twice(stop_z) + delta) * delta;
}

template <class W>
MANDEL_INLINE W DeltaAfterSkip(const W& a, const W& b, const W& w, const W& delta_c) {
  return Normal(a * w + b * delta_c);
}

// The slope counts from z1. So for the first skip, from z0 = 0, pass a z of 1/2.
template <class V, class E>
MANDEL_INLINE ExtendedOf<V, E> SlopeAfterSkip(const ExtendedOf<V, E>& slope,
                                              const ExtendedOf<V, E>& z, const ExtendedOf<V, E>& a) {
  using W = ExtendedOf<V, E>;
  const W factor = Twice(z);
  const E growth = factor.exponent + a.exponent;
  return Normal(W{slope.re * Dot(factor, factor).re * Dot(a, a).re, Splat<V>(0),
                  Min(slope.exponent + growth + growth, Splat<E>(1 << 24))});
}

// Whether a skip is accurate to n bits, given the exponents of w and of delta_c, each plus n.
template <class BlaStep, class E>
MANDEL_INLINE auto IsAccurate(const BlaStep& skip, E w_exponent, E c_exponent) {
  return And(w_exponent <= Splat<E>(skip.w_exponent), c_exponent <= Splat<E>(skip.c_exponent));
}

// Whether delta is so far below a stop's margin of 2^exponent that Z + delta cannot have escaped.
template <class V, class E>
MANDEL_INLINE auto IsFarWithin(E margin_exponent, const ExtendedOf<V, E>& delta) {
  const E excess = Max(delta.exponent, Splat<E>(0));
  return excess + excess + delta.exponent + Splat<E>(6) < margin_exponent;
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

// IsInside, with each factor rounded up. Stops are minima of |Z|, and without this z the slope would
// be at its peak.
template <class V, class E>
MANDEL_INLINE auto IsInside(const ExtendedOf<V, E>& slope, const ExtendedOf<V, E>& z, V turns) {
  const E twice_turns = ExponentOf(turns) + ExponentOf(turns);
  return slope.exponent + z.exponent + z.exponent + twice_turns + twice_turns <
         Splat<E>(kInsideMarginExponent - 12);
}

// Where an orbit lingers, as near a cusp, thousands of skips can all err the same way. So after the
// first 16, the nth is allowed an error that falls as n^-3/2, and the sum stays bounded.
template <class V>
MANDEL_INLINE auto ExtraSkipBits(V skips) {
  using E = decltype(ExponentOf(skips));
  const E doublings = ExponentOf(Max(skips, Splat<V>(8))) - Splat<E>(3);
  return ShiftRight<1>(doublings + doublings + doublings + Splat<E>(1));
}

// Whether z = Z + delta is smaller than delta, so that the sample should start over from Z = 0.
template <class V, class E>
MANDEL_INLINE auto Cancels(const ExtendedOf<V, E>& z, const ExtendedOf<V, E>& delta) {
  return And(z.exponent <= delta.exponent + Splat<E>(1), Normal(z).exponent < delta.exponent);
}
