#include "server/engine/engine.h"

#include <chrono>
#include <list>
#include <map>
#include <memory>
#include <vector>

#include "gmock/gmock.h"
#include "tests/engine/manual_device.h"
#include "tests/engine/rig.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr int64_t kMiB = 1 << 20;

TileSpec SmallTile(int x) { return {4, std::to_string(x), "5", 64}; }

// Eight bands of half a mebibyte.
FrameSpec TallFrame() {
  return View("0", "0", "9", 1024, 1024, {.iterations = 20, .format = Format::kCounts});
}

class EngineTest : public testing::Test {
 protected:
  Engine& Start(const Engine::Options& options = {}) {
    auto device = std::make_unique<ManualDevice>();
    device_ = device.get();
    engine_ = EngineOn(std::move(device), options);
    return *engine_;
  }

  std::unique_ptr<PictureStream> Open(const FrameSpec& frame) {
    return engine_->RenderFrame(MustPlan(frame)).value();
  }

  ManualClock clock_;
  ManualDevice* device_ = nullptr;
  std::unique_ptr<Engine> engine_;
};

TEST_F(EngineTest, ACostlyTileNeedsNoDeviceInAnotherStyle) {
  constexpr int64_t kCacheBytes = 200 << 10;
  Engine& engine = Start({.cache_bytes = kCacheBytes, .costly_tile_time = {}});
  const auto patches_for = [&](int x, const RenderOptions& options) {
    const TileSpec tile = {4, std::to_string(x), "5", 64, options};
    SubmittedTile submitted(engine, tile);
    const int patches = device_->ComputeAll();
    EXPECT_TRUE(submitted.Wait().value().bytes == RenderOnCpu(tile).bytes);
    EXPECT_LE(engine.activity().cache_bytes, kCacheBytes);
    return patches;
  };
  EXPECT_EQ(patches_for(9, {}), 1);
  EXPECT_EQ(patches_for(9, {.palette = "ember", .offset = 0.5}), 0);
  EXPECT_EQ(patches_for(9, {.format = Format::kPng8, .curve = "0:0,9:1"}), 0);
  EXPECT_EQ(patches_for(9, {.iterations = 50}), 1);
  EXPECT_EQ(patches_for(9, {.shading = Shading::kDistance}), 1);
  EXPECT_EQ(patches_for(9, {.shading = Shading::kSlope}), 0);
  for (int x = 0; x < 4; ++x) EXPECT_EQ(patches_for(x, {}), 1);
  EXPECT_EQ(patches_for(9, {.palette = "ink"}), 1);
}

TEST_F(EngineTest, TilesAreCutInOrderOfArrival) {
  Engine& engine = Start();
  const SubmittedTile first(engine, {0, "0", "0", 256, {.iterations = 1}});
  const SubmittedTile second(engine, {0, "0", "0", 256, {.iterations = 2}});
  std::vector<uint32_t> limits;
  while (const auto patch = device_->Take(256 * 128)) {
    limits.push_back(patch->patch().sampling.limit);
  }
  EXPECT_THAT(limits, ElementsAre(1, 1, 2, 2));
}

TEST_F(EngineTest, FramesTakeTurns) {
  Start();
  const auto first = Open(View("0", "0", "1", 256, 256, {.iterations = 1}));
  const auto second = Open(View("0", "0", "1", 256, 256, {.iterations = 2}));
  std::map<uint32_t, int> turns;
  for (int i = 0; i < 2000; ++i) {
    const uint32_t frame = device_->TakeTurn()->task.patch->patch().sampling.limit;
    if (i >= 1700) ++turns[frame];
  }
  EXPECT_NEAR(turns[1], turns[2], 60);
}

TEST_F(EngineTest, BandsArriveInOrderWhateverOrderPatchesFinishIn) {
  Start();
  const auto stream = Open(TallFrame());
  std::list<std::unique_ptr<Assignment>> patches;
  while (auto patch = device_->Take(128 * 192)) patches.push_front(std::move(patch));
  for (const auto& patch : patches) ManualDevice::Compute(*patch);
  EXPECT_TRUE(ReadAll(*stream).value().bytes == RenderOnCpu(TallFrame()).bytes);
}

TEST_F(EngineTest, SlowReaderPausesItsFrame) {
  Start({.memory_bytes = 16 * kMiB});  // A window of two bands.
  const auto stream = Open(TallFrame());
  EXPECT_EQ(device_->ComputeAll(), 2);
  while (ReadPiece(*stream).get().value().bytes.empty()) {
  }
  EXPECT_EQ(device_->ComputeAll(), 0) << "The first band is read, but not yet sent";
  auto next = ReadPiece(*stream);
  EXPECT_EQ(device_->ComputeAll(), 1);
  EXPECT_THAT(next.get(), IsOk());
}

