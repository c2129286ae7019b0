#include "kernels/exact/big_complex.h"

namespace mandel {
namespace {

constexpr mpfr_rnd_t kNearest = MPFR_RNDN;

scalar::Extended RealToExtended(mpfr_srcptr value) {
  mpfr_exp_t exponent = 0;
  const double significand = mpfr_get_d_2exp(&exponent, value, kNearest);
  return scalar::Normal({significand, 0, static_cast<int32_t>(exponent)});
}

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

BigComplex::BigComplex(int64_t bits, const mpq_class& re, const mpq_class& im) : BigComplex(bits) {
  mpfr_set_q(re_, re.get_mpq_t(), kNearest);
  mpfr_set_q(im_, im.get_mpq_t(), kNearest);
}

BigComplex::~BigComplex() { mpfr_clears(re_, im_, scratch_[0], scratch_[1], nullptr); }

void BigComplex::SquareAndAdd(const BigComplex& c) {
  auto& [sum, difference] = scratch_;
  mpfr_add(sum, re_, im_, kNearest);
  mpfr_sub(difference, re_, im_, kNearest);
  mpfr_mul(im_, re_, im_, kNearest);
  mpfr_mul_2ui(im_, im_, 1, kNearest);
  mpfr_add(im_, im_, c.im_, kNearest);
  mpfr_mul(re_, sum, difference, kNearest);
  mpfr_add(re_, re_, c.re_, kNearest);
}

void BigComplex::Differentiate(const BigComplex& z) {
  auto& [re, im] = scratch_;
  mpfr_fmms(re, z.re_, re_, z.im_, im_, kNearest);
  mpfr_fmma(im, z.re_, im_, z.im_, re_, kNearest);
  mpfr_mul_2ui(re_, re, 1, kNearest);
  mpfr_mul_2ui(im_, im, 1, kNearest);
  mpfr_add_ui(re_, re_, 1, kNearest);
}

void BigComplex::SubtractQuotient(const BigComplex& a, const BigComplex& b) {
  auto& [norm, part] = scratch_;
  mpfr_fmma(norm, b.re_, b.re_, b.im_, b.im_, kNearest);
  mpfr_fmma(part, a.re_, b.re_, a.im_, b.im_, kNearest);
  mpfr_div(part, part, norm, kNearest);
  mpfr_sub(re_, re_, part, kNearest);
  mpfr_fmms(part, a.im_, b.re_, a.re_, b.im_, kNearest);
  mpfr_div(part, part, norm, kNearest);
  mpfr_sub(im_, im_, part, kNearest);
}

mpq_class BigComplex::re() const { return ToRational(re_); }
mpq_class BigComplex::im() const { return ToRational(im_); }

scalar::Extended BigComplex::ToExtended() const {
  const scalar::Extended im = RealToExtended(im_);
  return scalar::Normal(RealToExtended(re_) + scalar::Extended{0, im.re, im.exponent});
}

scalar::Extended BigComplex::Margin() {
  auto& [margin, square] = scratch_;
  // (2 - re)(2 + re) - im^2, which keeps the digits of a small im.
  mpfr_ui_sub(margin, 2, re_, kNearest);
  mpfr_add_ui(square, re_, 2, kNearest);
  mpfr_fmms(margin, margin, square, im_, im_, kNearest);
  return RealToExtended(margin);
}

}  // namespace mandel
