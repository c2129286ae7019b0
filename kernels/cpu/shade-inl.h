// The second pass on the CPU: from counts to the bytes of pixels.

#if defined(MANDEL_KERNELS_CPU_SHADE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDEL_KERNELS_CPU_SHADE_INL_H_
#undef MANDEL_KERNELS_CPU_SHADE_INL_H_
#else
#define MANDEL_KERNELS_CPU_SHADE_INL_H_
#endif

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "kernels/cpu/lanes-inl.h"
#include "kernels/cpu/samples.h"

HWY_BEFORE_NAMESPACE();
namespace mandel::HWY_NAMESPACE {

using DColour = hn::ScalableTag<uint32_t>;
using Colours = hn::Vec<DColour>;
using Fractions = hn::Vec<hn::ScalableTag<float>>;

// Colours row `y` of the pixels' own samples, in whole vectors.
inline void ColourRow(const Patch& patch, const Samples& samples, int y,
                      uint32_t* HWY_RESTRICT colours) {
  const DColour d;
  const Sampling sampling = patch.sampling;
  const Paint paint = patch.paint;
  const uint32_t* table = patch.colours ? patch.colours->data() : nullptr;
  const auto stride = static_cast<ptrdiff_t>(samples.stride);
  const ptrdiff_t first = (y + sampling.apron) * stride + sampling.apron;
  const uint32_t* counts = samples.counts.get() + first;
  const uint32_t* highs = sampling.wide() ? samples.highs.get() + first : nullptr;
  const auto count_at = [&](ptrdiff_t at) HWY_ATTR {
    return Count<Colours>{hn::Min(hn::LoadU(d, counts + at), hn::Set(d, sampling.low_limit())),
                          highs != nullptr ? hn::LoadU(d, highs + at) : hn::Zero(d),
                          highs != nullptr};
  };
  const float* fractions = sampling.smooth ? samples.fractions.get() + first : nullptr;
  const size_t width = static_cast<size_t>(sampling.rect.width) * sampling.antialias;
  if (sampling.apron > 0) {
    for (size_t x = 0; x < width; x += hn::Lanes(d)) {
      const auto height_at = [&](int dx, int dy) HWY_ATTR {
        const ptrdiff_t at = static_cast<ptrdiff_t>(x) + dy * stride + dx;
        return Height<Colours, Fractions>::Of(sampling, count_at(at),
                                              hn::LoadU(hn::DFromV<Fractions>(), fractions + at));
      };
      hn::StoreU(ReliefColour<Colours>(sampling, paint, table, height_at), d, colours + x);
    }
    return;
  }
  for (size_t x = 0; x < width; x += hn::Lanes(d)) {
    const Fractions fraction = fractions != nullptr
                                   ? hn::LoadU(hn::DFromV<Fractions>(), fractions + x)
                                   : hn::Zero(hn::DFromV<Fractions>());
    hn::StoreU(Colour(sampling, paint, table, count_at(static_cast<ptrdiff_t>(x)), fraction), d,
               colours + x);
  }
}

// Colours row `y` of the pixels with the average of their samples. `light` is scratch space, three
// times the size of `colours`.
inline void AverageRow(const Patch& patch, const Samples& samples, int y,
                       std::vector<uint32_t>& colours, std::vector<uint32_t>& light) {
  const DColour d;
  const size_t antialias = patch.sampling.antialias;
  const size_t pixels = patch.sampling.rect.width;
  uint32_t* const channels[] = {&light[0], &light[colours.size()], &light[2 * colours.size()]};
  const auto load = [&](size_t x) HWY_ATTR {
    return Light<Colours>{hn::LoadU(d, channels[0] + x), hn::LoadU(d, channels[1] + x),
                          hn::LoadU(d, channels[2] + x)};
  };
  std::ranges::fill(light, 0);
  for (size_t row = y * antialias; row < (y + 1) * antialias; ++row) {
    ColourRow(patch, samples, static_cast<int>(row), colours.data());
    for (size_t x = 0; x < pixels * antialias; x += hn::Lanes(d)) {
      Light<Colours> sum = load(x);
      sum.Add(hn::LoadU(d, &colours[x]));
      hn::StoreU(sum.red, d, channels[0] + x);
      hn::StoreU(sum.green, d, channels[1] + x);
      hn::StoreU(sum.blue, d, channels[2] + x);
    }
  }
  for (uint32_t* channel : channels) {
    for (size_t x = 0; x < pixels; ++x) {
      channel[x] = std::reduce(channel + x * antialias, channel + (x + 1) * antialias);
    }
  }
  for (size_t x = 0; x < pixels; x += hn::Lanes(d)) {
    hn::StoreU(load(x).Average(patch.sampling.antialias), d, &colours[x]);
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
  const bool is_counts = patch.paint.kind == Paint::Kind::kCounts;
  if (is_counts && !sampling.wide()) return CopyCounts(sampling, samples, out);
  const size_t width = sampling.rect.width;
  std::vector<uint32_t> colours(samples.stride);
  std::vector<uint32_t> light(sampling.antialias > 1 ? 3 * colours.size() : 0);
  for (int y = 0; y < sampling.rect.height; ++y) {
    if (sampling.antialias > 1) {
      AverageRow(patch, samples, y, colours, light);
    } else {
      ColourRow(patch, samples, y, colours.data());
    }
    if (!is_counts) PackRow(patch.paint.bytes_per_pixel, width, colours.data());
    std::memcpy(out.row(y), colours.data(), width * patch.paint.bytes_per_pixel);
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
