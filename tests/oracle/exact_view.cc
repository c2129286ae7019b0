#include "tests/oracle/exact_view.h"

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"

namespace mandel::oracle {
namespace {

class Real {
 public:
  explicit Real(mpfr_prec_t bits, const std::string& text = "0") {
    mpfr_init2(value_, bits);
    mpfr_set_str(value_, text.c_str(), 10, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }

  std::string ToString() {
    char* digits = nullptr;
    mpfr_asprintf(&digits, "%Re", value_);
    std::string text = digits;
    mpfr_free_str(digits);
    return text;
  }

 private:
  mpfr_t value_;
};

// Near 0, a Julia set needs p times as many.
mpfr_prec_t BitsFor(const FrameSpec& frame, double row) {
  Real radius(64, std::get<FrameSpec::Centre>(frame.view).radius);
  const Fractal& fractal = frame.options.fractal;
  const auto rings =
      static_cast<mpfr_exp_t>(frame.options.exponential ? 9.1 * (row + 1) / frame.width : 0);
  const mpfr_exp_t depth = std::max<mpfr_exp_t>(0, rings - mpfr_get_exp(radius.get())) +
                           (frame.options.transform.empty() ? 0 : 32);
  return 110 + (fractal.julia.empty() ? depth : (depth + 16) * fractal.power.value_or(2));
}

// (x, y) <- (ax + by, cx + dy).
void Map(mpfr_ptr x, mpfr_ptr y, mpfr_ptr a, mpfr_ptr b, mpfr_ptr c, mpfr_ptr d) {
  Real new_x(mpfr_get_prec(x));
  mpfr_fmma(new_x.get(), a, x, b, y, MPFR_RNDN);
  mpfr_fmma(y, c, x, d, y, MPFR_RNDN);
  mpfr_swap(x, new_x.get());
}

// Each scales u and v, which hold the radius, to the offset of a place in the frame.
void FlatOffset(const FrameSpec& frame, double column, double row, mpfr_ptr u, mpfr_ptr v) {
  for (const auto& [offset, pixels] : {std::pair(u, column + 0.5 - frame.width / 2.0),
                                       std::pair(v, frame.height / 2.0 - (row + 0.5))}) {
    mpfr_mul_d(offset, offset, 2 * pixels, MPFR_RNDN);
    mpfr_div_si(offset, offset, frame.height, MPFR_RNDN);
  }
}

void RingOffset(const FrameSpec& frame, double column, double row, mpfr_ptr u, mpfr_ptr v) {
  Real step(128), length(128), angle(128), cos(128), sin(128);
  mpfr_const_pi(step.get(), MPFR_RNDN);
  mpfr_div_d(step.get(), step.get(), frame.width / 2.0, MPFR_RNDN);
  mpfr_mul_d(length.get(), step.get(), -(row + 0.5), MPFR_RNDN);
  mpfr_exp(length.get(), length.get(), MPFR_RNDN);
  mpfr_mul_d(angle.get(), step.get(), column + 0.5, MPFR_RNDN);
  mpfr_sin_cos(sin.get(), cos.get(), angle.get(), MPFR_RNDN);
  for (const auto& [offset, part] : {std::pair(u, cos.get()), std::pair(v, sin.get())}) {
    mpfr_mul(offset, offset, length.get(), MPFR_RNDN);
    mpfr_mul(offset, offset, part, MPFR_RNDN);
  }
}

// The point at a place in the frame.
struct Point {
  Point(const FrameSpec& frame, double column, double row)
      : centre(std::get<FrameSpec::Centre>(frame.view)),
        bits(BitsFor(frame, row)),
        re(bits, centre.re),
        im(bits, centre.im) {
    Real u(bits, centre.radius), v(bits, centre.radius);
    (frame.options.exponential ? RingOffset : FlatOffset)(frame, column, row, u.get(), v.get());
    if (frame.flip) mpfr_neg(v.get(), v.get(), MPFR_RNDN);
    if (frame.options.rotate) {
      Real angle(128), cos(128), sin(128), minus_sin(128);
      mpfr_const_pi(angle.get(), MPFR_RNDN);
      mpfr_mul_d(angle.get(), angle.get(), *frame.options.rotate, MPFR_RNDN);
      mpfr_div_ui(angle.get(), angle.get(), 180, MPFR_RNDN);
      mpfr_sin_cos(sin.get(), cos.get(), angle.get(), MPFR_RNDN);
      mpfr_neg(minus_sin.get(), sin.get(), MPFR_RNDN);
      Map(u.get(), v.get(), cos.get(), minus_sin.get(), sin.get(), cos.get());
    }
    if (!frame.options.transform.empty()) {
      const std::vector<std::string> entries = absl::StrSplit(frame.options.transform, ',');
      Real a(128, entries[0]), b(128, entries[1]), c(128, entries[2]), d(128, entries[3]);
      Map(u.get(), v.get(), a.get(), b.get(), c.get(), d.get());
    }
    mpfr_add(re.get(), re.get(), u.get(), MPFR_RNDN);
    mpfr_add(im.get(), im.get(), v.get(), MPFR_RNDN);
  }