TEST_F(EngineTest, CancelledWorkIsNeverStartedAndStartedWorkIsAbandoned) {
  Engine& engine = Start();
  auto stream = Open(TallFrame());
  const auto started = device_->Take();
  auto in_turn = device_->TakeTurn();
  ASSERT_NE(device_->TakeTurn(), nullptr);  // This one is set aside.
  auto piece = ReadPiece(*stream);
  stream->Cancel();
  EXPECT_THAT(piece.get(), StatusIs(StatusCode::kCancelled));
  in_turn.reset();
  EXPECT_EQ(device_->Take(), nullptr);
  stream.reset();
  EXPECT_EQ(engine.activity().open_requests, 0);
  ManualDevice::Compute(*started);  // A device may not notice in time.
}

TEST_F(EngineTest, FullQueueRefusesAtOnceAndRecovers) {
  Engine& engine = Start({.max_queued = 2});
  SubmittedTile first(engine, SmallTile(1));
  const auto second = Open(TallFrame());
  const auto full = StatusIs(StatusCode::kResourceExhausted, HasSubstr("--max-queued"));
  EXPECT_THAT(RenderOn(engine, SmallTile(2)), full);
  EXPECT_THAT(RenderOn(engine, TallFrame()), full);
  absl::Status search;
  engine.FindMinibrot(
      SearchPlan::Create(SearchAround({"0", "1", "1"}), {}).value(),
      [&search](const absl::StatusOr<Minibrot>& found) { search = found.status(); });
  EXPECT_THAT(search, full);
  device_->ComputeAll();
  EXPECT_THAT(first.Wait(), IsOk());
  EXPECT_THAT(engine.RenderFrame(MustPlan(TallFrame())), IsOk());
}

TEST_F(EngineTest, FullMemoryIsBusyButWhatCanNeverFitIsMalformed) {
  Engine& engine = Start({.memory_bytes = 2 * kMiB});
  const SubmittedTile first(engine, {1, "0", "0", 512});
  EXPECT_THAT(RenderOn(engine, TileSpec{1, "1", "0", 512}),
              StatusIs(StatusCode::kResourceExhausted, HasSubstr("--memory-mb")));
  const auto never = StatusIs(StatusCode::kInvalidArgument, HasSubstr("--memory-mb is 2"));
  EXPECT_THAT(RenderOn(engine, TileSpec{1, "1", "0", 1024}), never);
  EXPECT_THAT(RenderOn(engine, View("0", "0", "1", 65536, 100)), never);
}

TEST_F(EngineTest, WorkStopsWhenItsTimeoutComes) {
  Engine& engine = Start({.now = clock_.source()});
  SubmittedTile tile(engine, SmallTile(1));
  const auto frame = Open(TallFrame());
  clock_.Advance(engine.options().frame_timeout, engine);
  EXPECT_THAT(tile.Wait(), StatusIs(StatusCode::kDeadlineExceeded, HasSubstr("--tile-timeout")));
  EXPECT_THAT(ReadAll(*frame),
              StatusIs(StatusCode::kDeadlineExceeded, HasSubstr("--frame-timeout")));
  EXPECT_EQ(device_->Take(), nullptr);
}

TEST_F(EngineTest, ShortTimeoutIsNotHiddenBehindALongOne) {
  Engine& engine = Start({.now = clock_.source()});
  const auto frame = Open(TallFrame());
  SubmittedTile tile(engine, SmallTile(1));
  clock_.Advance(engine.options().tile_timeout, engine);
  EXPECT_THAT(tile.Wait(), StatusIs(StatusCode::kDeadlineExceeded));
  EXPECT_NE(device_->Take(), nullptr);
}

TEST_F(EngineTest, DeviceFailureFailsOpenAndLaterRequests) {
  absl::Status reported;
  Engine& engine =
      Start({.on_device_failure = [&](const absl::Status& status) { reported = status; }});
  SubmittedTile tile(engine, SmallTile(1));
  const auto frame = Open(TallFrame());
  device_->Fail(absl::UnavailableError("smoke"));
  const auto failed = StatusIs(StatusCode::kUnavailable, "smoke");
  EXPECT_THAT(reported, failed);
  EXPECT_THAT(tile.Wait(), failed);
  EXPECT_THAT(ReadAll(*frame), failed);
  EXPECT_THAT(RenderOn(engine, SmallTile(2)), failed);
}

using TileCacheTest = EngineTest;

