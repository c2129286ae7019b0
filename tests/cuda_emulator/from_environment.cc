// Linking this file gives a program a Machine for its whole life, set up before main() from these
// variables. Calls and launches are numbered as in emulator.h.
//
//   CUDA_EMULATOR_DEVICES             How many GPUs; 1 if unset
//   CUDA_EMULATOR_SEED                The order of blocks and threads
//   CUDA_EMULATOR_DRIVER_VERSION      13000 if unset; 0 for no driver
//   CUDA_EMULATOR_COMPUTE_CAPABILITY  90 if unset
//   CUDA_EMULATOR_EXCLUSIVE_FILE      Processes with the same file cannot use a GPU at once
//   CUDA_EMULATOR_FAIL_CALL           This call returns cudaErrorLaunchFailure
//   CUDA_EMULATOR_FAIL_LAUNCH         This launch faults with cudaErrorIllegalAddress
//   CUDA_EMULATOR_HANG_LAUNCH         This launch never ends
//   CUDA_EMULATOR_CORRUPT_DEVICE      This GPU's results are wrong

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <string>
#include <system_error>

#include "tests/cuda_emulator/emulator.h"
#include "tests/cuda_emulator/violation.h"

namespace mandel::emulator {
namespace {

template <typename Integer>
Integer Setting(const std::string& name, Integer if_unset) {
  const std::string variable = "CUDA_EMULATOR_" + name;
  const char* text = std::getenv(variable.c_str());
  if (text == nullptr) return if_unset;
  const char* end = text + std::strlen(text);
  Integer value = 0;
  const auto [stop, error] = std::from_chars(text, end, value);
  if (error != std::errc() || stop != end || *text == '-') {
    Violation(variable + " must be a whole number, not '" + text + "'");
  }
  return value;
}

Machine* CreateMachine() {
  Options options;
  options.devices = Setting("DEVICES", options.devices);
  options.seed = Setting("SEED", options.seed);
  options.driver_version = Setting("DRIVER_VERSION", options.driver_version);
  options.compute_capability = Setting("COMPUTE_CAPABILITY", options.compute_capability);
  if (const char* file = std::getenv("CUDA_EMULATOR_EXCLUSIVE_FILE")) options.exclusive_file = file;
  auto* machine = new Machine(options);
  machine->FailNthCall(Setting("FAIL_CALL", 0), cudaErrorLaunchFailure);
  machine->FailNthLaunch(Setting("FAIL_LAUNCH", 0), cudaErrorIllegalAddress);
  machine->HangNthLaunch(Setting("HANG_LAUNCH", 0));
  if (const int device = Setting("CORRUPT_DEVICE", -1); device >= 0) {
    machine->CorruptDownloads(device);
  }
  return machine;
}

// Never destroyed: a GPU outlives the program that uses it.
[[gnu::used]] Machine* const machine = CreateMachine();

}  // namespace
}  // namespace mandel::emulator
