// Relief and anti-aliasing, written once for every device. Included as colour-inl.h is, and after
// it. Both work on 32-bit colours, and use only operations that IEEE 754 defines exactly.

template <int kChannel, class U>
MANDEL_INLINE auto LevelOf(U colour) {
  return ToFloat(ShiftRight<8 * kChannel>(colour) & Splat<U>(0xFF));
}

// Rounds levels from 0 to 255.
template <class F>
MANDEL_INLINE auto ColourOf(F red, F green, F blue) {
  const F half = Splat<F>(0.5);
  return Truncate(red + half) + ShiftLeft<8>(Truncate(green + half)) +
         ShiftLeft<16>(Truncate(blue + half));
}

// A sample's smooth count, as the height of a landscape. The set is a plateau at the limit.
template <class U, class F>
struct Height {
  MANDEL_INLINE static Height Of(const Sampling& sampling, const Count<U>& count, F fraction) {
    const F at_least_one = Max(fraction, Splat<F>(1) - count.Rounded());
    const U limit = Splat<U>(sampling.low_limit());
    const auto escaped = count.low < limit;
    // The low part's limit is one unit of the high part.
    const U high = count.wide
                       ? IfThenElse(escaped, count.high, Splat<U>((sampling.limit - 1) >> kLowBits))
                       : count.high;
    return {Min(count.low, limit), high,
            FromBits(IfThenElse(escaped, ToBits(at_least_one), Splat<U>(0)))};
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

// Lights a colour from the picture's top left. `rise_right` and `rise_down` are differences in
// height across the sample, from one neighbour to the other.
//
// The smooth count climbs about 1/d a pixel at d pixels from the set, at any depth. So the light
// follows the direction of the slope, and fades out only where the set is far away.
template <class U, class F>
MANDEL_INLINE U Lit(U colour, F rise_right, F rise_down, int antialias) {
  constexpr float kFlatRise = 0.03F;  // Across two pixels.
  const F flat = Splat<F>(kFlatRise / static_cast<float>(antialias));
  const F steepness = Sqrt(Fma(rise_right, rise_right, Fma(rise_down, rise_down, flat * flat)));
  // From -1, facing away from the light, to 1.
  const F facing = Fma(rise_right, Splat<F>(0.6), rise_down * Splat<F>(0.8)) / steepness;
  const F sunny = Max(facing, Splat<F>(0));
  const F gloss = sunny * sunny * sunny * Splat<F>(0.3);
  const F shade = Fma(Min(facing, Splat<F>(0)), Splat<F>(0.55), Splat<F>(1));
  const F keep = shade - gloss;
  const F white = gloss * Splat<F>(255);
  return ColourOf(Fma(LevelOf<0>(colour), keep, white), Fma(LevelOf<1>(colour), keep, white),
                  Fma(LevelOf<2>(colour), keep, white));
}

// The colour of the sample at the middle of a cross. `at(dx, dy)` gives the heights.
template <class U, class HeightAt>
MANDEL_INLINE U ReliefColour(const Sampling& sampling, const Paint& paint, const uint32_t* table,
                             const HeightAt& at) {
  const auto middle = at(0, 0);
  const bool wide = sampling.wide();
  const U lit =
      Lit(Colour(sampling, paint, table, Count<U>{middle.low, middle.high, wide}, middle.fraction),
          at(1, 0).Above(at(-1, 0), wide), at(0, 1).Above(at(0, -1), wide), sampling.antialias);
  return IfThenElse(middle.low < Splat<U>(sampling.low_limit()), lit, Splat<U>(0));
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
  MANDEL_INLINE void Add(U colour) {
    red = red + LightOf(LevelOf<0>(colour));
    green = green + LightOf(LevelOf<1>(colour));
    blue = blue + LightOf(LevelOf<2>(colour));
  }

  // The colour of a pixel, once all its samples have been added.
  MANDEL_INLINE U Average(int antialias) const {
    using F = decltype(ToFloat(red));
    const F scale = Splat<F>(1 / (kFullLight * static_cast<float>(antialias * antialias)));
    return ColourOf(LevelOfLight(ToFloat(red) * scale), LevelOfLight(ToFloat(green) * scale),
                    LevelOfLight(ToFloat(blue) * scale));
  }

  U red;
  U green;
  U blue;
};
