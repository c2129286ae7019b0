// The CPU as a device. It has no threads of its own: each slice is a task on the worker pool, whose
// lanes put tiles first.
//
// Within a lane, a patch keeps its worker until it is done or has proved slow. Slow patches are
// parked, and share half of the lane's time, so a cheap request is never stuck behind a costly one.
// When too many are parked, no new patch starts until one finishes.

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
