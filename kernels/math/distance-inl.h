// The derivative dz/dc and the distance that it gives, written once for every device. Included as
// orbit-inl.h is, and after it.

// dz/dc after a step from z. `unit` is the change in c that it is counted for.
template <class V>
MANDEL_INLINE Complex<V> NextByC(const Complex<V>& by_c, const Complex<V>& z, V unit) {
  const Complex<V> twice = {z.re + z.re, z.im + z.im};
  return {Fnma(twice.im, by_c.im, Fma(twice.re, by_c.re, unit)),
          Fma(twice.re, by_c.im, twice.im * by_c.re)};
}

// A point of an orbit, with its dz/dc.
template <class V>
struct Tracked : Complex<V> {
  Complex<V> by_c;
};

template <class V, bool kTracked>
using OrbitPoint = std::conditional_t<kTracked, Tracked<V>, Complex<V>>;

template <class V>
MANDEL_INLINE Tracked<V> Step(const Tracked<V>& point, const Complex<V>& c) {
  const Complex<V>& z = point;
  return {Step(z, c), NextByC(point.by_c, z, Splat<V>(1))};
}

template <class V>
MANDEL_INLINE Tracked<V> TwoSteps(const Tracked<V>& point, const Complex<V>& c) {
  return Step(Step(point, c), c);
}

// The vector that points away from the set, in pixels right and up, as floats. `far` is where the
// smooth count is read. The vector is 0 if dz/dc has overflowed, and at most about 2^124 long.
template <class V>
MANDEL_INLINE auto DistanceVector(const Sampling& sampling, const Tracked<V>& far) {
  const V zero = Splat<V>(0);
  const V right = Fma(far.re, far.by_c.re, far.im * far.by_c.im) * Splat<V>(sampling.re.step);
  const V up = Fnma(far.im, far.by_c.re, far.re * far.by_c.im) * Splat<V>(sampling.im.step);
  const V size = Sqrt(Fma(right, right, up * up));
  // Far from the set in a deep view, even the direction is lost.
  const auto flat = size == zero;
  const V one = Splat<V>(1);
  const V divisor = IfThenElse(flat, one, size);
  const V length = Min(Norm(far) / size, Splat<V>(0x1p120));
  const auto finite = size < Splat<V>(INFINITY);
  const auto part = [&](V x) MANDEL_LAMBDA {
    return Narrow(IfThenElse(finite, x / divisor * length, zero));
  };
  using F = decltype(Narrow(size));
  const F log = Log2(Narrow(Norm(far))) * Splat<F>(0.34657359);  // ln |z|.
  return Complex<F>{part(IfThenElse(flat, one, right)) * log, part(up) * log};
}
