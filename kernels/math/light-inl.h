// Lighting and anti-aliasing, written once for every device. Included as colour-inl.h is, and after
// it. Both work on levels, and use only operations that IEEE 754 defines exactly.

// A sample's smooth count, as the height of a landscape. The set is a plateau at the limit.
template <class U, class F>
struct Height {
  MANDEL_INLINE static Height Of(const Sampling& sampling, const Count<U>& count, F fraction) {
    const U limit = Splat<U>(sampling.low_limit());
    const auto escaped = count.low < limit;
    // The low part's limit is one unit of the high part.
    const U high = count.wide
                       ? IfThenElse(escaped, count.high, Splat<U>((sampling.limit - 1) >> kLowBits))
                       : count.high;
    return {Min(count.low, limit), high, ZeroUnless(escaped, AtLeastOne(count, fraction))};
  }

  // Counts are subtracted as integers, since a float cannot hold a large one closely enough.
  MANDEL_INLINE F Above(const Height& other, bool wide) const {
    const U greater = Max(low, other.low);
    F whole = ToFloat(greater - other.low) - ToFloat(greater - low);
    if (wide) whole = Fma(ToFloat(high) - ToFloat(other.high), Splat<F>(kLowRange), whole);
    return whole + (fraction - other.fraction);
  }

  U low;
  U high;
  F fraction;
};

// What a light does to a colour: it keeps a share, and adds some white.
template <class F>
struct Lighting {
  F keep;
  F white;
};

// Light from the picture's top left, on a slope that rises by so much to the right and downwards.
// It follows the slope's direction alone, but fades out where the rise is below `flat`.
template <class F>
MANDEL_INLINE Lighting<F> Sunlight(F rise_right, F rise_down, F flat) {
  const F steepness = Sqrt(Fma(rise_right, rise_right, Fma(rise_down, rise_down, flat * flat)));
  // From -1, facing away from the light, to 1.
  const F facing = Fma(rise_right, Splat<F>(0.6), rise_down * Splat<F>(0.8)) / steepness;
  const F sunny = Max(facing, Splat<F>(0));
  const F gloss = sunny * sunny * sunny * Splat<F>(0.3);
  const F shade = Fma(Min(facing, Splat<F>(0)), Splat<F>(0.55), Splat<F>(1));
  return {shade - gloss, gloss * Splat<F>(255)};
}

// From a sample's distance vector, which times `scale` is in pixels.
template <class F>
MANDEL_INLINE Lighting<F> LightingAt(Paint::Light light, const Complex<F>& distance, float scale) {
  const F size = Max(Max(Abs(distance.re), Abs(distance.im)), Splat<F>(0x1p-100));
  const Complex<F> away = {distance.re / size, distance.im / size};
  if (light == Paint::Light::kSlope) {
    return Sunlight(Splat<F>(0) - away.re, away.im, Splat<F>(0x1p-10));
  }
  // Full brightness from a pixel or two away. Dense parts keep a little of their colour.
  const F pixels = Sqrt(Norm(away)) * Min(size * Splat<F>(scale), Splat<F>(0x1p20));
  const F clear = pixels / Sqrt(Fma(pixels, pixels, Splat<F>(0.25)));
  return {Fma(Sqrt(clear), Splat<F>(0.9), Splat<F>(0.1)), Splat<F>(0)};
}

// A sample's levels in that light. Eight-bit ones are whole numbers.
template <class U, class F>
MANDEL_INLINE Levels<F> LitLevels(const Sampling& sampling, const Paint& paint,
                                  const ColourTable* table, const Count<U>& count, F fraction,
                                  const Lighting<F>& lighting) {
  const auto escaped = count.low < Splat<U>(sampling.low_limit());
  const Levels<F> unlit = paint.fine() ? FineLevels(sampling, paint, table, count, fraction)
                                       : LevelsOf(Colour(sampling, paint, table, count, fraction));
  const auto light = [&](F level) MANDEL_LAMBDA {
    const F lit = Fma(level, lighting.keep, lighting.white);
    return ZeroUnless(escaped, paint.fine() ? lit : Floor(lit + Splat<F>(0.5)));
  };
  return {light(unlit.red), light(unlit.green), light(unlit.blue)};
}

