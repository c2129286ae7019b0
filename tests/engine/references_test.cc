// How reference orbits and searches share the engine.

#include <algorithm>
#include <chrono>
#include <future>
#include <list>
#include <string>
#include <thread>

#include "gmock/gmock.h"
#include "tests/engine/manual_device.h"
#include "tests/engine/rig.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

// At the cusp, an orbit neither settles nor spreads for millions of steps.
FrameSpec EndlessOrbit(const std::string& radius = "1e-9000") {
  return View("0.25", "1e-30", radius, 8, 8, {.iterations = 10'000'000});
}

class ReferencesTest : public testing::Test {
 protected:
  std::unique_ptr<Assignment> AwaitPatch() const {
    while (true) {
      if (auto patch = device_->Take()) return patch;
      std::this_thread::yield();
    }
  }

  ManualDevice* device_ = new ManualDevice;
  std::unique_ptr<Engine> engine_ = EngineOn(std::unique_ptr<Device>(device_));
};

TEST_F(ReferencesTest, TilesOfABlockShareOneOrbitWhateverTheirSizeAndLimit) {
  const SubmittedTile first(*engine_, DeepTile(300, 0, 0));
  const SubmittedTile second(*engine_, DeepTile(300, 15, 3, 128));
  const auto reference = AwaitPatch()->patch().reference;
  EXPECT_EQ(AwaitPatch()->patch().reference, reference);
  const SubmittedTile later(*engine_, DeepTile(300, 7, 7));
  EXPECT_EQ(AwaitPatch()->patch().reference, reference);
  TileSpec higher = DeepTile(300, 1, 1);
  higher.options.iterations = 1'000'000'000'000;
  const SubmittedTile other_limit(*engine_, higher);
  EXPECT_EQ(AwaitPatch()->patch().reference, reference);
  const SubmittedTile next_block(*engine_, DeepTile(300, 16, 0));
  EXPECT_NE(AwaitPatch()->patch().reference, reference);
}

TEST(DeepEngineTest, PixelsDependOnNeitherOrderNorCacheState) {
  const auto engine = CpuEngine({.threads = 3, .cache_bytes = 0});
  std::list<SubmittedTile> warm;
  for (int i = 0; i < 8; ++i) warm.emplace_front(*engine, DeepTile(150, i % 4 - 2, i / 4 - 1));
  for (int i = 0; i < 8; ++i, warm.pop_back()) {
    const std::string cold = RenderOnCpu(DeepTile(150, i % 4 - 2, i / 4 - 1)).bytes;
    EXPECT_TRUE(warm.back().Wait()->bytes == cold);
    EXPECT_TRUE(RenderOn(*engine, DeepTile(150, i % 4 - 2, i / 4 - 1))->bytes == cold);
  }
}

// Its numbers are long enough to share between two threads at first, and later are not.
TEST(DeepEngineTest, OrbitIsTheSameOnAnyNumberOfThreads) {
  const FrameSpec view = View("0", "1", "1e-4000", 16, 16, kCounts);
  const std::string alone = RenderOnCpu(view).bytes;
  for (const int threads : {2, 4}) {
    EXPECT_TRUE(RenderOn(*CpuEngine({.threads = threads}), view)->bytes == alone);
  }
}

TEST(DeepEngineTest, LongOrbitReportsProgressAndHoldsNobodyUp) {
  const auto engine = CpuEngine();
  const auto frame = engine->RenderFrame(MustPlan(EndlessOrbit())).value();
  const Piece first = ReadPiece(*frame).get().value();
  EXPECT_EQ(first.progress, 0);
  EXPECT_GT(first.reference_steps, 0U);
  EXPECT_THAT(RenderOn(*engine, TileSpec{3, "5", "2"}), IsOk());
  EXPECT_THAT(RenderOn(*engine, DeepTile(100, 0, 0)), IsOk());
  EXPECT_GT(ReadPiece(*frame).get()->reference_steps, first.reference_steps);
}

TEST(DeepEngineTest, OrbitThatOutlastsItsTimeoutStopsAndFreesItsMemory) {
  ManualClock clock;
  const auto engine = CpuEngine({.now = clock.source()});
  auto frame = engine->RenderFrame(MustPlan(EndlessOrbit())).value();
  ASSERT_GT(ReadPiece(*frame).get()->reference_steps, 0U);
  clock.Advance(engine->options().frame_timeout, *engine);
  EXPECT_THAT(ReadAll(*frame), StatusIs(StatusCode::kDeadlineExceeded));
  frame.reset();
  while (engine->activity().reserved_bytes > 0) std::this_thread::yield();
}

