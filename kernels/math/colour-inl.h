// From counts to colours, written once for every device. Included as orbit-inl.h is, and after it.
//
// U is lanes of uint32_t, and F as many floats. A point's smooth count is count + fraction, where
// the fraction may lie a few units outside 0 to 1.

// A sample's count, in the two parts that patch.h describes. `high` means nothing unless `wide`.
template <class U>
struct Count {
  MANDEL_INLINE auto Rounded() const {
    using F = decltype(ToFloat(low));
    return wide ? Fma(ToFloat(high), Splat<F>(kLowRange), ToFloat(low)) : ToFloat(low);
  }

  U low;
  U high;
  bool wide;
};

// Where `wave` stands after `count` whole counts and then `turns` more, with 2^32 as one turn.
template <class U, class F>
MANDEL_INLINE U Phase(const Wave& wave, const Count<U>& count, F turns) {
  U whole = count.low * Splat<U>(wave.coarse_rate) + Splat<U>(wave.start) +
            Truncate(ToFloat(count.low) * Splat<F>(wave.fine_rate));
  if (count.wide) whole = whole + count.high * Splat<U>(wave.high_rate);
  return whole + ShiftLeft<8>(Truncate((turns - Floor(turns)) * Splat<F>(1 << 24)));
}

template <class U>
MANDEL_INLINE U EntryAt(const uint32_t* table, U phase) {
  return Lookup(table, ShiftRight<32 - kColourTableBits>(phase));
}

template <class U, class F>
MANDEL_INLINE U GradientColour(const Wave& wave, const uint32_t* table, const Count<U>& count,
                               F fraction) {
  const F octaves = Log2(count.Rounded() + fraction);
  const F turns = Fma(fraction, Splat<F>(wave.turns_per_count), octaves * Splat<F>(0.25));
  return EntryAt(table, Phase(wave, count, turns));
}

template <class U, class F>
MANDEL_INLINE U CosineChannel(const Wave& wave, const uint32_t* table, const Count<U>& count,
                              F fraction) {
  return EntryAt(table, Phase(wave, count, fraction * Splat<F>(wave.turns_per_count)));
}

// floor(255 (count + fraction - 1) / (limit - 1)), at most 255, and exact for whole counts that are
// not wide: the float estimate errs low, and the remainder, which is small enough to survive
// wrapping, corrects it.
template <class U, class F>
MANDEL_INLINE U GrayLevel(uint64_t limit, bool smooth, const Count<U>& count, F fraction) {
  const uint64_t span = limit > 1 ? limit - 1 : 1;
  const U done = count.low - Splat<U>(1);
  const F whole = count.wide ? count.Rounded() - Splat<F>(1) : ToFloat(done);
  const F estimate = (whole + fraction) * Splat<F>(254.9999F / static_cast<float>(span));
  const U level = Truncate(Min(estimate, Splat<F>(255)));
  if (smooth || count.wide) return level;
  const U remainder = done * Splat<U>(255) - level * Splat<U>(span);
  return IfThenElse(remainder < Splat<U>(span), level, level + Splat<U>(1));
}

// The 32-bit colour of a sample. `fraction` is 0 unless the sampling is smooth, and always finite.
template <class U, class F>
MANDEL_INLINE U Colour(const Sampling& sampling, const Paint& paint, const uint32_t* table,
                       const Count<U>& count, F fraction) {
  fraction = Max(fraction, Splat<F>(1) - count.Rounded());  // The smooth count is at least 1.
  const auto escaped = count.low < Splat<U>(sampling.low_limit());
  U colour = count.low;
  switch (paint.kind) {
    case Paint::Kind::kCounts:
      if (count.wide) colour = colour + ShiftLeft<kLowBits>(count.high);
      return IfThenElse(escaped, colour, Splat<U>(sampling.limit));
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
  return IfThenElse(escaped, colour, Splat<U>(0));
}
