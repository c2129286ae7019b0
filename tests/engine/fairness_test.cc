// One heavy caller cannot hold up the others.

#include <chrono>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "tests/engine/manual_device.h"
#include "tests/engine/rig.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;

const Caller kHeavy = {"192.0.2.1"};
const Caller kStranger = {"192.0.2.2"};

// A request's iteration limit is its mark. No patch ends unless the test computes it.
class FairnessTest : public testing::Test {
 protected:
  void Start(Engine::Options options = {.cache_bytes = 0}) {
    auto device = std::make_unique<ManualDevice>();
    device_ = device.get();
    options.now = clock_.source();
    engine_ = EngineOn(std::move(device), options);
  }

  SubmittedTile& Submit(const Caller& caller, int mark, int size = 64) {
    return tiles_.emplace_back(*engine_, TileSpec{0, "0", "0", size, {.iterations = mark}}, caller);
  }

  // Submits tiles until one is refused, and returns how many were not.
  int SubmitUntilRefused(const Caller& caller) {
    int accepted = 0;
    while (!Submit(caller, 1).done()) ++accepted;
    return accepted;
  }

  // Gives so many turns of one slice, and counts those of each mark.
  std::map<uint32_t, int> Run(int turns) const {
    std::map<uint32_t, int> by_mark;
    for (int i = 0; i < turns; ++i) ++by_mark[NextMark()];
    return by_mark;
  }
  uint32_t NextMark() const { return device_->TakeTurn()->task.patch->patch().sampling.limit; }

  ManualClock clock_;
  ManualDevice* device_ = nullptr;
  std::unique_ptr<Engine> engine_;
  std::list<SubmittedTile> tiles_;
};

TEST_F(FairnessTest, AddressesGetEqualTimeHoweverManyRequestsEachHas) {
  Start();
  for (int i = 0; i < 100; ++i) Submit(kHeavy, 1);
  Submit(kStranger, 2);
  EXPECT_NEAR(Run(2000)[2], 1000, 20);
}

TEST_F(FairnessTest, TokensGetEqualTimeAndSoDoTheAddressesOfEach) {
  Start();
  Submit({kHeavy.address, 7}, 1);
  Submit({kHeavy.address, 8}, 2);
  Submit({kStranger.address, 8}, 3);
  std::map<uint32_t, int> turns = Run(2000);
  EXPECT_NEAR(turns[1], 1000, 20);
  EXPECT_NEAR(turns[2], 500, 20);
}

TEST_F(FairnessTest, CheapTileGoesAtOnceBesideSlowOnesOfAnyAddresses) {
  for (const int addresses : {1, 3, 16}) {
    for (const std::string own : {"0", "another"}) {
      tiles_.clear();
      Start();
      for (int i = 0; i < 64; ++i) Submit({std::to_string(i % addresses)}, 1);
      Run(5000);
      Submit({own}, 2);
      EXPECT_EQ(Run(6)[2], 6) << addresses << " addresses, and its own is " << own;
    }
  }
}

TEST_F(FairnessTest, ShortTilesOfACallerKeepTheirOrderButTheLastHasSomeTurns) {
  Start();
  for (const int mark : {1, 2, 3, 4}) Submit(kHeavy, mark, 256);
  std::vector<uint32_t> marks;
  while (const auto patch = device_->Take(256 * 128))
    marks.push_back(patch->patch().sampling.limit);
  EXPECT_THAT(marks, ElementsAre(1, 1, 2, 4, 2, 3, 3, 4));
}

TEST_F(FairnessTest, ConnectionsOfAnAddressTakeTurnsToAddToItsLine) {
  Start();
  for (int i = 0; i < 100; ++i) Submit({kHeavy.address, 0, 1}, 1);
  for (int i = 0; i < 30; ++i) device_->Take();
  for (int i = 0; i < 100; ++i) Submit({kHeavy.address, 0, 2}, 2);
  int seconds_tiles = 0;
  for (int i = 0; i < 40; ++i) seconds_tiles += device_->Take()->patch().sampling.limit == 2;
  EXPECT_NEAR(seconds_tiles, 25, 2);
}

TEST_F(FairnessTest, CallerThatCouldNotUseItsTurnsSavesUpLittle) {
  Start();
  Submit(kHeavy, 1, 256);
  Submit(kStranger, 2, 256);
  const Demand one_at_a_time = {.max_samples = 128 * 128, .max_turns_per_job = 1};
  auto held = device_->TakeTurn(one_at_a_time);
  const uint32_t refused = held->task.patch->patch().sampling.limit;
  for (int i = 0; i < 5000; ++i) device_->TakeTurn(one_at_a_time);
  held.reset();
  EXPECT_NEAR(Run(200)[refused], 100, 20);
}

