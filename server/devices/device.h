// Something that computes patches: the CPU, or one GPU.

#ifndef MANDEL_SERVER_DEVICES_DEVICE_H_
#define MANDEL_SERVER_DEVICES_DEVICE_H_

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "server/devices/rates.h"
#include "server/devices/work_source.h"
#include "server/devices/worker_pool.h"

namespace mandel {

struct DeviceInfo {
  std::string name;  // "cpu" or "cuda:N".
  std::string description;
  int streams = 0;
  int threads = 0;
  int busy = 0;               // How many of either are at work now.
  int64_t patch_samples = 0;  // The most in one of its patches.
  Rates rates;                // Those of a CPU that works alone are not measured.
};

// What a device works with. All of it outlives the call of Stop.
struct DeviceContext {
  WorkSource* source = nullptr;
  WorkerPool* workers = nullptr;
  // Says that the device is lost for good. Any thread may call it, and more than once.
  std::function<void(const absl::Status&)> on_failure;
};

class Device {
 public:
  virtual ~Device() = default;

  // Call once, before anything else.
  virtual void Start(DeviceContext context) = 0;

  // Says that the source has new work. Thread-safe.
  virtual void Wake() = 0;

  // Ends the turns under way, and takes no more.
  virtual void Stop() {}

  virtual DeviceInfo info() const = 0;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_DEVICES_DEVICE_H_
