// Iterates a deep patch. Samples skip ahead in small groups, and then join the sweep for their
// strides.

#if defined(MANDEL_KERNELS_CPU_DEEP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDEL_KERNELS_CPU_DEEP_INL_H_
#undef MANDEL_KERNELS_CPU_DEEP_INL_H_
#else
#define MANDEL_KERNELS_CPU_DEEP_INL_H_
#endif

#include <algorithm>
#include <vector>

#include "kernels/cpu/samples.h"
#include "kernels/cpu/skip-inl.h"
#include "kernels/cpu/sweep-inl.h"
#include "kernels/math/deep_sample.h"

HWY_BEFORE_NAMESPACE();
namespace mandel::HWY_NAMESPACE {

class DeepIteration final : public Iteration {
 public:
  DeepIteration(const Sampling& sampling, const Reference& reference, Samples& samples)
      : sampling_(sampling),
        reference_(reference.view()),
        stride_(samples.stride),
        column_re_(ColumnCoordinates<double>(sampling, samples)),
        sweep_(sampling, reference_, samples) {}

  bool Advance() override {
    for (int turn = 0; turn < kTurnsPerAdvance; ++turn) {
      if (skipping_) {
        Skip();
      } else if (row_ < sampling_.rows() &&
                 sweep_.size() < (filling_ ? kMostSwept : kFewestSwept)) {
        filling_ = true;
        StartGroup();
      } else if (sweep_.size() > 0) {
        if (std::exchange(filling_, false)) sweep_.Restart();
        sweep_.Advance();
      } else {
        return true;
      }
    }
    return false;
  }

 private:
  // Enough to hide the latency of a skip.
  static constexpr size_t kGroupVectors = 4;
  // The sweep is topped up when it has too few samples to keep its vectors full.
  static constexpr size_t kFewestSwept = 256;
  static constexpr size_t kMostSwept = 640;
  static constexpr int kTurnsPerAdvance = 64;

  // Begins to skip the next samples of the row.
  void StartGroup() {
    const Doubles im = Splat<Doubles>(scalar::SampleIm(sampling_, row_));
    const size_t width = sampling_.columns();
    first_index_ = row_ * stride_ + column_;
    for (Skippers& skippers : group_) {
      const Doubles re = hn::LoadU(DDouble(), &column_re_[column_]);
      skippers.Start(Normal(ExtendedLanes{re, im, Splat<Exponents>(sampling_.exponent)}),
                     hn::FirstN(DExponent(), width - std::min(width, column_)));
      column_ += kDoubleLanes;
    }
    if (column_ >= width) {
      column_ = 0;
      ++row_;
    }
    skipping_ = true;
    skips_taken_ = 0;
  }

  MANDEL_INLINE bool AnyBusy() const {
    bool any = false;
    for (const Skippers& skippers : group_) any |= skippers.busy();
    return any;
  }

  HWY_NOINLINE void Skip() {
    const int32_t bits = sampling_.skip_bits + scalar::ExtraSkipBits(skips_taken_);
    for (Skippers& skippers : group_) skippers.Choose(reference_, bits);
    if (AnyBusy()) {
      for (Skippers& skippers : group_) skippers.Jump(skips_taken_ == 0);
      for (Skippers& skippers : group_) skippers.Arrive(reference_, sampling_.limit);
    }
    skipping_ = AnyBusy();
    ++skips_taken_;
    if (skipping_) return;
    for (size_t i = 0; i < kGroupVectors; ++i) HandOver(group_[i], first_index_ + i * kDoubleLanes);
  }

  void HandOver(const Skippers& skippers, size_t first_index) {
    const Orbits orbits = skippers.ToOrbits(hn::Iota(DDouble(), first_index));
    const auto& [striding, escaped, inside, spent] = skippers.fates();
    const auto doubles = [](Skippers::Mask lanes)
                             HWY_ATTR { return hn::RebindMask(DDouble(), lanes); };
    skippers.ForEachStop(reference_, striding,
                         [&](const Stop& stop, Skippers::Mask lanes)
                             HWY_ATTR { sweep_.Add(stop.index, orbits, doubles(lanes)); });
    skippers.ForEachStop(reference_, escaped, [&](const Stop& stop, Skippers::Mask lanes) HWY_ATTR {
      sweep_.EndEscaped(stop.index, orbits, doubles(lanes));
    });
    sweep_.EndInside(orbits, doubles(inside));
    sweep_.EndSpent(orbits, doubles(spent));
  }

  const Sampling sampling_;
  const ReferenceView reference_;
  const size_t stride_;
  const std::vector<double> column_re_;
  Sweep sweep_;
  bool filling_ = false;

  Skippers group_[kGroupVectors];
  size_t first_index_ = 0;
  uint32_t skips_taken_ = 0;
  bool skipping_ = false;
  // The next sample to start.
  int row_ = 0;
  size_t column_ = 0;
};

}  // namespace mandel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // MANDEL_KERNELS_CPU_DEEP_INL_H_
