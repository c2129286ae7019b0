// One heavy caller cannot starve the others.

#include <latch>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "server/engine/background_tasks.h"
#include "tests/engine/manual_device.h"
#include "tests/engine/rig.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;

const Caller kHeavy = {"192.0.2.1", 1};
const Caller kNeighbour = {"192.0.2.1", 2};
const Caller kStranger = {"192.0.2.2", 1};

class FairnessTest : public testing::Test {
 protected:
  void Start(Engine::Options options = {}) {
    auto device = std::make_unique<ManualDevice>();
    device_ = device.get();
    options.cache_bytes = 0;
    engine_ = EngineOn(std::move(device), options);
  }

  // The tile's iteration limit is its mark.
  SubmittedTile& Submit(const Caller& caller, int mark, int size = 64) {
    return tiles_.emplace_back(*engine_, TileSpec{0, "0", "0", size, {.iterations = mark}}, caller);
  }

  // Submits tiles until one is refused, and returns how many were not.
  int SubmitUntilRefused(const Caller& caller) {
    int accepted = 0;
    while (!Submit(caller, 1).done()) ++accepted;
    return accepted;
  }

  std::vector<uint32_t> MarksInOrder(int64_t max_samples = 1 << 20) const {
    std::vector<uint32_t> marks;
    while (const auto patch = device_->Take(Lane::kTile, max_samples)) {
      marks.push_back(patch->patch().sampling.limit);
    }
    return marks;
  }

  ManualDevice* device_ = nullptr;
  std::unique_ptr<Engine> engine_;
  std::list<SubmittedTile> tiles_;
};

TEST_F(FairnessTest, AddressesTakeTurnsAndSoDoTheirConnections) {
  Start();
  for (const int mark : {10, 11, 12, 13}) Submit(kHeavy, mark);
  for (const int mark : {20, 21}) Submit(kNeighbour, mark);
  for (const int mark : {30, 31, 32}) Submit(kStranger, mark);
  EXPECT_EQ(engine_->activity().waiting_tiles, 9);
  EXPECT_THAT(MarksInOrder(), ElementsAre(10, 30, 20, 31, 11, 32, 21, 12, 13));
  EXPECT_EQ(engine_->activity().waiting_tiles, 0);
}

TEST_F(FairnessTest, ConnectionsWithOneTileEachAreServedInOrder) {
  Start();
  for (const int port : {1, 2, 3}) Submit({"192.0.2.1", port}, port, 256);
  EXPECT_THAT(MarksInOrder(256 * 128), ElementsAre(1, 1, 2, 2, 3, 3));
}

TEST_F(FairnessTest, LargeTileGivesWayAfterAnOrdinaryTilesWorth) {
  Start();
  Submit(kHeavy, 1, 512);
  Submit(kStranger, 2);
  Submit(kStranger, 3);
  EXPECT_THAT(MarksInOrder(256 * 128), ElementsAre(1, 1, 1, 1, 2, 1, 1, 1, 1, 3));
}

TEST_F(FairnessTest, BusyConnectionsLeaveRoomForAnotherOfTheirAddress) {
  Start();
  std::vector<std::unique_ptr<Assignment>> held;
  for (int i = 0; i < 100; ++i) Submit({kHeavy.address, 10 + i % 4}, 1);
  device_->FillUp(Lane::kTile, 32, held);
  Submit(kNeighbour, 2);
  device_->FillUp(Lane::kTile, 32, held);
  EXPECT_EQ(held.back()->patch().sampling.limit, 2U);
}

TEST_F(FairnessTest, NobodyFillsADevice) {
  Start();
  std::vector<std::unique_ptr<Assignment>> held;
  for (int i = 0; i < 100; ++i) Submit(kHeavy, 1);
  device_->FillUp(Lane::kTile, 45, held);
  EXPECT_EQ(held.size(), 36U);
  for (int port = 2; port < 100; ++port) Submit({kHeavy.address, port}, 2);
  device_->FillUp(Lane::kTile, 45, held);
  EXPECT_EQ(held.size(), 42U);
  Submit(kStranger, 3);
  device_->FillUp(Lane::kTile, 45, held);
  EXPECT_EQ(held.back()->patch().sampling.limit, 3U);

  held.clear();
  device_->FillUp(Lane::kTile, 45, held);
  EXPECT_EQ(held.size(), 42U) << "Patches that have ended no longer count";
}

TEST_F(FairnessTest, LoneAddressGetsTheWholeQueue) {
  Start({.max_queued = 64});
  EXPECT_EQ(SubmitUntilRefused(kHeavy), 64);
}

TEST_F(FairnessTest, EndOfTheQueueIsKeptForLightAddresses) {
  Start({.max_queued = 64});
  Submit(kStranger, 1).Cancel();
  EXPECT_EQ(SubmitUntilRefused(kHeavy), 56);
  EXPECT_EQ(SubmitUntilRefused(kNeighbour), 0);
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

TEST(CpuFairnessTest, CheapTilePassesAnotherConnectionsFloodOfEndlessOnes) {
  const auto engine = CpuEngine({.cache_bytes = 0});
  std::list<SubmittedTile> endless;
  for (int i = 0; i < 100; ++i) endless.emplace_back(*engine, EndlessTile(256), kHeavy);
  // One after another, for long enough that the flood takes all that it may.
  for (int i = 0; i < 30; ++i) {
    ASSERT_THAT(SubmittedTile(*engine, {3, "3", "2", 64}, kNeighbour).Wait(), IsOk());
  }
  EXPECT_FALSE(endless.front().done());
}

TEST(BackgroundTasksTest, AddressesTakeTurnsHoweverManyBackgroundTasksEachHas) {
  WorkerPool workers(1);
  BackgroundTasks background(workers);
  std::latch posted(1), done(6);
  std::string order;
  workers.Post(Lane::kFrame, [&] { posted.wait(); });
  for (const char* address : {"a", "a", "a", "a", "b", "b"}) {
    background.Post(address, [&, address] { order += address, done.count_down(); });
  }
  posted.count_down();
  done.wait();
  workers.Stop();
  EXPECT_EQ(order, "ababaa");
}

}  // namespace
}  // namespace mandel