  const FrameSpec::Centre& centre;
  mpfr_prec_t bits;
  Real re;
  Real im;
};

class Orbit {
 public:
  Orbit(const Fractal& fractal, Point& point)
      : formula_(fractal.formula), power_(fractal.power.value_or(2)), bits_(point.bits) {
    const bool julia = !fractal.julia.empty();
    mpfr_set((julia ? x_ : c_re_).get(), point.re.get(), MPFR_RNDN);
    mpfr_set((julia ? y_ : c_im_).get(), point.im.get(), MPFR_RNDN);
    if (!julia) return;
    const std::vector<std::string> parts = absl::StrSplit(fractal.julia, ',');
    mpfr_set_str(c_re_.get(), parts[0].c_str(), 10, MPFR_RNDN);
    mpfr_set_str(c_im_.get(), parts[1].c_str(), 10, MPFR_RNDN);
  }

  void Step() {
    mpfr_ptr x = x_.get(), y = y_.get(), u = u_.get(), v = v_.get();
    if (formula_ == v1::FORMULA_BURNING_SHIP) mpfr_abs(x, x, MPFR_RNDN);
    if (formula_ == v1::FORMULA_BURNING_SHIP) mpfr_abs(y, y, MPFR_RNDN);
    if (formula_ == v1::FORMULA_TRICORN) mpfr_neg(y, y, MPFR_RNDN);
    mpfr_set(u, x, MPFR_RNDN);
    mpfr_set(v, y, MPFR_RNDN);
    for (int i = 1; i < power_; ++i) {
      mpfr_fmms(spare_.get(), u, x, v, y, MPFR_RNDN);
      mpfr_fmma(v, u, y, v, x, MPFR_RNDN);
      mpfr_swap(u, spare_.get());
    }
    const bool buffalo = formula_ == v1::FORMULA_BUFFALO;
    if (buffalo || formula_ == v1::FORMULA_CELTIC) mpfr_abs(u, u, MPFR_RNDN);
    if (buffalo) mpfr_abs(v, v, MPFR_RNDN);
    mpfr_add(x, u, c_re_.get(), MPFR_RNDN);
    mpfr_add(y, v, c_im_.get(), MPFR_RNDN);
    // A cycle through 0 soon leaves MPFR's range, and its fused products then go wrong.
    for (mpfr_ptr part : {x, y}) {
      if (mpfr_regular_p(part) && mpfr_get_exp(part) < -(1 << 24)) mpfr_set_zero(part, 1);
    }
  }

  double Size() {
    return std::hypot(mpfr_get_d(x_.get(), MPFR_RNDN), mpfr_get_d(y_.get(), MPFR_RNDN));
  }

  bool IsBeyond(int radius) {
    if (const double size = Size(); std::abs(size - radius) > 1e-9) return size > radius;
    mpfr_fmma(spare_.get(), x_.get(), x_.get(), y_.get(), y_.get(), MPFR_RNDN);
    return mpfr_cmp_si(spare_.get(), int64_t{radius} * radius) > 0;
  }

 private:
  const v1::Formula formula_;
  const int power_;
  const mpfr_prec_t bits_;
  Real c_re_{bits_}, c_im_{bits_}, x_{bits_}, y_{bits_}, u_{bits_}, v_{bits_}, spare_{bits_};
};

}  // namespace

Escape ExactEscape(const FrameSpec& frame, double column, double row) {
  Point point(frame, column, row);
  Orbit orbit(frame.options.fractal, point);
  const auto limit = static_cast<uint32_t>(*frame.options.iterations);
  uint32_t n = 0;
  for (; n < limit && !orbit.IsBeyond(2); ++n) orbit.Step();
  if (n == limit) return {.count = limit};
  uint32_t m = n;
  for (; m < n + 64 && !orbit.IsBeyond(256); ++m) orbit.Step();
  const double doublings = std::log2(std::log2(orbit.Size()));
  const double per_step = std::log2(frame.options.fractal.power.value_or(2));
  return {.count = n, .smooth_count = std::max(1.0, m + 1 - doublings / per_step)};
}

std::optional<uint32_t> StableCount(const FrameSpec& frame, int column, int row) {
  const uint32_t count = ExactEscape(frame, column, row).count;
  for (const double shift : {-1.0 / 64, 1.0 / 64}) {
    if (ExactEscape(frame, column + shift, row).count != count ||
        ExactEscape(frame, column, row + shift).count != count) {
      return std::nullopt;
    }
  }
  return count;
}

FrameSpec ZoomedIn(FrameSpec frame, double column, double row, double factor) {
  Point c(frame, column, row);
  Real radius(c.bits, c.centre.radius);
  mpfr_div_d(radius.get(), radius.get(), factor, MPFR_RNDN);
  frame.view = FrameSpec::Centre{c.re.ToString(), c.im.ToString(), radius.ToString()};
  return frame;
}

}  // namespace mandel::oracle
