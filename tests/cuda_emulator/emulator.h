// A stand-in for the CUDA runtime, so that the real kernels and stream pool run in tests on
// machines with no GPU. It proves logic, never speed.
//
// While a Machine exists, the cuda* calls act on its devices. Without one they act as on a computer
// with no driver. The emulator is stricter than hardware, and aborts with a message on:
//   - the default stream, or a handle that is unknown or destroyed;
//   - a kernel pointer that is neither null nor memory of the current device;
//   - a copy that uses pageable memory or runs past an allocation;
//   - a stream, event or buffer used on the wrong device;
//   - a store just outside a device allocation (a little further out, a guard page faults);
//   - a __syncthreads() that only part of a block reaches;
//   - a change to the source of an upload before the host has waited for that upload.
//
// New memory holds kPoison. So does the destination of a download, until the host has waited for
// the stream or for a later event in it: a missing wait gives wrong results every time.
//
// Thread safety: every method and every cuda* call may be used from any thread.

#ifndef MANDEL_TESTS_CUDA_EMULATOR_EMULATOR_H_
#define MANDEL_TESTS_CUDA_EMULATOR_EMULATOR_H_

#include <cuda_runtime_api.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace mandel::emulator {

class Driver;

// Repeated, this byte is huge as an integer, a float and a double alike.
inline constexpr unsigned char kPoison = 0x7f;

struct Options {
  int devices = 1;
  // Decides the order in which blocks, and the threads of a block, run.
  uint64_t seed = 1;
  // 1000 * major + 10 * minor; 0 means no driver. Below 13000, calls give
  // cudaErrorInsufficientDriver.
  int driver_version = 13000;
  // 10 * major + minor. Below 75, launches give cudaErrorNoKernelImageForDevice.
  int compute_capability = 90;
  int multiprocessors = 4;
  // Of each device. Beyond it, cudaMalloc gives cudaErrorMemoryAllocation.
  size_t memory_bytes = size_t{8} << 30;
  // If set, the GPUs are in exclusive mode among the processes that name this file: while one has a
  // context, the others get cudaErrorDevicesUnavailable.
  std::string exclusive_file;
};

struct Counters {
  // A launch counts once its stream reaches it, even if it is then held or hung.
  int64_t launches = 0;
  std::vector<int64_t> launches_by_device;
  // By stream priority, from 0 (the least) to -5 (the greatest). Unused priorities are absent.
  std::map<int, int64_t> launches_by_priority;
  // The most streams that have been inside a launch at once, over all devices.
  int peak_concurrent_streams = 0;
  // Device and pinned allocations ever made.
  int64_t allocations = 0;
  int live_allocations = 0;
  int live_streams = 0;
  int live_events = 0;

  // Zero once everything has been given back.
  int live_handles() const { return live_allocations + live_streams + live_events; }
};

// The emulated computer. At most one exists at a time.
//
// Calls and launches are numbered from 1, from the Machine's creation and over all its devices:
// the next call is number calls() + 1.
class Machine {
 public:
  using Options = emulator::Options;

  explicit Machine(const Options& options = {});
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  // Abandons held, hung and queued work. Threads that wait on it get cudaErrorCudartUnloading.
  ~Machine();

  // The fallible calls so far: all but cudaDriverGetVersion, cudaGetError*, and the calls that free
  // or destroy.
  int64_t calls() const;
  Counters counters() const;

  // Makes fallible call number `n` return `error`. If that call queues or waits for work, the error
  // is sticky: its device runs nothing more and every later call on it returns the error. Frees
  // still release what they are given.
  void FailNthCall(int64_t n, cudaError_t error);

  // Makes launch number `n` fault as it runs: the launch call succeeds, and the error is sticky.
  void FailNthLaunch(int64_t n, cudaError_t error);

  // Blocks launch number `n` until Release(). As on hardware, cudaFree on its device blocks too.
  void HangNthLaunch(int64_t n);

  // Blocks launches until `streams` streams are inside one at once, or until Release().
  void HoldLaunchesUntilConcurrent(int streams);

  // Starts a launch of the least priority only once its device has run none of a greater priority
  // for `lull`. A GPU that those keep full is no kinder.
  void StarveLeastPriority(std::chrono::milliseconds lull);

  // Lets held and hung launches run, and cancels a hold or hang that has yet to begin.
  void Release();

  // Returns once counters().launches is at least `n`.
  void WaitForLaunches(int64_t n) const;

  // Makes cudaEventElapsedTime give these values in turn, over and over, in place of the time that
  // the emulation took.
  void ScriptElapsedTimes(const std::vector<float>& milliseconds);

  // Flips the low bit of every byte in later downloads from `device`. Those shorter than
  // `min_bytes` are spared, so that progress counters stay right while results go wrong.
  void CorruptDownloads(int device, size_t min_bytes = 256);

 private:
  std::shared_ptr<Driver> driver_;
};

}  // namespace mandel::emulator

#endif  // MANDEL_TESTS_CUDA_EMULATOR_EMULATOR_H_