// The levels of a sample whose light needs no neighbours.
template <class U, class F>
MANDEL_INLINE Levels<F> OwnLevels(const Sampling& sampling, const Paint& paint,
                                  const ColourTable* table, const Count<U>& count, F fraction,
                                  const Complex<F>& distance, float distance_scale) {
  const Lighting<F> lighting = paint.light == Paint::Light::kNone
                                   ? Lighting<F>{Splat<F>(1), Splat<F>(0)}
                                   : LightingAt(paint.light, distance, distance_scale);
  return LitLevels(sampling, paint, table, count, fraction, lighting);
}

// The levels of the sample at the middle of a cross. `at(dx, dy)` gives the heights.
//
// The smooth count climbs about 1/d a pixel at d pixels from the set, at any depth. So the light
// fades out only where the set is far away.
template <class U, class F, class HeightAt>
MANDEL_INLINE Levels<F> ReliefLevels(const Sampling& sampling, const Paint& paint,
                                     const ColourTable* table, const HeightAt& at) {
  constexpr float kFlatRise = 0.03F;  // Across two pixels.
  const auto middle = at(0, 0);
  const bool wide = sampling.wide();
  return LitLevels(sampling, paint, table, Count<U>{middle.low, middle.high, wide}, middle.fraction,
                   Sunlight(at(1, 0).Above(at(-1, 0), wide), at(0, 1).Above(at(0, -1), wide),
                            Splat<F>(kFlatRise / static_cast<float>(sampling.antialias))));
}

// Light is summed in integers, so that the order does not matter. This much is white.
inline constexpr float kFullLight = 1 << 20;

// The sRGB curve and its inverse. Their powers are polynomials, good to a twentieth of a level.
template <class F>
MANDEL_INLINE auto LightOf(F level) {
  const F u = Fma(level, Splat<F>(1 / (255 * 1.055)), Splat<F>(0.055 / 1.055));
  F p = Splat<F>(1.14095212);  // u^0.4
  p = Fma(p, u, Splat<F>(-3.91481163));
  p = Fma(p, u, Splat<F>(5.39734923));
  p = Fma(p, u, Splat<F>(-3.97201143));
  p = Fma(p, u, Splat<F>(2.12798045));
  p = Fma(p, u, Splat<F>(0.220815425));
  const F light = IfThenElse(level < Splat<F>(11), level * Splat<F>(1 / (255 * 12.92)), u * u * p);
  return Truncate(light * Splat<F>(kFullLight));
}

template <class F>
MANDEL_INLINE F LevelOfLight(F light) {
  const F q = Sqrt(Sqrt(light));
  F p = Splat<F>(19.5055869);  // 255 (1.055 q^(5/3) - 0.055)
  p = Fma(p, q, Splat<F>(-82.4750789));
  p = Fma(p, q, Splat<F>(283.582852));
  p = Fma(p, q, Splat<F>(50.9881733));
  p = Fma(p, q, Splat<F>(-16.5957338));
  return IfThenElse(light < Splat<F>(0.0031308), light * Splat<F>(255 * 12.92), p);
}

// The light of some samples.
template <class U>
struct Light {
  using F = decltype(ToFloat(U()));

  MANDEL_INLINE void Add(const Levels<F>& levels) {
    red = red + LightOf(levels.red);
    green = green + LightOf(levels.green);
    blue = blue + LightOf(levels.blue);
  }

  // The levels of a pixel, once all its samples have been added.
  MANDEL_INLINE Levels<F> Average(int antialias) const {
    const F scale = Splat<F>(1 / (kFullLight * static_cast<float>(antialias * antialias)));
    return {LevelOfLight(ToFloat(red) * scale), LevelOfLight(ToFloat(green) * scale),
            LevelOfLight(ToFloat(blue) * scale)};
  }

  U red;
  U green;
  U blue;
};
