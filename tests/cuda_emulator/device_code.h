// Lets a .cu file compile as C++ against the emulator. Include this first, then the file:
//
//   #include "tests/cuda_emulator/device_code.h"
//   // (A separate block, so that clang-format keeps the order.)
//   #include "kernels/cuda/direct.cu"
//
// Outside nvcc, NVIDIA's headers already reduce __global__, __device__ and __grid_constant__ to
// nothing. This adds the rest of what Mandel's kernels use. Launches must go through
// cudaLaunchKernelEx, since <<< >>> is not C++.
//
// Thread safety: as in CUDA.

#ifndef MANDEL_TESTS_CUDA_EMULATOR_DEVICE_CODE_H_
#define MANDEL_TESTS_CUDA_EMULATOR_DEVICE_CODE_H_

#include <cuda_runtime.h>

#include <atomic>
#include <source_location>

#include "tests/cuda_emulator/grid.h"
#include "tests/cuda_emulator/launch.h"

#pragma GCC diagnostic ignored "-Wunknown-pragmas"  // nvcc's `#pragma unroll`

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

#define cudaLaunchKernelEx mandel::emulator::LaunchKernel
#define __launch_bounds__(...)

// A stream's thread runs one block at a time, so a variable per thread is a variable per block.
// AddressSanitizer fences only plain statics; under it, one kernel runs at a time.
#undef __shared__
#ifdef __SANITIZE_ADDRESS__
#define __shared__ static
#else
#define __shared__ static thread_local
#endif

inline void __syncthreads(std::source_location where = std::source_location::current()) {
  mandel::emulator::WaitAtBarrier(where);
}

// Threads run one at a time, as those of a warp may on a GPU.
inline unsigned __activemask() {
  return 1U << ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}

inline unsigned atomicAdd(unsigned* address, unsigned value) {
  return std::atomic_ref(*address).fetch_add(value, std::memory_order_relaxed);
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif  // MANDEL_TESTS_CUDA_EMULATOR_DEVICE_CODE_H_
