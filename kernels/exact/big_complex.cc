#include "kernels/exact/big_complex.h"

namespace mandel {
namespace {

constexpr mpfr_rnd_t kNearest = MPFR_RNDN;

mpq_class ToRational(mpfr_srcptr value) {
  mpq_class rational;
  mpfr_get_q(rational.get_mpq_t(), value);
  return rational;
}

}  // namespace

BigComplex::BigComplex(int64_t bits) {
  mpfr_inits2(bits, re_, im_, scratch_[0], scratch_[1], nullptr);
  mpfr_set_zero(re_, 1);
  mpfr_set_zero(im_, 1);
}

BigComplex::~BigComplex() { mpfr_clears(re_, im_, scratch_[0], scratch_[1], nullptr); }

void BigComplex::Set(const FixedOrbit& orbit) {
  mpfr_set_z_2exp(re_, orbit.re().integer, orbit.exponent(), kNearest);
  mpfr_set_z_2exp(im_, orbit.im().integer, orbit.exponent(), kNearest);
}

void BigComplex::Differentiate(const BigComplex& z) {
  auto& [re, im] = scratch_;
  mpfr_fmms(re, z.re_, re_, z.im_, im_, kNearest);
  mpfr_fmma(im, z.re_, im_, z.im_, re_, kNearest);
  mpfr_mul_2ui(re_, re, 1, kNearest);
  mpfr_mul_2ui(im_, im, 1, kNearest);
  mpfr_add_ui(re_, re_, 1, kNearest);
}

void BigComplex::Subtract(const BigComplex& term) {
  mpfr_sub(re_, re_, term.re_, MPFR_RNDN);
  mpfr_sub(im_, im_, term.im_, MPFR_RNDN);
}

void BigComplex::Divide(const BigComplex& divisor) {
  auto& [re, norm] = scratch_;
  mpfr_fmma(norm, divisor.re_, divisor.re_, divisor.im_, divisor.im_, kNearest);
  mpfr_fmma(re, re_, divisor.re_, im_, divisor.im_, kNearest);
  mpfr_fmms(im_, im_, divisor.re_, re_, divisor.im_, kNearest);
  mpfr_div(re_, re, norm, kNearest);
  mpfr_div(im_, im_, norm, kNearest);
}

mpq_class BigComplex::re() const { return ToRational(re_); }
mpq_class BigComplex::im() const { return ToRational(im_); }

}  // namespace mandel
