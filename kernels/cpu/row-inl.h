// Where a patch's samples lie, a row at a time.

#if defined(MANDEL_KERNELS_CPU_ROW_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDEL_KERNELS_CPU_ROW_INL_H_
#undef MANDEL_KERNELS_CPU_ROW_INL_H_
#else
#define MANDEL_KERNELS_CPU_ROW_INL_H_
#endif

#include <algorithm>
#include <vector>

#include "kernels/cpu/lanes-inl.h"
#include "kernels/cpu/samples.h"

HWY_BEFORE_NAMESPACE();
namespace mandel::HWY_NAMESPACE {

// Each place is SamplePlace, rounded to a Real. The padding repeats the last.
template <class Real>
class RowPlaces {
 public:
  // `sampling` must outlive it.
  RowPlaces(const Sampling& sampling, const Samples& samples)
      : sampling_(sampling),
        size_(samples.stride),
        columns_(sampling.rings ? 2 * size_ : size_),
        parts_(2 * size_) {
    for (int i = 0; i < static_cast<int>(size_); ++i) {
      columns_[i] = scalar::ColumnCoordinate(sampling, std::min(i, sampling.columns() - 1));
      if (!sampling.rings) continue;
      const auto [x, y] = scalar::Direction(columns_[i]);
      columns_[i] = x;
      columns_[size_ + i] = y;
    }
  }

  // In order, from row 0.
  HWY_NOINLINE void MoveTo(int row) {
    const hn::ScalableTag<double> d;
    const Placement placement = sampling_.placement;
    const bool rings = sampling_.rings;
    const double down = scalar::RowCoordinate(sampling_, row);
    const auto v = hn::Set(d, rings ? scalar::Exp(down) : down);
    const size_t size = size_;
    const double* columns = columns_.data();
    Real* re = parts_.data();
    Real* im = re + size;
    // In an upright frame, all columns have the same.
    if (row > 0 && !rings && placement.b == 0 && placement.c == 0) {
      const auto same = Placed(placement, v, v).im;
      for (size_t at = 0; at < size; at += hn::Lanes(d)) Store(same, im + at);
      return;
    }
    for (size_t at = 0; at < size; at += hn::Lanes(d)) {
      const auto u = hn::LoadU(d, columns + at);
      const auto place = rings ? Placed(placement, v * u, v * hn::LoadU(d, columns + size + at))
                               : Placed(placement, u, v);
      Store(place.re, re + at);
      Store(place.im, im + at);
    }
  }

  // A vector of them, from that column on.
  MANDEL_INLINE auto At(size_t column) const {
    const hn::ScalableTag<Real> d;
    return Complex<hn::Vec<decltype(d)>>{hn::LoadU(d, &parts_[column]),
                                         hn::LoadU(d, &parts_[size_ + column])};
  }

 private:
  template <class V>
  MANDEL_INLINE static void Store(V part, Real* to) {
    if constexpr (hwy::IsSame<Real, float>()) {
      hn::StoreU(Narrow(part), Like<float, V>(), to);
    } else {
      hn::StoreU(part, hn::DFromV<V>(), to);
    }
  }

  const Sampling& sampling_;
  const size_t size_;
  std::vector<double> columns_;  // Their coordinates, or in a ring their cosines and sines.
  std::vector<Real> parts_;      // The real ones, and then the imaginary.
};

}  // namespace mandel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // MANDEL_KERNELS_CPU_ROW_INL_H_
