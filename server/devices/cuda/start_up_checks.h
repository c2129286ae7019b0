// What is asked of a GPU before it serves. Each needs an empty stream, and leaves it empty.

#ifndef MANDEL_SERVER_DEVICES_CUDA_START_UP_CHECKS_H_
#define MANDEL_SERVER_DEVICES_CUDA_START_UP_CHECKS_H_

#include "absl/status/statusor.h"
#include "server/devices/cuda/slot_stream.h"

namespace mandel::cuda {

// Runs small patches through every kernel, and fails unless they equal the CPU's.
// This also loads the kernels, which CUDA does lazily, and which can stall every stream.
absl::Status SelfCheck(SlotStream& stream);

// It takes a few milliseconds. No other stream of the GPU may be at work.
absl::StatusOr<Rates> MeasureGpu(SlotStream& stream, int multiprocessors);

}  // namespace mandel::cuda

#endif  // MANDEL_SERVER_DEVICES_CUDA_START_UP_CHECKS_H_
