// An engine on devices that are opened as the server opens them.

#ifndef MANDEL_TESTS_DEVICES_SERVICE_H_
#define MANDEL_TESTS_DEVICES_SERVICE_H_

#include <future>
#include <mutex>
#include <string>

#include "server/devices/open_devices.h"
#include "tests/engine/rig.h"

namespace mandel {

// With whole batches.
inline cuda::PoolOptions Streams(int count) {
  return {.streams = count, .memory_bytes = int64_t{count} << 27};
}

// An engine that remembers the first failure of a device.
class Service {
 public:
  explicit Service(OpenedDevices opened)
      : engine_({.cache_bytes = 0,
                 .on_device_failure =
                     [this](const absl::Status& status) {
                       std::call_once(once_, [&] { failure_.set_value(status); });
                     }},
                std::move(opened.devices)) {}
  Service(const std::string& devices, const cuda::PoolOptions& options)
      : Service(OpenDevices(devices, options).value()) {}

  Engine& engine() { return engine_; }
  absl::Status WaitForFailure() { return failure_.get_future().get(); }

 private:
  std::once_flag once_;
  std::promise<absl::Status> failure_;
  Engine engine_;
};

}  // namespace mandel

#endif  // MANDEL_TESTS_DEVICES_SERVICE_H_
