// The second pass on the GPU: from counts to the bytes of pixels, so that less crosses the bus.

#include <cuda_runtime.h>

#include "kernels/cuda/grid.cuh"
#include "kernels/cuda/launch.h"
#include "kernels/math/scalar.h"

namespace mandel::cuda {
namespace {

using Height = scalar::Height<uint32_t, float>;

__device__ __forceinline__ const uint32_t* TableOf(const Batch::Entry& entry,
                                                   const uint32_t* tables) {
  return tables + (static_cast<size_t>(entry.index) << kColourTableBits);
}

// `index` is the sample's in its slot.
__device__ __forceinline__ scalar::Count<uint32_t> CountAt(const Batch::Entry& entry, size_t index,
                                                           const uint32_t* counts,
                                                           const std::byte* orbits) {
  const bool wide = entry.sampling.wide();
  return {counts[entry.slot * kSlotSamples + index],
          wide ? *reinterpret_cast<const uint32_t*>(orbits + HighOffset(entry, index)) : 0, wide};
}

// Writes the thread's pixel. `colour_at(i, j)` gives the colour of its sample in column i, row j.
template <class ColourAt>
__device__ __forceinline__ void WritePixel(const Batch::Entry& entry, const Place& place,
                                           const ColourAt& colour_at, uint8_t* pixels) {
  const int antialias = entry.sampling.antialias;
  uint32_t colour = 0;
  scalar::Light<uint32_t> light = {};
  for (int j = 0; j < antialias; ++j) {
    for (int i = 0; i < antialias; ++i) {
      colour = colour_at(i, j);
      if (antialias > 1) light.Add(colour);
    }
  }
  if (antialias > 1) colour = light.Average(antialias);
  const int bytes = entry.paint.bytes_per_pixel;
  uint8_t* pixel = pixels + entry.index * kSlotSamples * kMaxPixelBytes + place.index * bytes;
  for (int i = 0; i < bytes; ++i) pixel[i] = static_cast<uint8_t>(colour >> (8 * i));
}

__global__ void __launch_bounds__(kBlockThreads)
    FlatKernel(const __grid_constant__ Batch batch, const std::byte* __restrict__ orbits,
               const uint32_t* __restrict__ counts, const float* __restrict__ fractions,
               const uint32_t* __restrict__ tables, uint8_t* __restrict__ pixels) {
  const Batch::Entry& entry = batch.entries[blockIdx.y];
  const Sampling& sampling = entry.sampling;
  const Place place(entry, Per::kPixel);
  if (!place.in_patch) return;
  const auto colour_at = [&](int i, int j) {
    const int column = place.x * sampling.antialias + i;
    const int row = place.y * sampling.antialias + j;
    const size_t index = row * sampling.columns() + column;
    return scalar::Colour(sampling, entry.paint, TableOf(entry, tables),
                          CountAt(entry, index, counts, orbits),
                          fractions[place.slot_start + index]);
  };
  WritePixel(entry, place, colour_at, pixels);
}

// Each height is read five times, so a block first loads those of its pixels into shared memory,
// with a halo of one sample. At the edge of the patch, the halo is the apron.
__global__ void __launch_bounds__(kBlockThreads)
    ReliefKernel(const __grid_constant__ Batch batch, const std::byte* __restrict__ orbits,
                 const uint32_t* __restrict__ counts, const float* __restrict__ fractions,
                 const uint32_t* __restrict__ tables, uint8_t* __restrict__ pixels) {
  __shared__ Height tile[kBlockHeight * kMaxAntialias + 2][kBlockWidth * kMaxAntialias + 2];
  const Batch::Entry& entry = batch.entries[blockIdx.y];
  const Sampling& sampling = entry.sampling;
  const int antialias = sampling.antialias;
  const Place place(entry, Per::kPixel);
  const auto thread_x = static_cast<int>(threadIdx.x);
  const auto thread_y = static_cast<int>(threadIdx.y);
  const int left = (place.x - thread_x) * antialias;
  const int top = (place.y - thread_y) * antialias;
  const int columns = scalar::Min(kBlockWidth * antialias + 2, sampling.columns() - left);
  const int rows = scalar::Min(kBlockHeight * antialias + 2, sampling.rows() - top);
  for (int row = thread_y; row < rows; row += kBlockHeight) {
    for (int column = thread_x; column < columns; column += kBlockWidth) {
      const size_t index = (top + row) * sampling.columns() + left + column;
      tile[row][column] = Height::Of(sampling, CountAt(entry, index, counts, orbits),
                                     fractions[place.slot_start + index]);
    }
  }
  __syncthreads();
  if (!place.in_patch) return;
  const auto colour_at = [&](int i, int j) {
    const auto height_at = [&](int dx, int dy) {
      return tile[thread_y * antialias + j + 1 + dy][thread_x * antialias + i + 1 + dx];
    };
    return scalar::ReliefColour<uint32_t>(sampling, entry.paint, TableOf(entry, tables), height_at);
  };
  WritePixel(entry, place, colour_at, pixels);
}

}  // namespace

cudaError_t LaunchShade(const Batch& batch, const SlotArrays& arrays, cudaStream_t stream) {
  for (const bool relief : {false, true}) {
    Batch part = {};
    for (int i = 0; i < batch.size; ++i) {
      const Batch::Entry& entry = batch.entries[i];
      if ((entry.sampling.apron > 0) == relief) part.entries[part.size++] = entry;
    }
    if (part.size == 0) continue;
    const cudaLaunchConfig_t shape = LaunchShape(part, Per::kPixel, stream);
    const cudaError_t error =
        cudaLaunchKernelEx(&shape, relief ? ReliefKernel : FlatKernel, part, arrays.orbits,
                           arrays.counts, arrays.fractions, arrays.tables, arrays.pixels);
    if (error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

}  // namespace mandel::cuda
