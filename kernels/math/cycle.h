// Shows that a point is inside the set by finding the cycle that attracts its orbit. By Fatou's
// theorem, if any cycle of u^2 + c attracts, the orbit of 0 falls into it. Close to the edge of a
// bulb, that is far quicker than watching it fall.

#ifndef MANDEL_KERNELS_MATH_CYCLE_H_
#define MANDEL_KERNELS_MATH_CYCLE_H_

#include <cstdint>

#include "kernels/math/extended.h"
#include "kernels/math/scalar.h"

namespace mandel::scalar {

// Whether Newton's method leads from `w` to an attracting cycle of this period. It takes its steps
// from `budget`.
MANDEL_INLINE bool LeadsToAttractingCycle(Complex<double> w, const Complex<double>& c,
                                          int32_t period, int32_t& budget) {
  for (int pass = 0; pass < 12 && budget >= period; ++pass) {
    budget -= period;
    Complex<double> u = w;
    Complex<double> multiplier = {1, 0};
    for (int32_t i = 0; i < period; ++i) {
      multiplier = Twice(u) * multiplier;
      u = Step(u, c);
    }
    const Complex<double> conjugate = {1 - multiplier.re, multiplier.im};
    const double scale = 1 / Norm(conjugate);
    const Complex<double> move =
        Complex<double>{(u.re - w.re) * scale, (u.im - w.im) * scale} * conjugate;
    // The margin is far above what a move so small, or rounding, does to the multiplier.
    if (Norm(move) < 0x1p-80) return Norm(multiplier) < 1 - 0x1p-24;
    if (!(Norm(move) < 1)) break;
    w = w + move;
  }
  return false;
}

// The periods worth trying are the steps at which |u| is less than ever before. The first two are
// left to InMainBodies.
MANDEL_INLINE bool HasAttractingCycle(const Complex<double>& c, int32_t budget) {
  Complex<double> u = c;
  double least_norm = Norm(c);
  for (int32_t period = 2; --budget >= period; ++period) {
    u = Step(u, c);
    if (!(Norm(u) < least_norm)) continue;
    least_norm = Norm(u);
    if (period > 2 && LeadsToAttractingCycle(u, c, period, budget)) return true;
  }
  return false;
}

// The steps to spend on that after so many laps, counting from 1. They add at most a lap for each
// lap.
MANDEL_INLINE int32_t CycleBudgetAfter(uint64_t laps) {
  const uint64_t taken = laps - 1;
  const bool due = taken >= 512 && taken <= 32768 && (taken & (taken - 1)) == 0;
  return due ? static_cast<int32_t>(taken / 2) : 0;
}

}  // namespace mandel::scalar

#endif  // MANDEL_KERNELS_MATH_CYCLE_H_
