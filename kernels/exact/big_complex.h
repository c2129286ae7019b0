// Complex numbers in MPFR, with just the operations that orbits need.

#ifndef MANDEL_KERNELS_EXACT_BIG_COMPLEX_H_
#define MANDEL_KERNELS_EXACT_BIG_COMPLEX_H_

#include <gmpxx.h>
#include <mpfr.h>

#include <cstdint>

#include "kernels/math/extended.h"

namespace mandel {

class BigComplex {
 public:
  // Zero, or the nearest to the parts given.
  explicit BigComplex(int64_t bits);
  BigComplex(int64_t bits, const mpq_class& re, const mpq_class& im);
  BigComplex(const BigComplex&) = delete;
  BigComplex& operator=(const BigComplex&) = delete;
  ~BigComplex();

  // z <- z^2 + c, the step of an orbit.
  void SquareAndAdd(const BigComplex& c);
  // dz <- 2 z dz + 1, the step of its derivative by c.
  void Differentiate(const BigComplex& z);
  // this <- this - a / b.
  void SubtractQuotient(const BigComplex& a, const BigComplex& b);

  mpq_class re() const;
  mpq_class im() const;
  scalar::Extended ToExtended() const;
  // 4 - |z|^2.
  scalar::Extended Margin();

 private:
  mpfr_t re_;
  mpfr_t im_;
  mpfr_t scratch_[2];
};

}  // namespace mandel

#endif  // MANDEL_KERNELS_EXACT_BIG_COMPLEX_H_
