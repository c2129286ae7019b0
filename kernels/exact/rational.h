// What GMP's rationals lack.

#ifndef MANDEL_KERNELS_EXACT_RATIONAL_H_
#define MANDEL_KERNELS_EXACT_RATIONAL_H_

#include <gmpxx.h>

#include <cstdint>

namespace mandel {

// The nearest double. GMP's own conversion truncates.
double RoundToDouble(const mpq_class& value);

// The same, but 0 if it would be lost in any sum with numbers near 1. Subnormal ones are slow.
inline double RoundAmongOnes(const mpq_class& value) {
  return abs(value) < 0x1p-100 ? 0 : RoundToDouble(value);
}

// value * 2^exponent.
mpq_class ScaleByPowerOfTwo(const mpq_class& value, int64_t exponent);

// The greatest n with 2^n <= value, which must be positive.
int64_t FloorLog2(const mpq_class& value);

}  // namespace mandel

#endif  // MANDEL_KERNELS_EXACT_RATIONAL_H_
