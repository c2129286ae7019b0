// Iterates a deep patch. Samples take their laps and skip ahead in small groups, and then join the
// sweep for their strides.

#if defined(MANDEL_KERNELS_CPU_DEEP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDEL_KERNELS_CPU_DEEP_INL_H_
#undef MANDEL_KERNELS_CPU_DEEP_INL_H_
#else
#define MANDEL_KERNELS_CPU_DEEP_INL_H_
#endif

#include <algorithm>
#include <optional>

#include "kernels/cpu/row-inl.h"
#include "kernels/cpu/samples.h"
#include "kernels/cpu/skip-inl.h"
#include "kernels/cpu/sweep-inl.h"
#include "kernels/math/deep_sample.h"

HWY_BEFORE_NAMESPACE();
namespace mandel::HWY_NAMESPACE {

// W is the kind of number that its samples skip in. If kTracked, they carry dz/dc.
template <class F, class W, bool kTracked>
class DeepIteration final : public Iteration {
  using Skippers = HWY_NAMESPACE::Skippers<F, W, kTracked>;
  using Lappers = HWY_NAMESPACE::Lappers<kTracked>;

 public:
  DeepIteration(const Sampling& sampling, const Reference& reference, Samples& samples)
      : sampling_(sampling),
        reference_(reference.ViewFor(sampling)),
        lap_(sampling.is_mandelbrot() ? std::optional(Lap::For(reference_, sampling))
                                      : std::nullopt),
        laps_in_limit_(lap_ ? lap_->LapsIn(sampling.limit) : 0),
        stride_(samples.stride),
        places_(sampling_, samples),
        sweep_(sampling_, reference_, samples) {}

  bool Advance() override {
    for (int turn = 0; turn < kTurnsPerAdvance; ++turn) {
      if (laps_ > 0) {
        if constexpr (kIsQuadratic<F>) TakeLaps(*lap_);
      } else if (skipping_) {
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
  static constexpr size_t kFewestSwept = 768;
  static constexpr size_t kMostSwept = 2048;
  static constexpr int kTurnsPerAdvance = 64;

  // Begins to skip the next samples of the row.
  void StartGroup() {
    if (column_ == 0) places_.MoveTo(row_);
    const size_t width = sampling_.columns();
    first_index_ = row_ * stride_ + column_;
    for (Skippers& skippers : group_) {
      const auto [re, im] = places_.At(column_);
      const ExtendedLanes offset =
          Normal(ExtendedLanes{re, im, Splat<Exponents>(sampling_.exponent)});
      skippers.Start(sampling_, offset, hn::FirstN(DExponent(), width - std::min(width, column_)));
      if (sampling_.julia) skippers.EnterJuliaSet(reference_, sampling_, offset);
      column_ += kDoubleLanes;
    }
    if (column_ >= width) {
      column_ = 0;
      ++row_;
    }
    skipping_ = true;
    skips_taken_ = 0;
    if (!kIsQuadratic<F> || !lap_ || lap_->most_norm == 0) return;
    for (size_t i = 0; i < kGroupVectors; ++i) {
      lappers_[i].Start(*lap_, group_[i].delta_c(), Skippers::AsLanes(group_[i].busy_lanes()));
    }
    laps_ = 1;
  }

  // One stretch of them.
  HWY_NOINLINE void TakeLaps(const Lap& lap) {
    Lappers lappers[kGroupVectors];
    std::ranges::copy(lappers_, lappers);
    const auto any_busy = [&]() HWY_ATTR {
      Lanes busy = lappers[0].busy;
      MANDEL_EACH_VECTOR(i, kGroupVectors) busy = hn::Or(busy, lappers[i].busy);
      return Any(busy);
    };
    const uint64_t count = std::min<uint64_t>(kLapsPerStretch, laps_in_limit_ - laps_);
    const Doubles most_norm = Splat<Doubles>(lap.most_norm);
    for (uint64_t taken = 0; taken < count && any_busy(); ++taken) {
      MANDEL_EACH_VECTOR(i, kGroupVectors) lappers[i].TakeLap(most_norm);
    }
    laps_ += count;
    const bool whole = count == kLapsPerStretch;
    if (whole) {
      for (Lappers& vector : lappers) vector.EndStretch();
    }
    std::ranges::copy(lappers, lappers_);
    if (whole && any_busy()) {
      if (const int32_t budget = scalar::CycleBudgetAfter(laps_)) {
        for (Lappers& vector : lappers_) vector.SeekCycles(budget);
      }
      return;
    }
    laps_ = 0;
    const scalar::Extended inverse_a = Inverse(lap.a);
    for (size_t i = 0; i < kGroupVectors; ++i)
      group_[i].GoOnFrom(lappers[i], lap, inverse_a, scalar::Unit(sampling_));
  }

  HWY_NOINLINE void Skip() {
    Skippers* busy[kGroupVectors];
    size_t count = 0;
    for (Skippers& skippers : group_) {
      busy[count] = &skippers;
      count += skippers.busy();
    }
    const int32_t bits =
        sampling_.tolerance_bits() + scalar::ExtraSkipBits(static_cast<double>(skips_taken_));
    skips_taken_ = std::min(skips_taken_ + 1, scalar::kMostSkipsCounted);
    for (size_t i = 0; i < count; ++i) busy[i]->Choose(reference_, bits);
    for (size_t i = 0; i < count; ++i) busy[i]->Jump();
    for (size_t i = 0; i < count; ++i)
      busy[i]->Arrive(reference_, static_cast<double>(sampling_.limit));
    skipping_ = count > 0;
    if (skipping_) return;
    for (size_t i = 0; i < kGroupVectors; ++i) HandOver(group_[i], first_index_ + i * kDoubleLanes);
  }

  void HandOver(const Skippers& skippers, size_t first_index) {
    const Orbits<F> orbits = skippers.ToOrbits(reference_, hn::Iota(DDouble(), first_index));
    const auto& [striding, escaped, inside, spent] = skippers.fates();
    skippers.ForEachStop(reference_, striding,
                         [&](const Stop& stop, Skippers::Mask lanes) HWY_ATTR {
                           sweep_.Add(stop.index, orbits, Skippers::AsLanes(lanes));
                         });
    skippers.ForEachStop(reference_, escaped, [&](const Stop& stop, Skippers::Mask lanes) HWY_ATTR {
      sweep_.EndEscaped(stop.index, orbits, Skippers::AsLanes(lanes));
    });
    sweep_.EndInside(orbits, Skippers::AsLanes(inside));
    sweep_.EndSpent(orbits, Skippers::AsLanes(spent));
  }

  const Sampling sampling_;
  const ReferenceView reference_;
  const std::optional<Lap> lap_;
  const uint64_t laps_in_limit_;
  const size_t stride_;
  RowPlaces<double> places_;
  Sweep<F, kTracked> sweep_;
  bool filling_ = false;

  Skippers group_[kGroupVectors];
  size_t first_index_ = 0;
  Lappers lappers_[kGroupVectors];
  uint64_t laps_ = 0;  // That the group has taken, while it is taking them.
  uint32_t skips_taken_ = 0;
  bool skipping_ = false;
  // The next sample to start.
  int row_ = 0;
  size_t column_ = 0;
};

}  // namespace mandel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // MANDEL_KERNELS_CPU_DEEP_INL_H_
