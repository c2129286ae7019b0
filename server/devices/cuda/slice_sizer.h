#ifndef MANDEL_SERVER_DEVICES_CUDA_SLICE_SIZER_H_
#define MANDEL_SERVER_DEVICES_CUDA_SLICE_SIZER_H_

#include <algorithm>
#include <cstdint>

#include "kernels/cuda/launch.h"
#include "server/devices/rates.h"

namespace mandel::cuda {

// Picks how many stretches a launch runs, so that it would take at most about a millisecond if it
// had the GPU to itself.
//
// It goes by the rates measured at start-up. The time that a launch takes in service includes the
// kernels of other streams, so slices that followed it would shrink just when the GPU is busy.
struct SliceSizer {
  static constexpr double kTargetSeconds = 1e-3;
  // Bounds a launch on the slowest card to about a second, whatever was measured.
  static constexpr double kMaxStretches = 512;
  // Fewer warps than so many on each multiprocessor leave it partly idle, and so are no quicker.
  static constexpr int kLeastWarps = 4;

  // A warp costs the same however few of its threads are still running.
  uint32_t Stretches(NumberType type, int64_t warps) const {
    const int64_t threads = std::max<int64_t>(warps, kLeastWarps * multiprocessors) * kWarpThreads;
    const double steps = rates[type] * kTargetSeconds / static_cast<double>(threads);
    return static_cast<uint32_t>(std::clamp(steps / StepsPerStretch(type), 1.0, kMaxStretches));
  }

  Rates rates;
  int multiprocessors = 1;
};

}  // namespace mandel::cuda

#endif  // MANDEL_SERVER_DEVICES_CUDA_SLICE_SIZER_H_
