// Owning types for what the CUDA runtime hands out, and statuses for what it returns. Each handle
// belongs to the calling thread's current GPU. Destructors ignore errors.

#ifndef MANDEL_SERVER_DEVICES_CUDA_HANDLES_H_
#define MANDEL_SERVER_DEVICES_CUDA_HANDLES_H_

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <source_location>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "program/status_macros.h"

namespace mandel::cuda {

// An error has CUDA's name for it and the place of the call. It is RESOURCE_EXHAUSTED for a lack of
// memory, and otherwise UNAVAILABLE.
inline absl::Status Check(cudaError_t error,
                          std::source_location where = std::source_location::current()) {
  if (error == cudaSuccess) return absl::OkStatus();
  if (error == cudaErrorNoKernelImageForDevice) {
    return absl::UnavailableError(
        "this program was built for other cards. Run `./run bazel shutdown` and build it again "
        "here, "
        "or use one from `./run bundle`");
  }
  return {error == cudaErrorMemoryAllocation ? absl::StatusCode::kResourceExhausted
                                             : absl::StatusCode::kUnavailable,
          absl::StrCat(cudaGetErrorName(error), " (", cudaGetErrorString(error), ") at ",
                       where.file_name(), ":", where.line())};
}

template <auto kRelease>
struct Releaser {
  void operator()(auto* handle) const { kRelease(handle); }
};

using Stream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;
template <class T>
using DeviceArray = std::unique_ptr<T, Releaser<cudaFree>>;
template <class T>
using PinnedArray = std::unique_ptr<T, Releaser<cudaFreeHost>>;

// A stream that never waits for the default stream.
inline absl::Status Create(Stream& stream, bool high_priority) {
  int least = 0;
  int greatest = 0;
  RETURN_IF_ERROR(Check(cudaDeviceGetStreamPriorityRange(&least, &greatest)));
  cudaStream_t handle = nullptr;
  RETURN_IF_ERROR(Check(cudaStreamCreateWithPriority(&handle, cudaStreamNonBlocking,
                                                     high_priority ? greatest : least)));
  stream.reset(handle);
  return absl::OkStatus();
}

// Flags for an event. Without the first, a wait would spin on a core that the encoder needs.
inline constexpr unsigned kForWaiting = cudaEventBlockingSync | cudaEventDisableTiming;

inline absl::Status Create(Event& event, unsigned flags) {
  cudaEvent_t handle = nullptr;
  RETURN_IF_ERROR(Check(cudaEventCreateWithFlags(&handle, flags)));
  event.reset(handle);
  return absl::OkStatus();
}

template <class T>
absl::Status Allocate(DeviceArray<T>& array, size_t count) {
  void* memory = nullptr;
  RETURN_IF_ERROR(Check(cudaMalloc(&memory, count * sizeof(T))));
  array.reset(static_cast<T*>(memory));
  return absl::OkStatus();
}

template <class T>
absl::Status Allocate(PinnedArray<T>& array, size_t count) {
  void* memory = nullptr;
  RETURN_IF_ERROR(Check(cudaHostAlloc(&memory, count * sizeof(T), cudaHostAllocDefault)));
  array.reset(static_cast<T*>(memory));
  return absl::OkStatus();
}

}  // namespace mandel::cuda

#endif  // MANDEL_SERVER_DEVICES_CUDA_HANDLES_H_
