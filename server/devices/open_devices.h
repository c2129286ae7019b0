// Turns the value of --devices into devices.

#ifndef MANDEL_SERVER_DEVICES_OPEN_DEVICES_H_
#define MANDEL_SERVER_DEVICES_OPEN_DEVICES_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/devices/cuda/stream_pool.h"
#include "server/devices/device.h"

namespace mandel {

struct OpenedDevices {
  std::vector<std::unique_ptr<Device>> devices;
  // Why "auto" passed over a GPU, or all of them.
  std::vector<std::string> notes;
};

// `names` is "auto" (every usable GPU, and the CPU) or a list of "cpu", "cuda" and "cuda:N". A
// malformed list is INVALID_ARGUMENT. A named GPU that is unusable gives the cause and the cure.
absl::StatusOr<OpenedDevices> OpenDevices(std::string_view names, const cuda::PoolOptions& options,
                                          int cpu_threads = 1);

}  // namespace mandel

#endif  // MANDEL_SERVER_DEVICES_OPEN_DEVICES_H_
