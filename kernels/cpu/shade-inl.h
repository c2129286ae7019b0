// The second pass on the CPU: from counts to the bytes of pixels.

#if defined(MANDEL_KERNELS_CPU_SHADE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDEL_KERNELS_CPU_SHADE_INL_H_
#undef MANDEL_KERNELS_CPU_SHADE_INL_H_
#else
#define MANDEL_KERNELS_CPU_SHADE_INL_H_
#endif

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <vector>

#include "kernels/cpu/lanes-inl.h"
#include "kernels/cpu/samples.h"
#include "kernels/math/pixel.h"

HWY_BEFORE_NAMESPACE();
namespace mandel::HWY_NAMESPACE {

using DColour = hn::ScalableTag<uint32_t>;
using Colours = hn::Vec<DColour>;
using Fractions = hn::Vec<hn::ScalableTag<float>>;

// Reads row `y` of the pixels' own samples, in whole vectors.
class SampleRow {
 public:
  MANDEL_INLINE SampleRow(const Patch& patch, const Samples& samples, int y)
      : sampling_(patch.sampling),
        paint_(patch.paint),
        table_(patch.colours.get()),
        stride_(static_cast<ptrdiff_t>(samples.stride)),
        size_(static_cast<ptrdiff_t>(samples.size)),
        counts_(Start(samples.counts.get(), y)),
        highs_(Start(samples.highs.get(), y)),
        fractions_(Start(samples.fractions.get(), y)),
        distances_(Start(samples.distances.get(), y)),
        y_(y),
        distance_scale_(sampling_.distance ? scalar::DistanceScale(sampling_, y) : 1) {}

  ptrdiff_t width() const { return ptrdiff_t{sampling_.rect.width} * sampling_.antialias; }

  // For a paint with no light that is not fine.
  MANDEL_INLINE Colours ColourAt(ptrdiff_t x) const {
    return Colour(sampling_, paint_, table_, CountAt(x), Floats(fractions_, x));
  }

  MANDEL_INLINE Levels<Fractions> LevelsAt(ptrdiff_t x) const {
    if (sampling_.apron == 0) {
      return OwnLevels(sampling_, paint_, table_, CountAt(x), Floats(fractions_, x),
                       Complex<Fractions>{Floats(distances_, x), Floats(distances_, size_ + x)},
                       distance_scale_);
    }
    return ReliefLevels<Colours, Fractions>(
        sampling_, paint_, table_, [&](int dx, int dy) HWY_ATTR {
          const ptrdiff_t at = x + dy * stride_ + dx;
          return Height<Colours, Fractions>::Of(sampling_, CountAt(at), Floats(fractions_, at));
        });
  }

  // In the format `samples`.
  void WriteTo(uint8_t* out) const {
    const bool wide = highs_ != nullptr;
    for (int x = 0; x < width(); ++x, out += paint_.bytes_per_pixel) {
      scalar::Complex<float> distance = {0, 0};
      if (distances_ != nullptr) {
        distance =
            scalar::DistanceInPicture(sampling_, x, y_, {distances_[x], distances_[size_ + x]});
      }
      scalar::WriteSample(sampling_, paint_.channels, {counts_[x], wide ? highs_[x] : 0, wide},
                          fractions_ != nullptr ? fractions_[x] : 0, distance, out);
    }
  }

 private:
  template <class T>
  const T* Start(const T* array, int y) const {
    return array != nullptr ? array + (y + sampling_.apron) * stride_ + sampling_.apron : nullptr;
  }

  MANDEL_INLINE Count<Colours> CountAt(ptrdiff_t x) const {
    const DColour d;
    return {hn::Min(hn::LoadU(d, counts_ + x), hn::Set(d, sampling_.low_limit())),
            highs_ != nullptr ? hn::LoadU(d, highs_ + x) : hn::Zero(d), highs_ != nullptr};
  }

  MANDEL_INLINE static Fractions Floats(const float* row, ptrdiff_t x) {
    const hn::DFromV<Fractions> d;
    return row != nullptr ? hn::LoadU(d, row + x) : hn::Zero(d);
  }

