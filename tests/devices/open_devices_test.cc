// Which devices --devices opens on the emulator, and what it says of one that it cannot use.

#include "server/devices/open_devices.h"

#include <list>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "server/devices/cpu_device.h"
#include "server/devices/cuda/handles.h"
#include "tests/cuda_emulator/emulator.h"
#include "tests/devices/service.h"
#include "tests/engine/rig.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using emulator::Machine;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(OpenDevicesTest, UnusableGpuGivesTheCauseAndTheCure) {
  const auto refusal = [](const emulator::Options& options, const std::string& devices = "cuda",
                          const cuda::PoolOptions& pool = {}) {
    const Machine machine(options);
    return std::string(OpenDevices(devices, pool).status().message());
  };
  EXPECT_THAT(refusal({.driver_version = 0}),
              AllOf(HasSubstr("no NVIDIA driver"), HasSubstr("Install driver 580")));
  EXPECT_THAT(refusal({.driver_version = 12040}),
              AllOf(HasSubstr("CUDA 12.4"), HasSubstr("Install driver 580")));
  EXPECT_THAT(refusal({.devices = 0}), HasSubstr("CUDA_VISIBLE_DEVICES"));
  EXPECT_THAT(refusal({.compute_capability = 70}), HasSubstr("7.0, and 7.5 or later"));
  EXPECT_THAT(refusal({.devices = 2}, "cuda:2"), HasSubstr("from cuda:0 to cuda:1"));
  EXPECT_THAT(refusal({.memory_bytes = 1 << 20}), HasSubstr("lower --gpu-memory-mb"));
  EXPECT_THAT(refusal({}, "cuda", {.memory_bytes = 1 << 20}),
              HasSubstr("8 streams need --gpu-memory-mb"));
  for (const char* devices : {"", "gpu", "cuda:-1", "cuda:x", "auto,cpu", "cpu,"}) {
    EXPECT_THAT(refusal({}, devices), HasSubstr("--devices must be auto"));
  }
}

TEST(OpenDevicesTest, FaultyInstallationOrBusyCardGivesItsOwnCure) {
  const auto refusal = [](int64_t call, cudaError_t error) {
    Machine machine;
    machine.FailNthCall(call, error);
    return std::string(OpenDevices("cuda:0", {}).status().message());
  };
  constexpr int kCountCall = 1;
  EXPECT_THAT(refusal(kCountCall, cudaErrorStubLibrary), HasSubstr("LD_LIBRARY_PATH"));
  EXPECT_THAT(refusal(kCountCall, cudaErrorSystemDriverMismatch), HasSubstr("Reboot"));
  EXPECT_THAT(refusal(kCountCall, cudaErrorCompatNotSupportedOnDevice), HasSubstr("cuda-compat"));
  EXPECT_THAT(refusal(kCountCall, cudaErrorSystemNotReady), HasSubstr("nvidia-fabricmanager"));
  constexpr int kContextCall = 3;
  for (const cudaError_t error : {cudaErrorMemoryAllocation, cudaErrorDevicesUnavailable}) {
    EXPECT_THAT(refusal(kContextCall, error),
                AllOf(HasSubstr(cudaGetErrorName(error)), HasSubstr("no other process")));
  }
}

TEST(OpenDevicesTest, CardWithLessMemoryThanTheFlagStillServes) {
  const Machine machine({.memory_bytes = 40 << 20});
  Service service("cuda", {.streams = 1});
  EXPECT_THAT(RenderOn(service.engine(), DeepTile(100, 0, 0)), IsOk());
}

TEST(OpenDevicesTest, EightMiBAStreamIsEnough) {
  for (const int streams : {1, 3}) {
    const Machine machine;
    Service service("cuda", {.streams = streams, .memory_bytes = int64_t{streams} << 23});
    std::list<SubmittedTile> tiles;
    for (int i = 0; i < 6; ++i) tiles.emplace_front(service.engine(), DeepTile(100, i, 0));
    for (int i = 0; i < 6; ++i, tiles.pop_back()) {
      EXPECT_TRUE(tiles.back().Wait()->bytes == RenderOnCpu(DeepTile(100, i, 0)).bytes);
    }
  }
}

TEST(OpenDevicesTest, AutoTakesEveryGpuThatPassesItsSelfCheckAndTheCpu) {
  for (const int gpus : {1, 2}) {
    Machine machine({.devices = gpus});
    machine.CorruptDownloads(0);
    const OpenedDevices opened = OpenDevices(" Auto", Streams(1)).value();
    ASSERT_EQ(std::ssize(opened.devices), gpus);
    EXPECT_EQ(opened.devices.front()->info().name, gpus == 1 ? "cpu" : "cuda:1");
    EXPECT_EQ(opened.devices.back()->info().name, "cpu");
    EXPECT_THAT(opened.notes, ElementsAre(HasSubstr("cuda:0: it failed its self-check")));
  }
}

TEST(OpenDevicesTest, AutoLeavesEachNumberTypeToTheDeviceThatIsFarQuickerAtIt) {
  // The self-check has 16 launches. A probe that is quick is repeated at four limits, and the
  // last probe of each type twice.
  std::vector<float> times(16 + 5, 1e-3F);
  times.resize(times.size() + 2 + 2, 1e4F);
  Machine machine({.multiprocessors = 1});
  machine.ScriptElapsedTimes(times);
  Service service("auto", Streams(1));
  const Rates rates = service.engine().devices()[0].rates;
  EXPECT_NEAR(rates[NumberType::kFp32], 2048.0 * 16'384 / 1e-6, 1e11);
  EXPECT_NEAR(rates[NumberType::kFp64], 2048.0 * 256 / 10, 100);

  for (const auto& [radius, device] :
       {std::pair("1", "cuda:0"), {"1e-9", "cpu"}, {"1e-30", "cpu"}}) {
    const FrameSpec frame = View("0", "1", radius, 600, 400, {.iterations = 120});
    const Rendered rendered = RenderOn(service.engine(), frame).value();
    EXPECT_THAT(rendered.report.devices, ElementsAre(device)) << radius;
    EXPECT_TRUE(rendered.bytes == RenderOnCpu(frame).bytes);
  }
}

// Each is turned away again and again, and must be recalled.
TEST(OpenDevicesTest, DevicesOfLikeSpeedFinishEveryFrameBetweenThem) {
  const Machine machine({.multiprocessors = 1});
  OpenedDevices opened = OpenDevices("cuda", Streams(2)).value();
  opened.devices.push_back(MakeCpuDevice(opened.devices[0]->info().rates));
  Service service(std::move(opened));
  for (int side = 100; side < 900; side += 97) {
    const FrameSpec frame = View("0", "0", "20", side, side, {.iterations = 9});
    EXPECT_TRUE(RenderOn(service.engine(), frame)->bytes == RenderOnCpu(frame).bytes);
  }
}

TEST(OpenDevicesTest, ProgramBuiltForOtherCardsSaysHowToBuildIt) {
  EXPECT_THAT(cuda::Check(cudaErrorNoKernelImageForDevice).message(), HasSubstr("./run bundle"));
}

}  // namespace
}  // namespace mandel
