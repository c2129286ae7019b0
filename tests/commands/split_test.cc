#include <atomic>
#include <latch>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/in_order.h"
#include "client/replicas.h"
#include "gmock/gmock.h"
#include "tests/commands/relay.h"
#include "tests/commands/rig.h"

namespace mandel {
namespace {

using testing::ElementsAre;

const std::string kFrame = "mandel frame --re -0.75 --im 0.3 --radius 1 --iterations 30 ";

TEST(InOrderTest, FillsItsWindowBehindASlowItemAndNoMore) {
  constexpr int kWindow = 5;
  std::latch window_full(kWindow);
  std::atomic<int> taken = 0;
  const auto make = [&](int index, const std::stop_token&) {
    EXPECT_LT(index, taken + kWindow);
    if (index < kWindow) window_full.count_down();
    if (index == 0) window_full.wait();
    return std::to_string(index);
  };
  const auto take = [&](const std::string& item) {
    EXPECT_EQ(item, std::to_string(taken++));
    return absl::OkStatus();
  };
  EXPECT_EQ(RunInOrder(200, {.workers = 3, .window = kWindow}, make, take), absl::OkStatus());
  EXPECT_EQ(taken, 200);
}

TEST(InOrderTest, TheFirstErrorStopsTheRestAndIsTheResult) {
  const auto make = [](int index, const std::stop_token& stop) -> absl::StatusOr<std::string> {
    if (index == 2) return absl::InternalError("first");
    std::latch stopped(1);
    const std::stop_callback wake(stop, [&stopped] { stopped.count_down(); });
    stopped.wait();
    return absl::CancelledError();
  };
  const auto take = [](const std::string&) { return absl::OkStatus(); };
  EXPECT_EQ(RunInOrder(9, {.workers = 3, .window = 3}, make, take), absl::InternalError("first"));
}

TEST(ReplicasTest, AListCountsItsAddressesAndAHostCountsOnce) {
  EXPECT_EQ(CountReplicas("127.0.0.1:1, 127.0.0.1:2,[::1]:3"), 3);
  EXPECT_EQ(CountReplicas("127.0.0.1:1"), 1);
  EXPECT_EQ(CountReplicas("localhost:1"), 1);
}

class SplitTest : public CommandTest {
 protected:
  // Runs the command against two servers, and counts their calls.
  Ending RunOnTwo(const std::string& command, const FakeServer::Script& script) {
    const FakeServer first(script);
    const FakeServer second(script);
    Ending exit = Run(command, first.address() + "," + second.address());
    calls_ = {first.calls().size(), second.calls().size()};
    return exit;
  }

  void ExpectTheUnsplitPicture(const std::string& command, const FakeServer::Script& script) {
    ASSERT_THAT(Run(command + " -o whole"), Exits(0, ""));
    ASSERT_THAT(RunOnTwo(command + " -o split", script), Exits(0, ""));
    EXPECT_THAT(calls_, testing::Each(testing::Gt(1U))) << command;
    if (command.ends_with("counts")) {
      EXPECT_TRUE(folder_.Read("split") == folder_.Read("whole"));
      return;
    }
    const oracle::Picture whole = Decode("whole");
    const oracle::Picture split = Decode("split");
    EXPECT_TRUE(split.pixels == whole.pixels) << command;
    EXPECT_EQ(split.record, whole.record);
    EXPECT_EQ(split.indexed, whole.indexed);
    EXPECT_TRUE(split.srgb);
  }

  std::vector<size_t> calls_;
};

TEST_F(SplitTest, SamplesAndSixteenBitsJoinToo) {
  const std::string frame = "mandel frame --re 0 --im 1 --radius 1e-3 --size 1100x1000 --auto ";
  for (const std::string output : {"exr", "npy --channels smooth", "png --format png16"}) {
    const std::string extension = output.substr(0, 3);
    ASSERT_THAT(Run(absl::StrCat(frame, "-o one.", output)), Exits(0, ""));
    const auto other = StartServer();
    ASSERT_THAT(Run(absl::StrCat(frame, "-o two.", output), address() + "," + other->address()),
                Exits(0, ""));
    EXPECT_TRUE(extension == "png"
                    ? Decode("one.png").words == Decode("two.png").words
                    : folder_.Read("one." + extension) == folder_.Read("two." + extension));
  }
}

TEST_F(SplitTest, GivesTheUnsplitPixelsAndRecordInEveryFormat) {
  for (const char* flags :
       {"--size 1000 --dpi 300 --shading relief", "--size 65536x17 --format png8",
        "--size 1200x1100 --flip --region 7,9,1001,1003", "--size 1001 --format counts"}) {
    ExpectTheUnsplitPicture(kFrame + flags, Relay(address()));
  }
}

TEST_F(SplitTest, ALostPartIsRenderedAgain) {
  ExpectTheUnsplitPicture(kFrame + "--size 1000", LoseCalls(Relay(address()), {1, 9, 10}));
}

TEST_F(SplitTest, SmallOrFaultyFramesGoWhole) {
  EXPECT_THAT(RunOnTwo(kFrame + "--size 1000x999 -o out", Relay(address())), Exits(0, ""));
  EXPECT_EQ(calls_[0] + calls_[1], 1U);
  EXPECT_THAT(RunOnTwo(kFrame + "--size 2000 --region 0,1,2000,2000 -o out", Relay(address())),
              Exits(2, "region.height must be from 1 to 1999"));
}

TEST_F(SplitTest, PartsThatDoNotMatchOrKeepFailingLeaveTheEarlierFile) {
  folder_.Write("out", "earlier");
  const std::string command = kFrame + "--size 1000 -o out";
  const auto with_one_odd_part = [this](const FakeServer::Script& odd) {
    return [odd, relay = Relay(address())](const FakeCall& call, FakeReply& reply) {
      return (call.frame.region().y() == 320 ? odd : relay)(call, reply);
    };
  };
  EXPECT_THAT(RunOnTwo(command, with_one_odd_part(Relay(address(), 1))),
              Exits(1, "the servers have pixel versions"));
  EXPECT_THAT(RunOnTwo(command, with_one_odd_part(LoseCalls(Relay(address()), {1, 2, 3, 4}))),
              Exits(1, "the render failed: lost"));
  EXPECT_THAT(RunOnTwo(command, FakeServer::Serve("picture")), Exits(1, "cannot be joined"));
  EXPECT_THAT(folder_.Names(), ElementsAre("out"));
  EXPECT_EQ(folder_.Read("out"), "earlier");
}

TEST_F(SplitTest, PartsTakeTurnsOnAServerWithRoomForOne) {
  std::atomic<bool> full = false;
  const auto relay = Relay(address());
  ExpectTheUnsplitPicture(kFrame + "--size 1000", [&](const FakeCall& call, FakeReply& reply) {
    if (full.exchange(true)) return absl::ResourceExhaustedError("full");
    absl::Status status = relay(call, reply);
    full = false;
    return status;
  });
  EXPECT_THAT(RunOnTwo(kFrame + "--size 1000 -o out",
                       FakeServer::Fail(absl::ResourceExhaustedError("full"))),
              Exits(1, "full"));
}

}  // namespace
}  // namespace mandel
