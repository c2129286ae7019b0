// The state of one emulated computer, shared by the cuda* calls and the Machine that scripts them.
//
// Thread safety: `mutex` guards everything. Reach a Driver through WithDriver() or a DriverLock.

#ifndef MANDEL_TESTS_CUDA_EMULATOR_DRIVER_H_
#define MANDEL_TESTS_CUDA_EMULATOR_DRIVER_H_

#include <cuda_runtime_api.h>

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <vector>

#include "tests/cuda_emulator/emulator.h"
#include "tests/cuda_emulator/memory.h"
#include "tests/cuda_emulator/stream.h"
#include "tests/cuda_emulator/thread_sanitizer.h"

namespace mandel::emulator {

inline constexpr int kLeastPriority = 0;
inline constexpr int kGreatestPriority = -5;

struct Event {
  int device;
  bool timed;
  bool destroyed = false;
  // Where it was last recorded; `stream` is null before the first time.
  Stream* stream = nullptr;
  uint64_t position = 0;
  std::chrono::steady_clock::time_point reached_at;
};

// What a test has asked to go wrong. A call or launch number of 0 means none.
struct Script {
  int64_t failing_call = 0;
  cudaError_t call_error = cudaSuccess;
  int64_t failing_launch = 0;
  cudaError_t launch_error = cudaSuccess;
  int64_t hung_launch = 0;
  int hold_until_concurrent = 0;
  std::chrono::milliseconds lull = {};
  std::deque<float> elapsed_ms;
};

class Driver {
 public:
  struct Device {
    cudaError_t sticky_error = cudaSuccess;
    size_t corrupt_downloads_from_bytes = std::numeric_limits<size_t>::max();
    // The launches above the least priority: how many are running, and when the last one ended.
    int urgent_launches = 0;
    std::chrono::steady_clock::time_point urgent_ended;
  };

  // Makes a driver the one that cuda* calls reach, until it is uninstalled. Calls in progress keep
  // it alive beyond that. Call these three Unobserved and without the lock.
  static std::shared_ptr<Driver> Install(const Options& options);
  static std::shared_ptr<Driver> Installed();
  void Uninstall();

  Driver(const Options& options, uint64_t generation);

  // The calling thread's current device, which starts as 0.
  int& CurrentDevice() const;

  // Each counts a fallible call, and returns the error that it must give, if any. The first is for
  // a call that needs no working device, the last for one whose failure is sticky.
  cudaError_t BeginQuery();
  cudaError_t BeginCall(int device);
  cudaError_t BeginStreamCall(int device);

  // Queues `work`, to be skipped if the device has failed by its turn.
  void Enqueue(Stream& stream, std::function<void()> work);

  // Waits until `stream` reaches `position`, and makes the results up to there visible.
  cudaError_t Synchronize(Stream& stream, uint64_t position);

  // Counts a launch that `stream` has reached, and runs `kernel` as and when the script allows.
  void RunLaunch(const Stream& stream, const std::function<void(uint64_t seed)>& kernel);

  // Both abort unless the handle is live.
  Stream& Find(cudaStream_t handle);
  Event& Find(cudaEvent_t handle);

  const Options options;
  std::mutex mutex;
  // Signalled when a launch begins, a device fails or the script changes.
  std::condition_variable_any changed;
  std::vector<Device> devices;
  AddressSpace memory;
  // These only grow, so that a stale handle is never mistaken for a new one.
  std::vector<std::unique_ptr<Stream>> streams;
  std::vector<std::unique_ptr<Event>> events;
  Script script;
  Counters counters;
  int64_t calls = 0;
  bool has_gpus_alone = false;  // In exclusive mode.

 private:
  void Fail(int device, cudaError_t error);
  void AwaitLull(const Device& device);

  const uint64_t generation_;
  int streams_in_launch_ = 0;
};

class DriverLock {
 public:
  explicit DriverLock(Driver& driver) : lock_(driver.mutex) {}

 private:
  Unobserved unobserved_;
  std::lock_guard<std::mutex> lock_;
};

// Runs the body of a cuda* call on the installed driver, with its lock held.
cudaError_t WithDriver(const std::function<cudaError_t(Driver&)>& call);

}  // namespace mandel::emulator

#endif  // MANDEL_TESTS_CUDA_EMULATOR_DRIVER_H_
