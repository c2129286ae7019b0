#include "kernels/exact/nucleus_probe.h"

#include <algorithm>

#include "kernels/exact/rational.h"

namespace mandel {
namespace {

using scalar::Extended;

constexpr int kGuardBits = 96;
// Newton has converged when a move is this many bits smaller than the copy.
constexpr int kConvergedBits = 32;
constexpr int kMaxPasses = 64;
// About half a second of failed attempts, as steps times bits.
constexpr int64_t kSpareBitSteps = 40'000'000;

int64_t BitsFor(int64_t exponent) { return kGuardBits + std::max<int64_t>(0, -exponent); }

bool IsLess(const Extended& a, const Extended& b) {
  return (a + Extended{-b.re, 0, b.exponent}).re < 0;
}

// A point of the set's orbits has |z| <= 2.
bool IsFarOut(const Extended& z) { return z.exponent >= 8; }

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

  Newton(const SearchArea& area, uint32_t period, const BigComplex& guess, int64_t bits)
      : area_(area), nucleus_{period, guess.re(), guess.im()}, bits_(bits) {
    pass_.emplace(bits_, nucleus_);
  }

  Outcome Step() {
    Pass& pass = *pass_;
    const Extended z = pass.z.ToExtended();
    if (IsFarOut(z)) return Outcome::kFailed;
    const Extended by_c = pass.by_c.ToExtended();
    pass.by_c_c = Normal(Twice(z * pass.by_c_c + by_c * by_c));
    pass.by_c_z1 = Normal(Twice(z * pass.by_c_z1 + by_c * pass.by_z1));
    if (pass.steps > 0) pass.by_z1 = Normal(Twice(z) * pass.by_z1);
    pass.by_c.Differentiate(pass.z);
    pass.z.SquareAndAdd(pass.c);
    if (nucleus_.period % ++pass.steps != 0) return Outcome::kRunning;
    // z_n(c) = 0 holds too at nuclei whose period divides n. Near one, the orbit comes closer to 0
    // than before, with a small multiplier. One that only lingers by a cusp has just the latter.
    const Extended distance = Abs(pass.z.ToExtended());
    if (IsLess(distance, pass.closest)) {
      pass.closest = distance;
      if (Normal(distance * pass.by_z1).exponent < -4) nucleus_.period = pass.steps;
    }
    return pass.steps == nucleus_.period ? Move() : Outcome::kRunning;
  }

  const Nucleus& nucleus() const { return nucleus_; }

 private:
  struct Pass {
    Pass(int64_t bits, const Nucleus& guess) : c(bits, guess.re, guess.im), z(bits), by_c(bits) {}

    BigComplex c;
    BigComplex z;
    BigComplex by_c;
    Extended by_z1 = {1, 0, 0};
    Extended by_c_c;
    Extended by_c_z1;
    Extended closest = {1, 0, 8};  // The least |z| at a divisor of the period.
    uint32_t steps = 0;
  };

  // Dolotin and Morozov's measure of shape is near 0 for a cardioid, and near 1 for a disc.
  static bool IsDisc(const Pass& pass, const Extended& by_c) {
    const Extended bend = pass.by_c_c * Inverse(Twice(by_c)) + pass.by_c_z1 * Inverse(pass.by_z1);
    return -ToDoubles(Normal(bend * Inverse(Normal(by_c * pass.by_z1)))).re > 0.5;
  }

  Outcome Move() {
    Pass& pass = *pass_;
    const Extended by_c = pass.by_c.ToExtended();
    if (by_c.re == 0 && by_c.im == 0) return Outcome::kFailed;
    if (pass.by_z1.exponent < -kConvergedBits) return Outcome::kFailed;  // Inside a shorter cycle.
    const Extended size = Inverse(Abs(Normal(by_c * pass.by_z1)));
    const int32_t move_exponent = pass.z.ToExtended().exponent - by_c.exponent;
    pass.c.SubtractQuotient(pass.z, pass.by_c);
    nucleus_.re = pass.c.re();
    nucleus_.im = pass.c.im();
    nucleus_.size = ScaleByPowerOfTwo(size.re, size.exponent);
    nucleus_.bulb = IsDisc(pass, by_c);

    if (!area_.Holds(nucleus_, 8) || ++passes_ == kMaxPasses) return Outcome::kFailed;
    // No copy is larger than the set. Inside a shorter cycle, the estimate is.
    const bool converged = size.exponent <= 1 && move_exponent < size.exponent - kConvergedBits &&
                           bits_ >= BitsFor(size.exponent) - kConvergedBits;
    const bool too_small =
        size.exponent < -area_.max_size_bits && move_exponent < -area_.max_size_bits;
    if (converged || too_small)
      return area_.Holds(nucleus_, 2) ? Outcome::kFound : Outcome::kFailed;
    // The copy is about as small as the radius squared, so the first precision is rarely enough.
    bits_ = std::max(bits_, BitsFor(std::max(size.exponent, -area_.max_size_bits)));
    pass_.emplace(bits_, nucleus_);
    return Outcome::kRunning;
  }

  const SearchArea& area_;
  Nucleus nucleus_;
  int64_t bits_;
  int passes_ = 0;
  std::optional<Pass> pass_;
};

NucleusProbe::NucleusProbe(const SearchArea& area, const Station& station)
    : area_(area),
      bits_(BitsFor(FloorLog2(area_.radius))),
      reach_(BigComplex(64, area_.radius * station.reach, 0).ToExtended()),
      c_(bits_, area_.re + area_.radius * station.right, area_.im + area_.radius * station.up),
      z_(bits_) {}

NucleusProbe::~NucleusProbe() = default;

bool NucleusProbe::settled() const { return 2 * by_z1_.exponent < scalar::kInsideSlopeExponent; }

bool NucleusProbe::StepNewton() {
  ++newton_steps_;
  const Newton::Outcome outcome = newton_->Step();
  if (outcome == Newton::Outcome::kRunning) return false;
  if (outcome == Newton::Outcome::kFound) {
    result_ = newton_->nucleus();
    return true;
  }
  newton_.reset();
  return newton_steps_ > int64_t{2} * kMaxPasses * steps_ + kSpareBitSteps / bits_;
}

bool NucleusProbe::Step() {
  if (steps_ > area_.max_period) return true;
  if (newton_) return StepNewton();
  const Extended before = z_.ToExtended();
  if (steps_ > 0) by_z1_ = Normal(Twice(before) * by_z1_);
  if (steps_ == area_.max_period || settled() || IsFarOut(before)) return true;
  by_c_ = Normal(Twice(before) * by_c_ + Extended{1, 0, 0});
  z_.SquareAndAdd(c_);
  ++steps_;
  if (IsLess(Abs(z_.ToExtended()), reach_ * Abs(by_c_))) {
    newton_ = std::make_unique<Newton>(area_, steps_, c_, bits_);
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