TEST_F(TileCacheTest, HundredIdenticalRequestsCauseOneRender) {
  Engine& engine = Start();
  std::list<SubmittedTile> tiles;
  for (int i = 0; i < 100; ++i) tiles.emplace_back(engine, SmallTile(6));
  EXPECT_EQ(device_->ComputeAll(), 1);
  const std::string expected = RenderOnCpu(SmallTile(6)).bytes;
  int cached = 0;
  for (SubmittedTile& tile : tiles) {
    const Rendered rendered = tile.Wait().value();
    EXPECT_TRUE(rendered.bytes == expected);
    cached += rendered.report.cached;
  }
  EXPECT_EQ(cached, 99);
  EXPECT_EQ(engine.activity().requests, 100);
  EXPECT_EQ(engine.activity().renders, 1);
}

TEST_F(TileCacheTest, SharedRenderStopsOnlyWhenEveryCallerHasGone) {
  Engine& engine = Start();
  SubmittedTile first(engine, SmallTile(6));
  SubmittedTile second(engine, SmallTile(6));
  first.Cancel();
  EXPECT_THAT(first.Wait(), StatusIs(StatusCode::kCancelled));
  EXPECT_NE(device_->TakeTurn(), nullptr);
  second.Cancel();
  EXPECT_EQ(device_->TakeTurn(), nullptr);

  SubmittedTile third(engine, SmallTile(6));
  SubmittedTile fourth(engine, SmallTile(6));
  third.Cancel();
  EXPECT_EQ(device_->ComputeAll(), 1);
  EXPECT_THAT(fourth.Wait(), IsOk());
}

TEST_F(TileCacheTest, IsKeyedOnTheResolvedRequest) {
  const auto engine = CpuEngine();
  const auto cached = [&](const TileSpec& tile) { return RenderOn(*engine, tile)->report.cached; };
  EXPECT_FALSE(cached({2, "1", "1"}));
  EXPECT_TRUE(
      cached({2, " +01", "1", 256, {.iterations = 1500, .palette = "Dusk", .period = 512}}));
  EXPECT_FALSE(cached({2, "1", "1", 128}));
  EXPECT_FALSE(cached({2, "1", "1", 256, {.iterations = 1501}}));
  EXPECT_FALSE(cached({2, "1", "1", 256, {.offset = 1e-9}}));
  EXPECT_FALSE(cached({2, "1", "1", 256, {.format = Format::kPng8}}));
  EXPECT_FALSE(cached({2, "1", "1", 256, {.shading = Shading::kBanded}}));
  EXPECT_FALSE(cached({2, "1", "1", 256, kCounts}));
  EXPECT_TRUE(cached({2, "1", "1", 256, {.format = Format::kCounts, .palette = "ink"}}));
}

TEST_F(TileCacheTest, StaysWithinItsBytesAndKeepsWhatIsUsed) {
  constexpr int64_t kCapacity = 100'000;  // Five tiles of counts.
  const auto engine = CpuEngine({.cache_bytes = kCapacity});
  const auto cached = [&](int x) {
    return RenderOn(*engine, TileSpec{5, std::to_string(x), "3", 64, kCounts})->report.cached;
  };
  EXPECT_FALSE(cached(0));
  for (int x = 1; x < 32; ++x) {
    EXPECT_FALSE(cached(x));
    EXPECT_TRUE(cached(0));
    EXPECT_LE(engine->activity().cache_bytes, kCapacity);
  }
  EXPECT_GT(engine->activity().cache_bytes, kCapacity / 2);
  EXPECT_TRUE(cached(31));
  EXPECT_FALSE(cached(1));
}

TEST_F(TileCacheTest, CanBeTurnedOff) {
  Engine& engine = Start({.cache_bytes = 0});
  SubmittedTile first(engine, SmallTile(6));
  SubmittedTile second(engine, SmallTile(6));
  EXPECT_EQ(device_->ComputeAll(), 2);
  EXPECT_FALSE(second.Wait()->report.cached);
  EXPECT_EQ(engine.activity().cache_bytes, 0);
}

TEST(EngineStressTest, ServesWhatIsNotCancelledAmongCancellations) {
  const auto engine = CpuEngine({.threads = 3, .cache_bytes = 20'000});
  std::vector<std::jthread> callers;
  callers.reserve(4);
  for (int caller = 0; caller < 4; ++caller) {
    callers.emplace_back([&engine, caller] {
      for (int i = 0; i < 100; ++i) {
        SubmittedTile tile(*engine, SmallTile(i % 7));
        const auto frame = engine->RenderFrame(MustPlan(View("0", "1", "1", 300, 20)));
        if ((i + caller) % 3 == 0) continue;  // Leaving cancels both.
        EXPECT_THAT(tile.Wait(), IsOk());
        EXPECT_THAT(ReadAll(**frame), IsOk());
      }
    });
  }
  callers.clear();
  EXPECT_EQ(engine->activity().open_requests, 0);
}

}  // namespace
}  // namespace mandel
