// The real stream pool on the emulator: overlap, sharing, cancellation and faults.

#include <atomic>
#include <chrono>
#include <latch>
#include <list>
#include <string>

#include "gmock/gmock.h"
#include "server/devices/open_devices.h"
#include "tests/cuda_emulator/emulator.h"
#include "tests/devices/service.h"
#include "tests/engine/rig.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using emulator::Machine;
using std::chrono::milliseconds;
using testing::ElementsAre;
using testing::HasSubstr;

// For a stream with a batch of one patch.
constexpr int64_t kTwoSlots = 9 << 20;
constexpr int64_t kArena = 752 << 10;  // About what that leaves for references.
const TileSpec kTile = {3, "5", "2", 64, {.iterations = 200}};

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

}  // namespace
}  // namespace mandel