TEST_F(FairnessTest, FrameGetsAnEighthBesideItsOwnCallersTiles) {
  Start();
  Submit(kHeavy, 1);
  const auto frame =
      engine_->RenderFrame(MustPlan(View("0", "0", "1", 8, 8, {.iterations = 2})), kHeavy);
  Run(100);
  EXPECT_NEAR(Run(800)[2], 100, 5);
}

TEST_F(FairnessTest, SharedTileTakesTheTurnsOfWhoeverJoinsItAndEachHasItsOwnTimeout) {
  Start({.tile_timeout = seconds(10)});
  for (int mark = 1; mark <= 50; ++mark) Submit(kHeavy, mark);
  SubmittedTile& first = tiles_.back();
  clock_.Advance(seconds(9), *engine_);
  SubmittedTile& joiner = Submit(kStranger, 50);
  EXPECT_EQ(Run(4)[50], 2);

  clock_.Advance(seconds(2), *engine_);
  EXPECT_THAT(first.Wait(), StatusIs(StatusCode::kDeadlineExceeded));
  EXPECT_EQ(first.waited(), seconds(11));
  EXPECT_EQ(joiner.waited(), seconds(2));
  device_->ComputeAll();
  EXPECT_THAT(joiner.Wait(), IsOk());
}

TEST_F(FairnessTest, TimeInATurnIsNotWaiting) {
  Start();
  SubmittedTile& tile = Submit(kHeavy, 1);
  clock_.Advance(seconds(1), *engine_);
  auto turn = device_->TakeTurn();
  clock_.Advance(seconds(10), *engine_);
  turn.reset();
  clock_.Advance(seconds(2), *engine_);
  device_->ComputeAll();
  EXPECT_EQ(tile.Wait()->report.queue_time, seconds(3));
}

TEST_F(FairnessTest, StreamForShortWorkGetsOnlyThatAndOnlyInItsTurn) {
  Start();
  const Demand short_only = {.max_samples = 1 << 20, .short_only = true};
  Submit(kHeavy, 1);
  Run(100);
  EXPECT_EQ(device_->TakeTurn(short_only), nullptr);
  for (int i = 0; i < 100; ++i) Submit(kStranger, 2);
  int turns = 0;
  while (device_->TakeTurn(short_only)) ++turns;
  EXPECT_THAT(turns, testing::AllOf(testing::Gt(0), testing::Lt(40)));
  EXPECT_GT(Run(4)[1], 0);
}

TEST_F(FairnessTest, WithNoSpareMemoryARenderRunsOnePatchAtATime) {
  const Banding banding(MustPlan(TileSpec{0, "0", "0", 256, {.iterations = 1}}), 1 << 30);
  Start({.memory_bytes = banding.memory_bytes});
  SubmittedTile& tile = Submit(kHeavy, 1, 256);
  const Demand demand = {WorkerPool::kPatchSamples, WorkerPool::kProgressBytes};
  while (const auto turn = device_->TakeTurn(demand)) {
    EXPECT_EQ(device_->TakeTurn(demand), nullptr);
    ManualDevice::Compute(*std::exchange(turn->task, {}).patch);
  }
  EXPECT_THAT(tile.Wait(), IsOk());
}

TEST_F(FairnessTest, LongCoordinatesCountAsMemory) {
  Start();
  const auto reserved = [&](size_t digits) {
    const std::string part = "0." + std::string(digits, '3');
    const auto frame = engine_->RenderFrame(MustPlan(View(part, part, "1", 8, 8)));
    return engine_->activity().reserved_bytes;
  };
  EXPECT_GT(reserved(16'000) - reserved(1), 2 * 2 * 16'000);
}

TEST_F(FairnessTest, LoneAddressGetsTheWholeQueue) {
  Start({.max_queued = 64});
  EXPECT_EQ(SubmitUntilRefused(kHeavy), 64);
}

TEST_F(FairnessTest, EndOfTheQueueIsKeptForLightAddresses) {
  Start({.max_queued = 64});
  Submit(kStranger, 1).Cancel();
  EXPECT_EQ(SubmitUntilRefused(kHeavy), 56);
  EXPECT_EQ(SubmitUntilRefused(kStranger), 3);
  EXPECT_THAT(tiles_.back().Wait(),
              StatusIs(StatusCode::kResourceExhausted, HasSubstr("--max-queued")));
}

TEST_F(FairnessTest, FramesLeaveMemoryForTiles) {
  Start({.memory_bytes = 64 << 20});
  std::vector<std::unique_ptr<PictureStream>> frames;
  for (const int side : {2048, 256, 32}) {
    while (true) {
      auto frame = engine_->RenderFrame(MustPlan(View("0", "0", "1", side, side)), kHeavy);
      if (!frame.ok()) break;
      frames.push_back(*std::move(frame));
    }
  }
  EXPECT_FALSE(Submit(kHeavy, 1, 512).done());
  EXPECT_THAT(engine_->RenderFrame(MustPlan(View("0", "0", "1", 512, 512)), kStranger), IsOk());
}

}  // namespace
}  // namespace mandel
