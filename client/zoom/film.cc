#include "client/zoom/film.h"

#include <mpfr.h>

#include <cmath>

namespace mandel::cli {
namespace {

// A million halvings lose 20 of these, and 24 digits need 80.
constexpr int kBits = 192;

void SetLog2OfRatio(mpfr_t log, const Decimal& first, const Decimal& last) {
  const mpq_class ratio = last.value / first.value;
  mpfr_set_q(log, ratio.get_mpq_t(), MPFR_RNDN);
  mpfr_log2(log, log, MPFR_RNDN);
}

// How far it has come after so many frames, in frames at full speed. The speed follows a
// smoothstep.
double Travelled(double frames, double eased) {
  if (frames >= eased) return frames - eased / 2;
  const double x = frames / eased;
  return eased * x * x * x * (1 - x / 2);
}

}  // namespace

double HalvingsBetween(const Decimal& first, const Decimal& last) {
  MPFR_DECL_INIT(log, kBits);
  SetLog2OfRatio(log, first, last);
  return std::abs(mpfr_get_d(log, MPFR_RNDN));
}

std::vector<Shot> ShotsBetween(const Decimal& first, const Decimal& last, const Motion& motion) {
  MPFR_DECL_INIT(start, kBits);
  MPFR_DECL_INIT(log, kBits);
  MPFR_DECL_INIT(radius, kBits);
  mpfr_set_q(start, first.value.get_mpq_t(), MPFR_RNDN);
  SetLog2OfRatio(log, first, last);
  const double doublings = mpfr_get_d(log, MPFR_RNDN);
  const int end = motion.shots - 1;
  const double eased = std::min(motion.eased_shots, end / 2.0);
  const double whole = end - eased;
  std::vector<Shot> shots;
  for (int i = 0; i <= end; ++i) {
    const double way = 2 * i <= end ? Travelled(i, eased) : whole - Travelled(end - i, eased);
    mpfr_mul_d(radius, log, way, MPFR_RNDN);
    mpfr_div_d(radius, radius, whole, MPFR_RNDN);
    mpfr_exp2(radius, radius, MPFR_RNDN);
    mpfr_mul(radius, radius, start, MPFR_RNDN);
    char text[48];
    mpfr_snprintf(text, sizeof text, "%.24Rg", radius);
    shots.push_back({text, std::max(doublings, 0.0) - doublings * (way / whole),
                     motion.spin_degrees * (way / whole)});
  }
  shots.front().radius = first.text;
  shots.back().radius = last.text;
  return shots;
}

v1::RenderFrameRequest Film::Request(int shot) const {
  v1::RenderFrameRequest request = frame;
  request.mutable_centre()->set_radius(shots[shot].radius);
  if (shots[shot].degrees == 0) return request;
  v1::Options& options = *request.mutable_options();
  options.set_rotate(std::fmod(options.rotate() + shots[shot].degrees, 360));
  if (options.rotate() == 0) options.clear_rotate();
  return request;
}

}  // namespace mandel::cli
