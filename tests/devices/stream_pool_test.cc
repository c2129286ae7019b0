// The real stream pool on the emulator: overlap, sharing, cancellation and faults.

#include <atomic>
#include <chrono>
#include <future>
#include <latch>
#include <list>
#include <mutex>
#include <string>

#include "gmock/gmock.h"
#include "server/devices/cpu_device.h"
#include "server/devices/cuda/handles.h"
#include "server/devices/cuda/priority_brake.h"
#include "server/devices/cuda/slice_sizer.h"
#include "server/devices/cuda/slot_pool.h"
#include "server/devices/cuda/time_splitter.h"
#include "server/devices/open_devices.h"
#include "tests/cuda_emulator/emulator.h"
#include "tests/engine/rig.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using emulator::Machine;
using std::chrono::milliseconds;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// For a stream with a batch of one patch.
constexpr int64_t kTwoSlots = 9 << 20;
constexpr int64_t kArena = 752 << 10;  // About what that leaves for references.
const TileSpec kTile = {3, "5", "2", 64, {.iterations = 200}};

// With whole batches.
cuda::PoolOptions Streams(int count) {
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

// Twenty-four patches for a GPU, which is three streams' worth, and cheap ones.
FrameSpec LargeFrame() {
  return View("0", "0", "20", 1024, 1536, {.iterations = 9, .format = Format::kCounts});
}

TEST(StreamPoolTest, StreamsOverlap) {
  Machine machine;
  Service service("cuda", Streams(6));
  machine.HoldLaunchesUntilConcurrent(3);
  EXPECT_THAT(RenderOn(service.engine(), LargeFrame()), IsOk());
  EXPECT_GE(machine.counters().peak_concurrent_streams, 3);
}

// Lets a device take one patch and no more until all have one, so that none can outrun the others.
class Rationed final : public Device, public WorkSource {
 public:
  Rationed(std::unique_ptr<Device> device, std::latch& first_patches)
      : first_patches_(first_patches), device_(std::move(device)) {}

  void Start(DeviceContext context) override {
    source_ = std::exchange(context.source, this);
    device_->Start(std::move(context));
  }
  void Wake() override { device_->Wake(); }
  void Stop() override { device_->Stop(); }
  // With no rates, it is never told to leave a patch to the others.
  DeviceInfo info() const override { return {.name = device_->info().name}; }

  std::unique_ptr<Turn> Take(const Demand& demand) override {
    if (has_taken_) first_patches_.wait();
    std::unique_ptr<Turn> turn = source_->Take(demand);
    if (turn && !has_taken_.exchange(true)) first_patches_.count_down();
    return turn;
  }
  bool has_work() const override { return source_->has_work(); }

 private:
  std::latch& first_patches_;
  std::atomic<bool> has_taken_ = false;
  WorkSource* source_ = nullptr;
  std::unique_ptr<Device> device_;
};

TEST(StreamPoolTest, ThreeGpusShareOneFrame) {
  const Machine machine({.devices = 3});
  std::latch first_patches(3);
  OpenedDevices opened = OpenDevices("cuda", Streams(1)).value();
  for (auto& device : opened.devices) {
    device = std::make_unique<Rationed>(std::move(device), first_patches);
  }
  Service service(std::move(opened));
  const FrameSpec frame = View("-0.75", "0", "1.5", 640, 480, {.iterations = 100});
  const Rendered rendered = RenderOn(service.engine(), frame).value();
  EXPECT_THAT(rendered.report.devices, ElementsAre("cuda:0", "cuda:1", "cuda:2"));
  EXPECT_TRUE(rendered.bytes == RenderOnCpu(frame).bytes);
}

TEST(StreamPoolTest, TilesPassAFrameThatFillsItsStreams) {
  for (const int streams : {1, 2}) {
    Machine machine;
    Service service("cuda", {.streams = streams, .memory_bytes = streams * kTwoSlots});
    const int64_t launches = machine.counters().launches;
    const auto frame = service.engine().RenderFrame(MustPlan(EndlessFrame(8, 4096))).value();
    machine.WaitForLaunches(launches + 1);
    EXPECT_THAT(RenderOn(service.engine(), kTile), IsOk());
    EXPECT_EQ(machine.counters().launches_by_priority.size(), static_cast<size_t>(streams));
  }
}

TEST(StreamPoolTest, SlowTilesLeaveRoomForAFrame) {
  const Machine machine;
  Service service("cuda", {.streams = 2, .memory_bytes = 2 * kTwoSlots});
  std::list<SubmittedTile> tiles;
  for (int i = 0; i < 6; ++i) tiles.emplace_back(service.engine(), EndlessTile());
  machine.WaitForLaunches(machine.counters().launches + 6);
  EXPECT_THAT(RenderOn(service.engine(), View("0", "1", "1", 20, 20)), IsOk());
}

TEST(StreamPoolTest, StreamsOfHighPriorityDoNotStarveAFrame) {
  Machine machine;
  machine.ScriptElapsedTimes({1e3F});  // Keeps the slices short.
  Service service(
      "cuda", {.streams = 4, .memory_bytes = 4 * kTwoSlots, .priority_pause = milliseconds(300)});
  machine.StarveLeastPriority(milliseconds(100));
  machine.ScriptElapsedTimes({1e-3F});  // Keeps the tiles short work.
  std::list<SubmittedTile> tiles;
  for (int i = 0; i < 6; ++i) tiles.emplace_back(service.engine(), EndlessTile());
  machine.WaitForLaunches(machine.counters().launches + 12);
  EXPECT_THAT(RenderOn(service.engine(), View("0", "1", "1", 20, 20, {.iterations = 9})), IsOk());
}

TEST(StreamPoolTest, CheapTilePassesMoreEndlessOnesThanThereAreSlots) {
  Machine machine;
  Service service("cuda", {.streams = 1, .memory_bytes = kTwoSlots});
  const int64_t launches = machine.counters().launches;
  std::list<SubmittedTile> endless;
  for (const char* address : {"a", "a", "b", "b", "c"}) {
    endless.emplace_back(service.engine(), EndlessTile(), Caller{address});
  }
  machine.WaitForLaunches(launches + 6);
  for (const char* address : {"a", "d"}) {
    EXPECT_TRUE(SubmittedTile(service.engine(), kTile, {address}).Wait()->bytes ==
                RenderOnCpu(kTile).bytes);
  }
  EXPECT_FALSE(endless.front().done());
}

TEST(StreamPoolTest, PatchesThatLoseTheirSlotsOrChangeStreamsStillEndWithTheRightPixels) {
  for (const int streams : {1, 3}) {
    Machine machine({.multiprocessors = 1});
    machine.ScriptElapsedTimes({20});  // Many short slices, of what is no longer short work.
    Service service("cuda", {.streams = streams, .memory_bytes = streams * kTwoSlots});
    std::list<std::pair<FrameSpec, std::unique_ptr<PictureStream>>> frames;
    for (int caller = 0; caller < 8; ++caller) {
      const FrameSpec frame =
          View("-0.743643887037158", "0.131825904205311", caller % 2 == 0 ? "1e-6" : "1e-14",
               12 + caller, 8, {.iterations = 1200});
      frames.emplace_back(
          frame, service.engine().RenderFrame(MustPlan(frame), {std::to_string(caller)}).value());
    }
    for (auto& [frame, stream] : frames) {
      const Rendered actual = ReadAll(*stream).value();
      const Rendered expected = RenderOnCpu(frame);
      EXPECT_TRUE(actual.bytes == expected.bytes);
      EXPECT_EQ(actual.report.undecided, expected.report.undecided);
    }
  }
}

// A view at the cusp, whose reference runs for all of `steps` at some 30 bytes each.
FrameSpec WithLongReference(int steps) {
  return View("0.25", "1e-30", "1e-80", 3, 2, {.iterations = steps, .format = Format::kCounts});
}

TEST(StreamPoolTest, ReferencesTakeTurnsInASmallArena) {
  // With two streams, one has nothing to do but wait for the other.
  for (const int streams : {1, 2}) {
    const Machine machine;
    const int64_t bytes = streams * (kTwoSlots - kArena) + kArena;
    Service service("cuda", {.streams = streams, .memory_bytes = bytes});
    std::list<std::pair<FrameSpec, std::unique_ptr<PictureStream>>> frames;
    SubmittedTile tile(service.engine(), DeepTile(9000, 0, 0));
    for (int i = 0; i < 6; ++i) {  // No two of these fit at once.
      const FrameSpec frame = WithLongReference(15'000 + i);
      frames.emplace_back(frame, service.engine().RenderFrame(MustPlan(frame)).value());
    }
    for (auto& [frame, stream] : frames) {
      EXPECT_TRUE(ReadAll(*stream)->bytes == RenderOnCpu(frame).bytes);
    }
    EXPECT_TRUE(tile.Wait()->bytes == RenderOnCpu(DeepTile(9000, 0, 0)).bytes);
  }
}

TEST(StreamPoolTest, ReferenceLargerThanTheArenaFailsOnlyItsOwnRequest) {
  const Machine machine;
  Service service("cuda", {.streams = 1, .memory_bytes = kTwoSlots});
  EXPECT_THAT(RenderOn(service.engine(), WithLongReference(30'000)),
              StatusIs(StatusCode::kInvalidArgument, HasSubstr("--gpu-memory-mb")));
  EXPECT_THAT(RenderOn(service.engine(), DeepTile(100, 0, 0)), IsOk());
}

TEST(StreamPoolTest, SliceSizeNeverChangesAPixel) {
  const FrameSpec frame = View("-0.7453", "0.1127", "0.01", 45, 31, {.iterations = 1500});
  const Rendered expected = RenderOnCpu(frame);
  std::vector<int64_t> launches;
  for (const auto& times : std::vector<std::vector<float>>{{0.001F}, {1e3F}, {0.5F}}) {
    Machine machine({.multiprocessors = 1});
    machine.ScriptElapsedTimes(times);
    Service service("cuda", Streams(1));
    const int64_t at_start = machine.counters().launches;
    const Rendered actual = RenderOn(service.engine(), frame).value();
    EXPECT_TRUE(actual.bytes == expected.bytes);
    EXPECT_EQ(actual.report.undecided, expected.report.undecided);
    launches.push_back(machine.counters().launches - at_start);
  }
  EXPECT_GT(launches[1], launches[0] + 5);
}

TEST(StreamPoolTest, SlicesKeepTheirSizeWhenOtherStreamsLengthenTheirEvents) {
  Machine machine({.multiprocessors = 1});
  machine.ScriptElapsedTimes({1});
  Service service("cuda", Streams(1));
  FrameSpec frame = EndlessFrame(32, 32);
  frame.options.iterations = 20'000;
  const auto launches = [&](float elapsed_ms) {
    machine.ScriptElapsedTimes({elapsed_ms});
    const int64_t before = machine.counters().launches;
    EXPECT_THAT(RenderOn(service.engine(), frame), IsOk());
    return machine.counters().launches - before;
  };
  const int64_t alone = launches(1);
  EXPECT_GT(alone, 5);
  EXPECT_EQ(launches(8), alone);
}

TEST(StreamPoolTest, ComputeTimesOfStreamsThatOverlapAddUpToNoMoreThanTheClocks) {
  Machine machine;
  Service service("cuda", Streams(6));
  machine.HoldLaunchesUntilConcurrent(3);
  const Clock::time_point start = Clock::now();
  const Rendered rendered = RenderOn(service.engine(), LargeFrame()).value();
  EXPECT_LE(rendered.report.compute_time, Clock::now() - start);
  EXPECT_GT(rendered.report.compute_time, Duration::zero());
}

TEST(StreamPoolTest, AsksForAQueueForEachStreamUnlessTheOperatorHasChosen) {
  constexpr char kVariable[] = "CUDA_DEVICE_MAX_CONNECTIONS";
  for (const auto& [streams, queues] : {std::pair(2, "8"), {16, "16"}, {128, "32"}}) {
    unsetenv(kVariable);
    cuda::AskForQueues(streams);
    EXPECT_STREQ(getenv(kVariable), queues);
  }
  cuda::AskForQueues(9);
  EXPECT_STREQ(getenv(kVariable), "32");
}

TEST(StreamPoolTest, AllocatesOnlyAtStartUpAndFreesEverything) {
  const Machine machine;
  {
    Service service("cuda", Streams(2));
    const int64_t allocations = machine.counters().allocations;
    EXPECT_THAT(RenderOn(service.engine(), kTile), IsOk());
    EXPECT_THAT(RenderOn(service.engine(), View("0", "1", "1e-9", 30, 30)), IsOk());
    EXPECT_EQ(machine.counters().allocations, allocations);
  }
  EXPECT_EQ(machine.counters().live_handles(), 0);
}

TEST(StreamPoolTest, ErrorAtAnyCallStopsCleanly) {
  int failures_in_service = 0;
  for (int64_t call = 1;; ++call) {
    SCOPED_TRACE(call);
    Machine machine({.multiprocessors = 1});
    machine.ScriptElapsedTimes({1});
    machine.FailNthCall(call, cudaErrorLaunchFailure);
    absl::StatusOr<OpenedDevices> opened =
        OpenDevices("cuda", {.streams = 1, .memory_bytes = kTwoSlots});
    absl::Status status = opened.status();
    if (opened.ok()) {
      Service service(*std::move(opened));
      status = RenderOn(service.engine(), kTile).status();
      if (status.ok()) status = RenderOn(service.engine(), View("0", "1", "1e-20", 4, 4)).status();
      if (status.ok()) {
        ASSERT_LT(machine.calls(), call) << "The error was swallowed";
        break;
      }
      EXPECT_EQ(service.WaitForFailure(), status);
      ++failures_in_service;
    }
    ASSERT_THAT(status, StatusIs(StatusCode::kUnavailable, HasSubstr("cudaErrorLaunchFailure")));
    ASSERT_EQ(machine.counters().live_handles(), 0);
  }
  EXPECT_GT(failures_in_service, 10);
}

TEST(StreamPoolTest, LaunchThatNeverEndsFailsOpenRequests) {
  Machine machine;
  Service service(
      "cuda",
      {.streams = 2, .memory_bytes = 2 * kTwoSlots, .launch_timeout = std::chrono::seconds(2)});
  machine.HangNthLaunch(machine.counters().launches + 1);
  const auto hung = StatusIs(StatusCode::kUnavailable, HasSubstr("did not end within 2s"));
  EXPECT_THAT(RenderOn(service.engine(), kTile), hung);
  EXPECT_THAT(service.WaitForFailure(), hung);
  machine.Release();
}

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
  // The self-check has seven launches. A probe that is quick is repeated at four limits, and the
  // last probe of each type twice.
  std::vector<float> times(7 + 5, 1e-3F);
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

constexpr Clock::time_point kStart(std::chrono::hours(1));
constexpr Duration kPause = milliseconds(4);
constexpr Duration kOverdue = cuda::PriorityBrake::kPatience + milliseconds(1);

TEST(PriorityBrakeTest, PausesOnlyForAnOverdueRoundAndThenWaitsAsLongAgain) {
  cuda::PriorityBrake brake(kPause);
  for (Clock::time_point since = kStart; since < kStart + 3 * kOverdue;) {
    const Clock::time_point in_time = since + cuda::PriorityBrake::kPatience;
    EXPECT_EQ(brake.NextStart(in_time, kStart, false), in_time);
    const Clock::time_point late = since + kOverdue;
    since = late + kPause;
    EXPECT_EQ(brake.NextStart(late, kStart, false), since);
    EXPECT_EQ(brake.NextStart(late + kPause / 2, late, false), since);
  }
}

TEST(PriorityBrakeTest, PauseCountsFromTheEndOfTheLastRoundOfHighPriority) {
  cuda::PriorityBrake brake(kPause);
  Clock::time_point now = kStart + kOverdue;
  for (const bool high_round_is_open : {true, true, true, false}) {
    EXPECT_EQ(brake.NextStart(now, kStart, high_round_is_open), now + kPause);
    now += kPause;
  }
  EXPECT_EQ(brake.NextStart(now, kStart, false), now);
}

TEST(SlotPoolTest, NewPatchTakesAFreeSlotThenAStaleOneThenThatWithLeastWork) {
  const Machine machine;
  const auto pool = cuda::SlotPool::Create(4).value();
  const char tenants[7] = {};
  const Clock::time_point now = kStart + std::chrono::seconds(5);
  pool->Rest(pool->Use(&tenants[0], now).slot, milliseconds(9), 2, kStart);
  pool->Rest(pool->Use(&tenants[1], now).slot, milliseconds(2), 0, now);
  pool->Rest(pool->Use(&tenants[2], now).slot, milliseconds(900), 0, kStart);
  EXPECT_EQ(pool->Use(&tenants[3], now).slot, 3);
  EXPECT_FALSE(pool->IsCrowded(now));
  EXPECT_EQ(pool->Use(&tenants[4], now).slot, 2);
  EXPECT_TRUE(pool->IsCrowded(now));
  EXPECT_EQ(pool->Use(&tenants[5], now).slot, 1);
  EXPECT_FALSE(pool->Use(&tenants[0], now).is_new);
  pool->Leave(&tenants[4]);
  EXPECT_TRUE(pool->Use(&tenants[1], now).is_new);
}

TEST(SliceSizerTest, ALaunchTakesAboutAMillisecondOnFastAndSlowCards) {
  constexpr int kWarps = 3000;
  for (const double rate : {4e10, 4e12}) {
    const cuda::SliceSizer sizer = {{rate, rate, rate / 4}, 40};
    EXPECT_NEAR(kWarps * 32.0 * sizer.Stretches(NumberType::kFp64, kWarps) * 128 / rate, 1e-3,
                1e-4);
    EXPECT_EQ(sizer.Stretches(NumberType::kPerturbation, kWarps),
              sizer.Stretches(NumberType::kFp64, kWarps));
    EXPECT_EQ(sizer.Stretches(NumberType::kFp64, 1), sizer.Stretches(NumberType::kFp64, 160));
  }
}

TEST(TimeSplitterTest, RoundsShareWhatTheyOverlapAndHighPriorityGoesFirst) {
  cuda::TimeSplitter splitter;
  const auto at = [](int time) { return kStart + milliseconds(time); };
  EXPECT_NEAR(splitter.End(splitter.Begin(false, at(0)), at(0)), 1, 1e-9);
  const auto first = splitter.Begin(false, at(0));
  const auto second = splitter.Begin(false, at(2));
  const auto urgent = splitter.Begin(true, at(4));
  EXPECT_NEAR(splitter.End(urgent, at(6)), 1, 1e-9);
  EXPECT_NEAR(splitter.End(second, at(8)), 2.0 / 6, 1e-9);
  EXPECT_NEAR(splitter.End(first, at(10)), 6.0 / 10, 1e-9);
}

}  // namespace
}  // namespace mandel
