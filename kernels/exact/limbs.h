// Arithmetic on magnitudes of n limbs. If n is a Few, it is unrolled in place, since at such sizes
// a call into GMP costs more than the work.

#ifndef MANDEL_KERNELS_EXACT_LIMBS_H_
#define MANDEL_KERNELS_EXACT_LIMBS_H_

#include <gmp.h>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "kernels/patch.h"

namespace mandel::limbs {

inline constexpr int kBits = GMP_NUMB_BITS;
static_assert(kBits == 64);

template <mp_size_t kCount>
using Few = std::integral_constant<mp_size_t, kCount>;
inline constexpr mp_size_t kMostFew = 12;

// From this size on, TopOfProduct needs a limb to spare.
inline constexpr mp_size_t kShortProductLimbs = 24;

MANDEL_INLINE void Add(mp_limb_t* sum, const mp_limb_t* a, const mp_limb_t* b, mp_size_t n) {
  mpn_add_n(sum, a, b, n);
}
template <mp_size_t kCount>
MANDEL_INLINE void Add(mp_limb_t* sum, const mp_limb_t* a, const mp_limb_t* b, Few<kCount>) {
  mp_limb_t carry = 0;
#pragma GCC unroll 16
  for (mp_size_t i = 0; i < kCount; ++i) sum[i] = __builtin_addcl(a[i], b[i], carry, &carry);
}

MANDEL_INLINE void Subtract(mp_limb_t* rest, const mp_limb_t* a, const mp_limb_t* b, mp_size_t n) {
  mpn_sub_n(rest, a, b, n);
}
template <mp_size_t kCount>
MANDEL_INLINE void Subtract(mp_limb_t* rest, const mp_limb_t* a, const mp_limb_t* b, Few<kCount>) {
  mp_limb_t borrow = 0;
#pragma GCC unroll 16
  for (mp_size_t i = 0; i < kCount; ++i) rest[i] = __builtin_subcl(a[i], b[i], borrow, &borrow);
}

// |a - b|. Returns whether a < b.
MANDEL_INLINE bool Distance(mp_limb_t* distance, const mp_limb_t* a, const mp_limb_t* b, auto n) {
  const bool less = mpn_cmp(a, b, n) < 0;
  Subtract(distance, less ? b : a, less ? a : b, n);
  return less;
}

// The top n of the 2n limbs of a b, too small by at most n in the last place, by Mulders' method.
// NOLINTNEXTLINE(misc-no-recursion): each call is on a quarter of the limbs.
inline void TopOfProduct(mp_limb_t* product, const mp_limb_t* a, const mp_limb_t* b, mp_size_t n) {
  if (n < kShortProductLimbs) return mpn_mul_n(product, a, b, n);
  const mp_size_t low = n / 4;
  const mp_size_t high = n - low;
  mpn_mul_n(product + 2 * low, a + low, b + low, high);
  mp_limb_t carry = 0;
  for (const auto& [top, bottom] : {std::pair(a + high, b), std::pair(b + high, a)}) {
    TopOfProduct(product, top, bottom, low);
    carry += mpn_add_n(product + n - 1, product + n - 1, product + low - 1, low + 1);
  }
  mpn_add_1(product + n + low, product + n + low, high, carry);
}

// The top n limbs of a b 2^shift, which must fit. `scratch` has 2n limbs.
MANDEL_INLINE void Multiply(mp_limb_t* product, const mp_limb_t* a, const mp_limb_t* b, int shift,
                            mp_limb_t* scratch, mp_size_t n) {
  TopOfProduct(scratch, a, b, n);
  mpn_lshift(product, scratch + n, n, shift);
  *product |= scratch[n - 1] >> (kBits - shift);
}
template <mp_size_t kCount>
MANDEL_INLINE void Multiply(mp_limb_t* product, const mp_limb_t* a, const mp_limb_t* b, int shift,
                            mp_limb_t*, Few<kCount>) {
  __uint128_t sum = 0;
  mp_limb_t below = 0;
  // Column by column, from the first whose carry matters.
#pragma GCC unroll 16
  for (mp_size_t column = kCount - 2; column < 2 * kCount; ++column) {
    mp_limb_t carry = 0;
#pragma GCC unroll 16
    for (mp_size_t i = std::max<mp_size_t>(0, column - kCount + 1); i < kCount; ++i) {
      if (i <= column)
        carry += __builtin_add_overflow(sum, __uint128_t{a[i]} * b[column - i], &sum);
    }
    const auto limb = static_cast<mp_limb_t>(sum);
    if (column >= kCount) product[column - kCount] = limb << shift | below >> (kBits - shift);
    below = limb;
    sum = sum >> kBits | __uint128_t{carry} << kBits;
  }
}

}  // namespace mandel::limbs

#endif  // MANDEL_KERNELS_EXACT_LIMBS_H_
