#include "kernels/exact/nucleus_probe.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/exact/big_complex.h"
#include "kernels/exact/rational.h"

namespace mandel {
namespace {

using scalar::Extended;

constexpr int kGuardBits = 96;
// Newton has converged when a move is this many bits smaller than the copy.
constexpr int kConvergedBits = 32;
constexpr int64_t kLeastDerivativeBits = 64;
constexpr int kMaxPasses = 64;
// About half a second of failed attempts, as steps times bits.
constexpr int64_t kSpareBitSteps = 40'000'000;

int64_t BitsFor(int64_t exponent) { return kGuardBits + std::max<int64_t>(0, -exponent); }

bool IsLess(const Extended& a, const Extended& b) {
  return (a + Extended{-b.re, 0, b.exponent}).re < 0;
}

// A point of the set's orbits has |z| <= 2.
bool IsFarOut(const Extended& z) { return z.exponent >= 8; }

Extended ToExtended(const mpq_class& positive) {
  const int64_t exponent = FloorLog2(positive);
  return {RoundToDouble(ScaleByPowerOfTwo(positive, -exponent)), 0, static_cast<int32_t>(exponent)};
}

// As a binary fraction, with which sums are quick.
mpq_class Round(const mpq_class& value, int64_t bits) {
  return ScaleByPowerOfTwo(mpz_class(ScaleByPowerOfTwo(value, bits)), -bits);
}

}  // namespace

bool SearchArea::Holds(const Nucleus& nucleus, int radii) const {
  const mpq_class right = nucleus.re - re;
  const mpq_class up = nucleus.im - im;
  return right * right + up * up <= radii * radii * radius * radius;
}

// Newton's method for one period. Each pass iterates the guess for that many steps.
class NucleusProbe::Newton {
 public:
  enum class Outcome : uint8_t { kRunning, kFound, kFailed };

  Newton(const SearchArea& area, uint32_t period, const Nucleus& guess, int64_t bits)
      : area_(area),
        nucleus_{period, guess.re, guess.im},
        bits_(bits),
        last_move_exponent_(FloorLog2(area.radius)) {
    pass_.emplace(bits_, kLeastDerivativeBits, nucleus_);
  }

  Outcome Step() {
    Pass& pass = *pass_;
    FixedOrbit& orbit = pass.orbit;
    const Extended z = orbit.z();
    if (IsFarOut(z)) return Outcome::kFailed;
    pass.by_c_c = Normal(Twice(z * pass.by_c_c + orbit.by_c() * orbit.by_c()));
    pass.by_c_z1 = Normal(Twice(z * pass.by_c_z1 + orbit.by_c() * orbit.by_z1()));
    pass.by_c.Differentiate(pass.z);
    orbit.Step();
    pass.z.Set(orbit);
    if (nucleus_.period % orbit.steps() != 0) return Outcome::kRunning;
    // z_n(c) = 0 holds too at nuclei whose period divides n. Near one, the orbit comes closer to 0
    // than before, with a small multiplier. One that only lingers by a cusp has just the latter.
    const Extended distance = Abs(orbit.z());
    if (IsLess(distance, pass.closest)) {
      pass.closest = distance;
      if (Normal(distance * orbit.by_z1()).exponent < -4) nucleus_.period = orbit.steps();
    }
    return orbit.steps() == nucleus_.period ? Move() : Outcome::kRunning;
  }

  const Nucleus& nucleus() const { return nucleus_; }

  // The passes that are left depend on the logarithm of the digits that are.
  double share_done() const {
    const double passes = passes_ + 1.0 * pass_->orbit.steps() / nucleus_.period;
    return passes / (passes_ + passes_left_);
  }

 private:
  struct Pass {
    Pass(int64_t bits, int64_t derivative_bits, const Nucleus& guess)
        : orbit(bits, guess.re, guess.im), z(derivative_bits), by_c(derivative_bits) {}

    FixedOrbit orbit;
    BigComplex z;
    BigComplex by_c;
    Extended by_c_c;
    Extended by_c_z1;
    Extended closest = {1, 0, 8};  // The least |z| at a divisor of the period.
  };

  // Dolotin and Morozov's measure of shape is near 0 for a cardioid, and near 1 for a disc.
  static bool IsDisc(const Pass& pass) {
    const Extended& by_c = pass.orbit.by_c();
    const Extended& by_z1 = pass.orbit.by_z1();
    const Extended bend = pass.by_c_c * Inverse(Twice(by_c)) + pass.by_c_z1 * Inverse(by_z1);
    return -ToDoubles(Normal(bend * Inverse(Normal(by_c * by_z1)))).re > 0.5;
  }

