// The second pass on the GPU: from counts to the bytes of pixels, so that less crosses the bus.

#include <cuda_runtime.h>

#include "kernels/cuda/grid.cuh"
#include "kernels/cuda/launch.h"
#include "kernels/math/pixel.h"
#include "kernels/math/scalar.h"

namespace mandel::cuda {
namespace {

using Height = scalar::Height<uint32_t, float>;

// The finished samples of one patch, by their index in its slot.
struct SlotSamples {
  __device__ scalar::Count<uint32_t> CountAt(size_t index) const {
    const bool wide = entry.sampling.wide();
    return {counts[entry.slot * kSlotSamples + index], wide ? RemainsAt(index).high : 0, wide};
  }
  __device__ float FractionAt(size_t index) const {
    return fractions[entry.slot * kSlotSamples + index];
  }
  __device__ scalar::Complex<float> DistanceAt(size_t index) const {
    return entry.sampling.distance ? RemainsAt(index).distance : scalar::Complex<float>{0, 0};
  }
  __device__ const Remains& RemainsAt(size_t index) const {
    return *reinterpret_cast<const Remains*>(orbits + StateOffset(entry, index));
  }

  const Batch::Entry& entry;
  const std::byte* orbits;
  const uint32_t* counts;
  const float* fractions;
};

__device__ __forceinline__ uint8_t* PixelAt(const Batch::Entry& entry, const Place& place,
                                            uint8_t* pixels) {
  return pixels + entry.index * kSlotSamples * kMaxPixelBytes +
         place.index * entry.paint.bytes_per_pixel;
}

__device__ __forceinline__ void WriteColour(const Paint& paint, uint32_t colour, uint8_t* pixel) {
  for (int i = 0; i < paint.bytes_per_pixel; ++i)
    pixel[i] = static_cast<uint8_t>(colour >> (8 * i));
}

// `levels_at(i, j)` gives the levels of the pixel's sample in column i, row j.
template <class LevelsAt>
__device__ __forceinline__ void WriteAverage(const Batch::Entry& entry, const LevelsAt& levels_at,
                                             uint8_t* pixel) {
  const int antialias = entry.sampling.antialias;
  scalar::Levels<float> levels = {};
  scalar::Light<uint32_t> light = {};
  for (int j = 0; j < antialias; ++j) {
    for (int i = 0; i < antialias; ++i) {
      levels = levels_at(i, j);
      if (antialias > 1) light.Add(levels);
    }
  }
  if (antialias > 1) levels = light.Average(antialias);
  if (!entry.paint.fine()) return WriteColour(entry.paint, scalar::ColourOf(levels), pixel);
  scalar::WriteFinePixel(scalar::WordOf(levels.red) + (scalar::WordOf(levels.green) << 16),
                         scalar::WordOf(levels.blue), pixel);
}

// With no number of blocks, the compiler aims for more at a time, and spills a register.
__global__ void __launch_bounds__(kBlockThreads, 4)
    FlatKernel(const __grid_constant__ Batch batch, const std::byte* __restrict__ orbits,
               const uint32_t* __restrict__ counts, const float* __restrict__ fractions,
               const ColourTable* __restrict__ tables, uint8_t* __restrict__ pixels) {
  const Batch::Entry& entry = batch.entries[blockIdx.y];
  const Sampling& sampling = entry.sampling;
  const Paint& paint = entry.paint;
  const Place place(entry, Per::kPixel);
  if (!place.in_patch) return;
  const SlotSamples samples = {entry, orbits, counts, fractions};
  const ColourTable* table = tables + entry.index;
  uint8_t* pixel = PixelAt(entry, place, pixels);
  if (HasPlainColours(sampling, paint)) {
    const scalar::Count<uint32_t> count = samples.CountAt(place.index);
    const float fraction = samples.FractionAt(place.index);
    if (paint.kind != Paint::Kind::kSamples) {
      return WriteColour(paint, scalar::Colour(sampling, paint, table, count, fraction), pixel);
    }
    const scalar::Complex<float> distance =
        scalar::DistanceInPicture(sampling, place.x, place.y, samples.DistanceAt(place.index));
    return scalar::WriteSample(sampling, paint.channels, count, fraction, distance, pixel);
  }
  const auto levels_at = [&](int i, int j) {
    const int column = place.x * sampling.antialias + i;
    const int row = place.y * sampling.antialias + j;
    const size_t index = row * sampling.columns() + column;
    return scalar::OwnLevels(sampling, paint, table, samples.CountAt(index),
                             samples.FractionAt(index), samples.DistanceAt(index),
                             sampling.distance ? scalar::DistanceScale(sampling, row) : 1);
  };
  WriteAverage(entry, levels_at, pixel);
}

// Each height is read five times, so a block first loads those of its pixels into shared memory,
// with a halo of one sample. At the edge of the patch, the halo is the apron.
__global__ void __launch_bounds__(kBlockThreads)
    ReliefKernel(const __grid_constant__ Batch batch, const std::byte* __restrict__ orbits,
                 const uint32_t* __restrict__ counts, const float* __restrict__ fractions,
                 const ColourTable* __restrict__ tables, uint8_t* __restrict__ pixels) {
  __shared__ Height tile[kBlockHeight * kMaxAntialias + 2][kBlockWidth * kMaxAntialias + 2];
  const Batch::Entry& entry = batch.entries[blockIdx.y];
  const Sampling& sampling = entry.sampling;
  const int antialias = sampling.antialias;
  const Place place(entry, Per::kPixel);
  const SlotSamples samples = {entry, orbits, counts, fractions};
  const auto thread_x = static_cast<int>(threadIdx.x);
  const auto thread_y = static_cast<int>(threadIdx.y);
  const int left = (place.x - thread_x) * antialias;
  const int top = (place.y - thread_y) * antialias;
  const int columns = scalar::Min(kBlockWidth * antialias + 2, sampling.columns() - left);
  const int rows = scalar::Min(kBlockHeight * antialias + 2, sampling.rows() - top);
  for (int row = thread_y; row < rows; row += kBlockHeight) {
    for (int column = thread_x; column < columns; column += kBlockWidth) {
      const size_t index = (top + row) * sampling.columns() + left + column;
      tile[row][column] = Height::Of(sampling, samples.CountAt(index), samples.FractionAt(index));
    }
  }
  __syncthreads();
  if (!place.in_patch) return;
  const auto levels_at = [&](int i, int j) {
    const auto height_at = [&](int dx, int dy) {
      return tile[thread_y * antialias + j + 1 + dy][thread_x * antialias + i + 1 + dx];
    };
    return scalar::ReliefLevels<uint32_t, float>(sampling, entry.paint, tables + entry.index,
                                                 height_at);
  };
  WriteAverage(entry, levels_at, PixelAt(entry, place, pixels));
}

}  // namespace

cudaError_t LaunchShade(const Batch& batch, const SlotArrays& arrays, cudaStream_t stream) {
  const auto has_relief = [](const Batch::Entry& entry) { return entry.sampling.apron > 0; };
  return LaunchInTwoParts(batch, has_relief, [&](const Batch& part, bool relief) {
    const cudaLaunchConfig_t shape = LaunchShape(part, Per::kPixel, stream);
    return cudaLaunchKernelEx(&shape, relief ? ReliefKernel : FlatKernel, part, arrays.orbits,
                              arrays.counts, arrays.fractions, arrays.tables, arrays.pixels);
  });
}

}  // namespace mandel::cuda
