#include "kernels/exact/fixed_orbit.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mandel {
namespace {

using scalar::Extended;

constexpr int kLimbBits = GMP_NUMB_BITS;
static_assert(kLimbBits == 64);
// Of the top limb, before the point.
constexpr int kWholeBits = 24;
// However large the derivative, z must still fill a double.
constexpr int64_t kLeastBits = 100;
// Below this, the whole product is quicker than its top half.
constexpr mp_size_t kShortProductLimbs = 24;

mp_size_t LimbsFor(int64_t bits) {
  const mp_size_t limbs = (std::max(bits, kLeastBits) + kWholeBits + kLimbBits - 1) / kLimbBits;
  return limbs < kShortProductLimbs ? limbs : limbs + 1;  // For the error of TopOfProduct.
}

// The top n limbs of a b, too small by at most n in the last place, by Mulders' method.
// NOLINTNEXTLINE(misc-no-recursion): each call is on a quarter of the limbs.
void TopOfProduct(mp_limb_t* product, const mp_limb_t* a, const mp_limb_t* b, mp_size_t n) {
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

// Returns whether a < b.
bool SubtractMagnitudes(mp_limb_t* difference, const mp_limb_t* a, const mp_limb_t* b, mp_size_t n) {
  const bool less = mpn_cmp(a, b, n) < 0;
  mpn_sub_n(difference, less ? b : a, less ? a : b, n);
  return less;
}

// Not normal, but within a limb of it.
Extended Approximate(const mp_limb_t* limbs, mp_size_t n, bool negative) {
  mp_size_t top = n - 1;
  while (top > 0 && limbs[top] == 0) --top;
  if (limbs[top] == 0) return {};
  const double below = top > 0 ? static_cast<double>(limbs[top - 1]) * 0x1p-64 : 0;
  const double value = static_cast<double>(limbs[top]) + below;
  return {negative ? -value : value, 0, static_cast<int32_t>((top - n) * kLimbBits + kWholeBits)};
}

}  // namespace

FixedOrbit::FixedOrbit(int64_t bits, const mpq_class& re, const mpq_class& im)
    : bits_(bits),
      size_(LimbsFor(bits)),
      used_(size_),
      c_re_(FromRational(re)),
      c_im_(FromRational(im)),
      re_(FromRational(0)),
      im_(re_),
      scratch_(4 * size_) {}

int64_t FixedOrbit::exponent() const { return kWholeBits - used_ * kLimbBits; }

FixedOrbit::Real FixedOrbit::FromRational(const mpq_class& value) const {
  const mpz_class units = (abs(value.get_num()) << -exponent()) / value.get_den();
  Real real = {std::vector<mp_limb_t>(size_), value < 0};
  for (mp_size_t i = 0; i < size_; ++i) real.limbs[i] = mpz_getlimbn(units.get_mpz_t(), i);
  return real;
}

FixedOrbit::Part FixedOrbit::View(const Real& real) const {
  Part part;
  mpz_roinit_n(part.integer, Top(real), real.negative ? -used_ : used_);
  return part;
}

void FixedOrbit::FitPrecision() {
  const mp_size_t needed = std::min(LimbsFor(bits_ - by_z1_.exponent), size_);
  if (needed > used_) {
    for (Real* part : {&re_, &im_}) std::fill_n(Top(*part) - (needed - used_), needed - used_, 0);
  }
  used_ = needed;
}

void FixedOrbit::Multiply(const mp_limb_t* a, const mp_limb_t* b, int doublings, Real& product) {
  mp_limb_t* whole = scratch_.data();
  TopOfProduct(whole, a, b, used_);
  const int shift = kWholeBits + doublings;
  mpn_lshift(Top(product), whole + used_, used_, shift);
  *Top(product) |= whole[used_ - 1] >> (kLimbBits - shift);
}

void FixedOrbit::Add(const Real& term, Real& sum) const {
  if (term.negative == sum.negative) {
    mpn_add_n(Top(sum), Top(sum), Top(term), used_);
  } else if (SubtractMagnitudes(Top(sum), Top(sum), Top(term), used_)) {
    sum.negative = term.negative;
  }
}

void FixedOrbit::Step() {
  by_c_ = Normal(Twice(z_) * by_c_ + Extended{1, 0, 0});
  if (steps_++ > 0) by_z1_ = Normal(Twice(z_) * by_z1_);
  FitPrecision();
  // re^2 - im^2 as one product, of the magnitudes' sum and difference.
  mp_limb_t* sum = scratch_.data() + 2 * size_;
  mp_limb_t* difference = sum + size_;
  mpn_add_n(sum, Top(re_), Top(im_), used_);
  im_.negative ^= re_.negative;
  re_.negative = SubtractMagnitudes(difference, Top(re_), Top(im_), used_);
  Multiply(Top(re_), Top(im_), 1, im_);
  Multiply(sum, difference, 0, re_);
  Add(c_re_, re_);
  Add(c_im_, im_);
  const Extended im = Approximate(Top(im_), used_, im_.negative);
  z_ = Normal(Approximate(Top(re_), used_, re_.negative) + Extended{0, im.re, im.exponent});
}

Extended FixedOrbit::Margin() {
  const double plain = 4 - Norm(ToDoubles(z_));
  if (std::abs(plain) > 0x1p-8) return Normal(Extended{plain, 0, 0});
  // Near the real axis, (2 - |re|)(2 + |re|) - im^2 needs only the first factor exactly.
  mp_limb_t* gap = scratch_.data();
  std::fill_n(gap, used_, 0);
  gap[used_ - 1] = mp_limb_t{2} << (kLimbBits - kWholeBits);
  const bool beyond = SubtractMagnitudes(gap, gap, Top(re_), used_);
  const Extended across = Normal(Normal(Approximate(gap, used_, beyond)) *
                                 Extended{2 + std::abs(ToDoubles(z_).re), 0, 0});
  const Extended im = Normal(Approximate(Top(im_), used_, false));
  const Extended margin = Normal(across + Extended{-im.re, 0, im.exponent} * im);
  if (margin.exponent >= across.exponent - 8) return margin;
  const mpz_class x(re().integer);
  const mpz_class y(this->im().integer);
  const mpz_class exact = (mpz_class(4) << -2 * exponent()) - x * x - y * y;
  mp_exp_t scale = 0;
  const double significand = mpz_get_d_2exp(&scale, exact.get_mpz_t());
  return Normal(Extended{significand, 0, static_cast<int32_t>(scale + 2 * exponent())});
}

}  // namespace mandel
