// The CPU as a device. It has no threads of its own, but lets the workers take patches too.

#ifndef MANDEL_SERVER_DEVICES_CPU_DEVICE_H_
#define MANDEL_SERVER_DEVICES_CPU_DEVICE_H_

#include <memory>

#include "server/devices/device.h"

namespace mandel {

std::unique_ptr<Device> MakeCpuDevice(const Rates& rates = {});

// With so many threads at work, since two may share a core. It takes some tens of milliseconds.
Rates MeasureCpu(int threads);

}  // namespace mandel

#endif  // MANDEL_SERVER_DEVICES_CPU_DEVICE_H_