TEST(DeepEngineTest, OrbitThatOutgrowsTheMemoryIsRefusedAndOthersAreStillServed) {
  const auto engine = CpuEngine({.memory_bytes = 2 << 20});
  EXPECT_THAT(RenderOn(*engine, EndlessOrbit("1e-80")),
              StatusIs(StatusCode::kInvalidArgument, HasSubstr("outgrew --memory-mb 2")));
  EXPECT_EQ(engine->activity().reserved_bytes, 0);
  EXPECT_THAT(RenderOn(*engine, DeepTile(100, 0, 0)), IsOk());
}

TEST(DeepEngineTest, OrbitIsBusyOnlyIfItCouldFitOnceOthersHaveGone) {
  const auto engine = CpuEngine({.memory_bytes = 8 << 20});
  FrameSpec fits = EndlessOrbit("1e-80");
  fits.options.iterations = 100'000;
  auto other = engine->RenderFrame(MustPlan(View("9", "0", "1", 32'768, 64, kCounts)), {"other"});
  ASSERT_GT(engine->activity().reserved_bytes, 4 << 20);
  EXPECT_THAT(RenderOn(*engine, EndlessOrbit("1e-80")),
              StatusIs(StatusCode::kInvalidArgument, HasSubstr("outgrew --memory-mb 8")));
  EXPECT_THAT(RenderOn(*engine, fits), StatusIs(StatusCode::kResourceExhausted));
  other->reset();
  EXPECT_THAT(RenderOn(*engine, fits), IsOk());
}

TEST(DeepEngineTest, OrbitLeavesTheMemoryThatIsKeptForSmallCallers) {
  const auto engine = CpuEngine({.memory_bytes = 16 << 20});
  const auto frame = engine->RenderFrame(MustPlan(EndlessOrbit("1e-80"))).value();
  auto end = std::async(std::launch::async, [&] { return ReadAll(*frame); });
  int64_t most = 0;
  while (end.wait_for(Duration()) != std::future_status::ready) {
    most = std::max(most, engine->activity().reserved_bytes);
  }
  EXPECT_THAT(end.get(), StatusIs(StatusCode::kInvalidArgument));
  EXPECT_LE(most, 14 << 20);
}

TEST(DeepEngineTest, IdleReferencesGiveWayToARequest) {
  const Banding whole(MustPlan(TileSpec{0, "0", "0", 512}), 1 << 30);
  const auto engine = CpuEngine({.memory_bytes = whole.memory_bytes});
  ASSERT_THAT(RenderOn(*engine, DeepTile(100, 0, 0)), IsOk());
  // The worker has dropped its patch by the time that it has done another tile.
  ASSERT_THAT(RenderOn(*engine, TileSpec{0, "0", "0", 64}), IsOk());
  EXPECT_GT(engine->activity().reserved_bytes, 0);
  EXPECT_THAT(RenderOn(*engine, TileSpec{0, "0", "0", 512}), IsOk());
}

TEST(SearchTest, EndsWithItsResultItsCancellationOrItsTimeout) {
  const auto search = [](const FrameSpec::Centre& area, Duration wait, bool cancel) {
    ManualClock clock;
    const auto engine = CpuEngine({.now = clock.source()});
    std::promise<absl::StatusOr<Minibrot>> promise;
    std::future result = promise.get_future();
    const auto call = engine->FindMinibrot(
        SearchPlan::Create(SearchAround(area), {}).value(),
        [promise = std::move(promise)](absl::StatusOr<Minibrot> found) mutable {
          promise.set_value(std::move(found));
        });
    if (cancel) call->Cancel();
    clock.Advance(wait, *engine);
    result.wait();
    EXPECT_EQ(engine->activity().open_requests, 0);
    return result.get();
  };
  const auto endless = std::get<FrameSpec::Centre>(EndlessOrbit().view);
  EXPECT_EQ(search({"0", "1", "1e-100"}, {}, false)->period(), 267U);
  EXPECT_THAT(search(endless, {}, true), StatusIs(StatusCode::kCancelled));
  EXPECT_THAT(search(endless, std::chrono::hours(1), false),
              StatusIs(StatusCode::kDeadlineExceeded));
}

}  // namespace
}  // namespace mandel
