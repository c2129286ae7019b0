// One GPU as a device: a pool of CUDA streams, each driven by a host thread of its own.
//
// A stream takes a few turns from the source, runs them as one round, and sleeps when there are
// none. With two or more streams, half have high priority. They take a turn only when it is one of
// short work, which then need not wait for the rounds that are under way.
//
// A CUDA error, or a launch that outlasts its timeout, is reported through on_failure. Only a new
// process recovers a GPU. Exit without destroying the pool, which would wait for a hung launch.

#ifndef MANDEL_SERVER_DEVICES_CUDA_STREAM_POOL_H_
#define MANDEL_SERVER_DEVICES_CUDA_STREAM_POOL_H_

#include <chrono>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "server/devices/device.h"

namespace mandel::cuda {

struct PoolOptions {
  int streams = 8;
  // Device memory for patches' slots, and the rest of it for reference orbits.
  int64_t memory_bytes = int64_t{2048} << 20;
  Duration launch_timeout = std::chrono::seconds(30);
  // How long the streams of high priority leave the GPU to the others, once one of those starves.
  Duration priority_pause = std::chrono::milliseconds(4);
};

// Asks CUDA for a hardware queue for each stream, up to its most, unless the environment says
// otherwise. Streams that share a queue wait for each other. Call it before any other thread
// starts, and before any use of CUDA.
void AskForQueues(int streams);

// Allocates all that the pool will ever need, checks every stream against the CPU, and measures the
// GPU's rates.
absl::StatusOr<std::unique_ptr<Device>> OpenStreamPool(int ordinal, const PoolOptions& options);

}  // namespace mandel::cuda

#endif  // MANDEL_SERVER_DEVICES_CUDA_STREAM_POOL_H_