  const Sampling sampling_;
  const Paint paint_;
  const ColourTable* const table_;
  const ptrdiff_t stride_;
  const ptrdiff_t size_;
  const uint32_t* const counts_;
  const uint32_t* const highs_;
  const float* const fractions_;
  const float* const distances_;
  const int y_;
  const float distance_scale_;
};

inline constexpr ptrdiff_t kColourLanes = hn::MaxLanes(DColour());

// Three rows of numbers, each of a patch's stride.
using Planes = std::array<uint32_t*, 3>;

inline void ColourRow(const Patch& patch, const Samples& samples, int y,
                      uint32_t* HWY_RESTRICT colours) {
  const SampleRow row(patch, samples, y);
  for (ptrdiff_t x = 0; x < row.width(); x += kColourLanes) {
    hn::StoreU(row.ColourAt(x), DColour(), colours + x);
  }
}

MANDEL_INLINE Light<Colours> LoadLight(const Planes& planes, ptrdiff_t x) {
  const DColour d;
  return {hn::LoadU(d, planes[0] + x), hn::LoadU(d, planes[1] + x), hn::LoadU(d, planes[2] + x)};
}

// As 32-bit colours in the first plane or, if `fine`, as 16-bit words in the first two.
MANDEL_INLINE void StoreLevels(const Levels<Fractions>& levels, bool fine, const Planes& planes,
                               ptrdiff_t x) {
  if (!fine) return hn::StoreU(ColourOf(levels), DColour(), planes[0] + x);
  hn::StoreU(WordOf(levels.red) + ShiftLeft<16>(WordOf(levels.green)), DColour(), planes[0] + x);
  hn::StoreU(WordOf(levels.blue), DColour(), planes[1] + x);
}

// Stores the levels of row `y` of the pixels, each the average of its samples.
inline void LightRow(const Patch& patch, const Samples& samples, int y, const Planes planes) {
  const int antialias = patch.sampling.antialias;
  const bool fine = patch.paint.fine();
  for (int j = 0; j < antialias; ++j) {
    const SampleRow row(patch, samples, y * antialias + j);
    for (ptrdiff_t x = 0; x < row.width(); x += kColourLanes) {
      const Levels<Fractions> levels = row.LevelsAt(x);
      if (antialias == 1) {
        StoreLevels(levels, fine, planes, x);
        continue;
      }
      Light<Colours> sum = j == 0 ? Light<Colours>() : LoadLight(planes, x);
      sum.Add(levels);
      hn::StoreU(sum.red, DColour(), planes[0] + x);
      hn::StoreU(sum.green, DColour(), planes[1] + x);
      hn::StoreU(sum.blue, DColour(), planes[2] + x);
    }
  }
  if (antialias == 1) return;
  const ptrdiff_t pixels = patch.sampling.rect.width;
  for (uint32_t* plane : planes) {
    for (ptrdiff_t x = 0; x < pixels; ++x) {
      plane[x] = std::reduce(plane + x * antialias, plane + (x + 1) * antialias);
    }
  }
  for (ptrdiff_t x = 0; x < pixels; x += kColourLanes) {
    StoreLevels(LoadLight(planes, x).Average(antialias), fine, planes, x);
  }
}

// Packs the low 1 or 3 bytes of each colour together, in place.
inline void PackRow(int bytes_per_pixel, size_t pixels, uint32_t* colours) {
  const hn::ScalableTag<uint8_t> d;
  auto* bytes = reinterpret_cast<uint8_t*>(colours);
  for (size_t x = 0; x < pixels; x += hn::Lanes(d)) {
    hn::Vec<decltype(d)> red, green, blue, unused;
    hn::LoadInterleaved4(d, bytes + 4 * x, red, green, blue, unused);
    if (bytes_per_pixel == 1) {
      hn::StoreU(red, d, bytes + x);
    } else {
      hn::StoreInterleaved3(red, green, blue, d, bytes + 3 * x);
    }
  }
}

inline void CopyCounts(const Sampling& sampling, const Samples& samples, PixelRows out) {
  const DColour d;
  const Colours limit = hn::Set(d, sampling.low_limit());
  const size_t width = sampling.rect.width;
  for (int y = 0; y < sampling.rect.height; ++y) {
    const uint32_t* counts = &samples.counts[y * samples.stride];
    uint8_t* row = out.row(y);
    size_t x = 0;
    for (; x + hn::Lanes(d) <= width; x += hn::Lanes(d)) {
      const hn::Repartition<uint8_t, DColour> bytes;
      hn::StoreU(hn::BitCast(bytes, hn::Min(hn::LoadU(d, counts + x), limit)), bytes, row + 4 * x);
    }
    for (; x < width; ++x) {
      const uint32_t count = std::min(counts[x], sampling.low_limit());
      std::memcpy(row + 4 * x, &count, sizeof(count));
    }
  }
}

inline void Shade(const Patch& patch, const Samples& samples, PixelRows out) {
  const Sampling& sampling = patch.sampling;
  const Paint& paint = patch.paint;
  const bool is_counts = paint.kind == Paint::Kind::kCounts;
  if (is_counts && !sampling.wide()) return CopyCounts(sampling, samples, out);
  const size_t width = sampling.rect.width;
  const bool plain = HasPlainColours(sampling, paint);
  std::vector<uint32_t> scratch(3 * samples.stride);
  const Planes planes = {&scratch[0], &scratch[samples.stride], &scratch[2 * samples.stride]};
  for (int y = 0; y < sampling.rect.height; ++y) {
    if (paint.kind == Paint::Kind::kSamples) {
      SampleRow(patch, samples, y).WriteTo(out.row(y));
      continue;
    }
    plain ? ColourRow(patch, samples, y, planes[0]) : LightRow(patch, samples, y, planes);
    if (paint.fine()) {
      for (size_t x = 0; x < width; ++x) {
        scalar::WriteFinePixel(planes[0][x], planes[1][x], out.row(y) + 6 * x);
      }
      continue;
    }
    if (!is_counts) PackRow(paint.bytes_per_pixel, width, planes[0]);
    std::memcpy(out.row(y), planes[0], width * paint.bytes_per_pixel);
  }
}

// How many of the pixels' own samples reached the limit without being shown to be inside the set.
inline int CountUndecided(const Sampling& sampling, const Samples& samples) {
  const DColour d;
  const Colours limit = hn::Set(d, sampling.low_limit());
  const size_t end = sampling.columns() - sampling.apron;
  Colours at_limit = hn::Zero(d);
  for (int y = sampling.apron; y < sampling.rows() - sampling.apron; ++y) {
    for (size_t x = sampling.apron; x < end; x += hn::Lanes(d)) {
      const Colours counts = hn::LoadU(d, &samples.counts[y * samples.stride + x]);
      at_limit = at_limit - hn::VecFromMask(d, hn::And(counts == limit, hn::FirstN(d, end - x)));
    }
  }
  return static_cast<int>(hn::ReduceSum(d, at_limit));
}

}  // namespace mandel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // MANDEL_KERNELS_CPU_SHADE_INL_H_
