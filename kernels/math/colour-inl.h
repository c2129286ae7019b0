// From counts to colours, written once for every device. Included as orbit-inl.h is, and after it.
//
// U is lanes of uint32_t, and F as many floats. A point's smooth count is count + fraction, where
// the fraction may lie a few units outside 0 to 1.

// Where `wave` stands after `count` whole counts and then `turns` more, with 2^32 as one turn.
template <class U, class F>
MANDEL_INLINE U Phase(const Wave& wave, U count, F turns) {
  const U whole = count * Splat<U>(wave.coarse_rate) + Splat<U>(wave.start) +
                  Truncate(ToFloat(count) * Splat<F>(wave.fine_rate));
  return whole + ShiftLeft<8>(Truncate((turns - Floor(turns)) * Splat<F>(1 << 24)));
}

template <class U>
MANDEL_INLINE U EntryAt(const uint32_t* table, U phase) {
  return Lookup(table, ShiftRight<32 - kColourTableBits>(phase));
}

template <class U, class F>
MANDEL_INLINE U GradientColour(const Wave& wave, const uint32_t* table, U count, F fraction) {
  const F octaves = Log2(ToFloat(count) + fraction);
  const F turns = Fma(fraction, Splat<F>(wave.turns_per_count), octaves * Splat<F>(0.25));
  return EntryAt(table, Phase(wave, count, turns));
}

template <class U, class F>
MANDEL_INLINE U CosineChannel(const Wave& wave, const uint32_t* table, U count, F fraction) {
  return EntryAt(table, Phase(wave, count, fraction * Splat<F>(wave.turns_per_count)));
}

// floor(255 (count + fraction - 1) / (limit - 1)), at most 255, and exact for whole counts: the
// float estimate errs low, and the remainder, which is small enough to survive wrapping, corrects
// it.
template <class U, class F>
MANDEL_INLINE U GrayLevel(uint32_t limit, bool smooth, U count, F fraction) {
  const uint32_t span = limit > 1 ? limit - 1 : 1;
  const U done = count - Splat<U>(1);
  const F estimate = (ToFloat(done) + fraction) * Splat<F>(254.9999F / static_cast<float>(span));
  const U level = Truncate(Min(estimate, Splat<F>(255)));
  if (smooth) return level;
  const U remainder = done * Splat<U>(255) - level * Splat<U>(span);
  return IfThenElse(remainder < Splat<U>(span), level, level + Splat<U>(1));
}

// The 32-bit colour of a sample. `fraction` is 0 unless the sampling is smooth, and always finite.
template <class U, class F>
MANDEL_INLINE U Colour(const Sampling& sampling, const Paint& paint, const uint32_t* table, U count,
                       F fraction) {
  fraction = Max(fraction, Splat<F>(1) - ToFloat(count));  // The smooth count is at least 1.
  U colour = count;
  switch (paint.kind) {
    case Paint::Kind::kCounts:
      return count;
    case Paint::Kind::kGradient:
      colour = GradientColour(paint.waves[0], table, count, fraction);
      break;
    case Paint::Kind::kCosine:
      colour = CosineChannel(paint.waves[0], table, count, fraction) +
               ShiftLeft<8>(CosineChannel(paint.waves[1], table, count, fraction)) +
               ShiftLeft<16>(CosineChannel(paint.waves[2], table, count, fraction));
      break;
    case Paint::Kind::kGray:
      colour = GrayLevel(sampling.limit, sampling.smooth, count, fraction) * Splat<U>(0x010101);
      break;
  }
  return IfThenElse(count < Splat<U>(sampling.limit), colour, Splat<U>(0));
}
