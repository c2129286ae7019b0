#include "tests/cuda_emulator/driver.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <utility>

#include "tests/cuda_emulator/violation.h"

namespace mandel::emulator {
namespace {

// CUDA's calls take no context, so the driver that they reach has to be global.
struct Installation {
  std::mutex mutex;
  std::shared_ptr<Driver> driver;
  uint64_t generation = 0;
};

Installation& TheInstallation() {
  static auto* const installation = new Installation;
  return *installation;
}

template <typename Object>
Object* FindByAddress(const std::vector<std::unique_ptr<Object>>& objects, const void* address) {
  for (const auto& object : objects) {
    if (object.get() == address) return object.get();
  }
  return nullptr;
}

}  // namespace

std::shared_ptr<Driver> Driver::Install(const Options& options) {
  Installation& installation = TheInstallation();
  const std::lock_guard lock(installation.mutex);
  if (installation.driver) Violation("only one Machine may exist at a time");
  installation.driver = std::make_shared<Driver>(options, ++installation.generation);
  return installation.driver;
}

std::shared_ptr<Driver> Driver::Installed() {
  const std::lock_guard lock(TheInstallation().mutex);
  return TheInstallation().driver;
}

void Driver::Uninstall() {
  const std::scoped_lock lock(TheInstallation().mutex, mutex);
  TheInstallation().driver.reset();
  for (int device = 0; device < options.devices; ++device) Fail(device, cudaErrorCudartUnloading);
  for (const auto& stream : streams) stream->Close();
}

Driver::Driver(const Options& options, uint64_t generation)
    : options(options), devices(options.devices), generation_(generation) {
  counters.launches_by_device.resize(options.devices);
}

int& Driver::CurrentDevice() const {
  thread_local uint64_t generation = 0;
  thread_local int device = 0;
  if (std::exchange(generation, generation_) != generation_) device = 0;
  return device;
}

cudaError_t Driver::BeginQuery() {
  if (++calls == script.failing_call) return script.call_error;
  if (options.driver_version < CUDART_VERSION) return cudaErrorInsufficientDriver;
  return devices.empty() ? cudaErrorNoDevice : cudaSuccess;
}

cudaError_t Driver::BeginCall(int device) {
  if (const cudaError_t error = BeginQuery()) return error;
  if (!options.exclusive_file.empty() && !has_gpus_alone) {
    // The lock lasts as long as the process, as a context does.
    const int file = open(options.exclusive_file.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    has_gpus_alone = flock(file, LOCK_EX | LOCK_NB) == 0;
    if (!has_gpus_alone) return close(file), cudaErrorDevicesUnavailable;
  }
  return devices[device].sticky_error;
}

cudaError_t Driver::BeginStreamCall(int device) {
  if (const cudaError_t error = BeginQuery()) Fail(device, error);
  return devices[device].sticky_error;
}

void Driver::Enqueue(Stream& stream, std::function<void()> work) {
  stream.Enqueue([&device = devices[stream.device()], work = std::move(work)] {
    if (device.sticky_error == cudaSuccess) work();
  });
}

cudaError_t Driver::Synchronize(Stream& stream, uint64_t position) {
  // Even a failing wait outlasts the work before it, as a fault on hardware ends that work.
  BeginStreamCall(stream.device());
  stream.WaitFor(position);
  if (const cudaError_t error = devices[stream.device()].sticky_error) return error;
  stream.Acknowledge(position);
  return cudaSuccess;
}

void Driver::RunLaunch(const Stream& stream, const std::function<void(uint64_t seed)>& kernel) {
  const int64_t number = ++counters.launches;
  ++counters.launches_by_device[stream.device()];
  ++counters.launches_by_priority[stream.priority()];
  ++streams_in_launch_;
  counters.peak_concurrent_streams = std::max(counters.peak_concurrent_streams, streams_in_launch_);
  if (streams_in_launch_ >= script.hold_until_concurrent) script.hold_until_concurrent = 0;
  if (number == script.failing_launch) Fail(stream.device(), script.launch_error);
  changed.notify_all();

  Device& device = devices[stream.device()];
  const bool urgent = stream.priority() != kLeastPriority;
  if (urgent) {
    ++device.urgent_launches;
  } else if (script.lull.count() > 0) {
    AwaitLull(device);
  }
  const auto failed = [&] { return device.sticky_error != cudaSuccess; };
  changed.wait(mutex, [&] {
    return failed() || (script.hold_until_concurrent == 0 && number != script.hung_launch);
  });
  if (!failed()) kernel((options.seed << 32) ^ options.seed ^ static_cast<uint64_t>(number));
  --streams_in_launch_;
  if (urgent) {
    --device.urgent_launches;
    device.urgent_ended = std::chrono::steady_clock::now();
  }
}

void Driver::AwaitLull(const Device& device) {
  const auto may_start = [&] {
    return device.sticky_error != cudaSuccess ||
           (device.urgent_launches == 0 &&
            std::chrono::steady_clock::now() - device.urgent_ended >= script.lull);
  };
  while (!changed.wait_for(mutex, script.lull, may_start)) {
  }
}

Stream& Driver::Find(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy || handle == cudaStreamPerThread) {
    Violation("the default stream is used");
  }
  Stream* stream = FindByAddress(streams, handle);
  if (stream == nullptr || stream->closed()) Violation("an unknown or destroyed stream is used");
  return *stream;
}

Event& Driver::Find(cudaEvent_t handle) {
  Event* event = FindByAddress(events, handle);
  if (event == nullptr || event->destroyed) Violation("an unknown or destroyed event is used");
  return *event;
}

void Driver::Fail(int device, cudaError_t error) {
  if (devices[device].sticky_error == cudaSuccess) devices[device].sticky_error = error;
  changed.notify_all();
}

cudaError_t WithDriver(const std::function<cudaError_t(Driver&)>& call) {
  const Unobserved unobserved;
  const std::shared_ptr<Driver> driver = Driver::Installed();
  if (!driver) return cudaErrorInsufficientDriver;
  const std::lock_guard lock(driver->mutex);
  return call(*driver);
}

}  // namespace mandel::emulator
