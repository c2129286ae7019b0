// Complex numbers in MPFR, with just the operations that Newton's method needs.

#ifndef MANDEL_KERNELS_EXACT_BIG_COMPLEX_H_
#define MANDEL_KERNELS_EXACT_BIG_COMPLEX_H_

#include <gmpxx.h>
#include <mpfr.h>

#include <cstdint>

#include "kernels/exact/fixed_orbit.h"

namespace mandel {

class BigComplex {
 public:
  // Zero.
  explicit BigComplex(int64_t bits);
  BigComplex(const BigComplex&) = delete;
  BigComplex& operator=(const BigComplex&) = delete;
  ~BigComplex();

  // The nearest to the orbit's z.
  void Set(const FixedOrbit& orbit);
  // dz <- 2 z dz + 1, the step of an orbit's derivative by c.
  void Differentiate(const BigComplex& z);
  void Subtract(const BigComplex& term);
  void Divide(const BigComplex& divisor);

  mpq_class re() const;
  mpq_class im() const;

 private:
  mpfr_t re_;
  mpfr_t im_;
  mpfr_t scratch_[2];
};

}  // namespace mandel

#endif  // MANDEL_KERNELS_EXACT_BIG_COMPLEX_H_