  Outcome Move() {
    Pass& pass = *pass_;
    const Extended by_c = pass.orbit.by_c();
    const Extended by_z1 = pass.orbit.by_z1();
    if (by_c.re == 0 && by_c.im == 0) return Outcome::kFailed;
    if (by_z1.exponent < -kConvergedBits) return Outcome::kFailed;  // Inside a shorter cycle.
    const Extended size = Inverse(Abs(Normal(by_c * by_z1)));
    const int32_t move_exponent = pass.orbit.z().exponent - by_c.exponent;
    pass.z.Divide(pass.by_c);
    nucleus_.re -= pass.z.re();
    nucleus_.im -= pass.z.im();
    nucleus_.size = ScaleByPowerOfTwo(size.re, size.exponent);
    nucleus_.bulb = IsDisc(pass);

    if (!area_.Holds(nucleus_, 8) || ++passes_ == kMaxPasses) return Outcome::kFailed;
    // No copy is larger than the set. Inside a shorter cycle, the estimate is.
    const bool converged = size.exponent <= 1 && move_exponent < size.exponent - kConvergedBits &&
                           bits_ >= BitsFor(size.exponent) - kConvergedBits;
    const bool too_small =
        size.exponent < -area_.max_size_bits && move_exponent < -area_.max_size_bits;
    if (converged || too_small)
      return area_.Holds(nucleus_, 2) ? Outcome::kFound : Outcome::kFailed;
    StartPass(move_exponent, BitsFor(std::max(size.exponent, -area_.max_size_bits)));
    return Outcome::kRunning;
  }

  // Each pass gains twice the bits of the one before, and needs only the precision for that. The
  // copy is about as small as the radius squared, so only the last few need `final_bits`.
  void StartPass(int64_t move_exponent, int64_t final_bits) {
    const int64_t gain =
        std::max<int64_t>(std::exchange(last_move_exponent_, move_exponent) - move_exponent, 16);
    const int64_t known = 2 * gain - move_exponent;
    const int64_t wanted = std::clamp<int64_t>(final_bits - known, 0, 4 * gain);
    bits_ = std::max(bits_, std::min(known + wanted + kGuardBits, final_bits));
    passes_left_ = 1 + std::log2(1 + std::max(0.0, 0.25 * static_cast<double>(final_bits - known) /
                                                       static_cast<double>(gain)));
    pass_.emplace(bits_, kLeastDerivativeBits + wanted, nucleus_);
  }

  const SearchArea& area_;
  Nucleus nucleus_;
  int64_t bits_;
  int64_t last_move_exponent_;
  int passes_ = 0;
  double passes_left_ = 16;
  std::optional<Pass> pass_;
};

NucleusProbe::NucleusProbe(const SearchArea& area, const Station& station)
    : area_(area),
      bits_(BitsFor(FloorLog2(area_.radius))),
      reach_(ToExtended(area_.radius * station.reach)),
      point_{.re = Round(area_.re + area_.radius * station.right, bits_),
             .im = Round(area_.im + area_.radius * station.up, bits_)},
      orbit_(bits_, point_.re, point_.im) {}

NucleusProbe::~NucleusProbe() = default;

SearchProgress NucleusProbe::progress() const {
  return {orbit_.steps(), newton_ ? newton_->share_done() : 0};
}

bool NucleusProbe::StepNewton() {
  ++newton_steps_;
  const Newton::Outcome outcome = newton_->Step();
  if (outcome == Newton::Outcome::kRunning) return false;
  if (outcome == Newton::Outcome::kFound && !(area_.pass_bulbs && newton_->nucleus().bulb)) {
    result_ = newton_->nucleus();
    return true;
  }
  newton_.reset();
  return newton_steps_ > int64_t{2} * kMaxPasses * orbit_.steps() + kSpareBitSteps / bits_;
}

bool NucleusProbe::Step() {
  if (orbit_.steps() > area_.max_period) return true;
  if (newton_) return StepNewton();
  if (ran_out() || settled() || IsFarOut(orbit_.z())) return true;
  orbit_.Step();
  if (IsLess(Abs(orbit_.z()), reach_ * Abs(orbit_.by_c()))) {
    newton_ = std::make_unique<Newton>(area_, orbit_.steps(), point_, bits_);
  }
  return false;
}

bool NucleusProbe::Advance() {
  for (int64_t i = 0; i <= 4096 / bits_; ++i) {
    if (Step()) return true;
  }
  return false;
}

}  // namespace mandel
