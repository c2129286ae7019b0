#include "tests/oracle/exact_view.h"

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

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

mpfr_prec_t BitsFor(const FrameSpec::Centre& centre) {
  Real radius(64, centre.radius);
  const mpfr_exp_t exponent = mpfr_get_exp(radius.get());
  return 110 + std::max<mpfr_exp_t>(0, -exponent);
}

// c, at a place in the frame.
struct Point {
  Point(const FrameSpec& frame, double column, double row)
      : centre(std::get<FrameSpec::Centre>(frame.view)),
        bits(BitsFor(centre)),
        re(bits, centre.re),
        im(bits, centre.im) {
    const double up = frame.height / 2.0 - (row + 0.5);
    for (const auto& [part, pixels] : {std::pair(&re, column + 0.5 - frame.width / 2.0),
                                       std::pair(&im, frame.flip ? -up : up)}) {
      Real offset(bits, centre.radius);
      mpfr_mul_d(offset.get(), offset.get(), 2 * pixels, MPFR_RNDN);
      mpfr_div_si(offset.get(), offset.get(), frame.height, MPFR_RNDN);
      mpfr_add(part->get(), part->get(), offset.get(), MPFR_RNDN);
    }
  }

  const FrameSpec::Centre& centre;
  mpfr_prec_t bits;
  Real re;
  Real im;
};

}  // namespace

Escape ExactEscape(const FrameSpec& frame, double column, double row) {
  Point c(frame, column, row);
  Real x(c.bits), y(c.bits), xx(c.bits), yy(c.bits), norm(c.bits);
  const auto step = [&] {
    mpfr_mul(y.get(), x.get(), y.get(), MPFR_RNDN);
    mpfr_mul_2ui(y.get(), y.get(), 1, MPFR_RNDN);
    mpfr_add(y.get(), y.get(), c.im.get(), MPFR_RNDN);
    mpfr_sub(x.get(), xx.get(), yy.get(), MPFR_RNDN);
    mpfr_add(x.get(), x.get(), c.re.get(), MPFR_RNDN);
    mpfr_sqr(xx.get(), x.get(), MPFR_RNDN);
    mpfr_sqr(yy.get(), y.get(), MPFR_RNDN);
    mpfr_add(norm.get(), xx.get(), yy.get(), MPFR_RNDN);
  };
  const auto beyond = [&](int64_t radius) { return mpfr_cmp_si(norm.get(), radius * radius) > 0; };

  const auto limit = static_cast<uint32_t>(*frame.options.iterations);
  uint32_t n = 0;
  for (; n < limit && !beyond(2); ++n) step();
  if (n == limit) return {.count = limit};
  uint32_t m = n;
  for (; m < n + 64 && !beyond(256); ++m) step();
  const double size = std::sqrt(mpfr_get_d(norm.get(), MPFR_RNDN));
  return {.count = n, .smooth_count = std::max(1.0, m + 1 - std::log2(std::log2(size)))};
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
