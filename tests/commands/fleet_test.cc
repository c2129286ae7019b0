// Several real servers on loopback.

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <memory>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "client/client.h"
#include "gmock/gmock.h"
#include "tests/commands/rig.h"

namespace mandel {
namespace {

// A view with no interior, whose time goes almost wholly on iterating.
const std::string kCostlyFrame =
    "mandel frame --re -0.743643887037158704752 --im 0.131825904205311970493 --radius 1.2e-10 "
    "--iterations 20000 --size 2048 ";

constexpr absl::Duration kPollInterval = absl::Milliseconds(10);

class FleetTest : public CommandTest {
 protected:
  // Returns the list of their addresses.
  std::string Start(int replicas) {
    for (int i = 0; i < replicas; ++i) {
      std::unique_ptr<ServerProcess> server = StartServer(flags_);
      addresses_.push_back(server->address());
      servers_.push_back(std::move(server));
    }
    return absl::StrJoin(addresses_, ",");
  }

  void Restart(int replica) {
    servers_[replica]->Signal(SIGTERM);
    EXPECT_EQ(servers_[replica]->Wait().status, 0);
    servers_[replica] = RestartServer(addresses_[replica], flags_);
  }

  // Waits until a replica has had so many requests, and is at work.
  void AwaitRequests(int replica, uint64_t count) const {
    const Client client = Client::Create({.server = addresses_[replica]}).value();
    const absl::Time deadline = absl::Now() + absl::Minutes(1);
    for (v1::Activity now; now.requests() < count || now.open_requests() == 0;
         now = client.GetServerInfo().value().activity()) {
      ASSERT_TRUE(absl::Now() < deadline && !HasFailure());
      absl::SleepFor(kPollInterval);
    }
  }

  const Arguments flags_ = {"--threads", "1", "--cache-mb", "0"};
  std::vector<std::string> addresses_;
  std::vector<std::unique_ptr<Process>> servers_;
};

TEST_F(FleetTest, ARollingRestartUnderLoadCausesNoClientError) {
  const Client client = Client::Create({.server = Start(3)}).value();
  std::atomic<int> tiles = 0;
  std::vector<std::jthread> users(6);
  for (std::jthread& user : users) {
    user = std::jthread([&](const std::stop_token& stop) {
      while (!stop.stop_requested() && !HasFailure()) {
        v1::RenderTileRequest tile;
        tile.set_z(6);
        tile.set_x(std::to_string(20 + tiles++ % 32));
        tile.set_y("24");
        EXPECT_EQ(client.RenderTile(tile, absl::Minutes(1)).status(), absl::OkStatus());
      }
    });
  }
  for (int replica = 0; replica < 3; ++replica) {
    ASSERT_NO_FATAL_FAILURE(AwaitRequests(replica, 100));
    ASSERT_NO_FATAL_FAILURE(Restart(replica));
    ASSERT_NO_FATAL_FAILURE(AwaitRequests(replica, 100));
  }
  users.clear();
  std::printf("%d tiles\n", tiles.load());
}

TEST_F(FleetTest, KillingAReplicaInTheMiddleOfAFrameChangesNoPixel) {
  Shell split(kCostlyFrame + "-o split.png", folder_, Start(3));
  ASSERT_NO_FATAL_FAILURE(AwaitRequests(1, 5));
  servers_[1]->Signal(SIGKILL);
  ASSERT_THAT(split.Wait(), Exits(0, ""));
  ASSERT_THAT(Run(kCostlyFrame + "-o whole.png", addresses_[0]), Exits(0, ""));
  EXPECT_TRUE(Decode("split.png").pixels == Decode("whole.png").pixels);
  EXPECT_EQ(Decode("split.png").record, Decode("whole.png").record);
}

// It needs two idle cores, and a frame long enough that starting the client does not count.
TEST_F(FleetTest, TwoReplicasAreNearlyTwiceAsFastAsOne) {
  const std::string both = Start(2);
  const auto seconds_on = [&](const std::string& server) {
    const absl::Time start = absl::Now();
    EXPECT_THAT(Run(kCostlyFrame + "--size 4096 -o out.png", server), Exits(0, ""));
    return absl::ToDoubleSeconds(absl::Now() - start);
  };
  std::vector<double> speedups;
  for (int round = 0; round < 3; ++round) {
    const double one = seconds_on(addresses_[0]);
    const double two = seconds_on(both);
    std::printf("One replica %.2f s, two %.2f s: %.2f times as fast\n", one, two, one / two);
    speedups.push_back(one / two);
  }
  std::ranges::sort(speedups);
  EXPECT_GE(speedups[1], 1.7);
}

// The parameters are the poster's size and the number of replicas.
class PosterTest : public FleetTest,
                   public testing::WithParamInterface<std::tuple<std::string, int>> {};

TEST_P(PosterTest, IsAValidPngMadeInBoundedMemory) {
  constexpr double kMostMib = 256;
  const auto& [size, replicas] = GetParam();
  const std::string servers = Start(replicas);
  const double idle_mib = servers_[0]->peak_memory_mib();
  Process client({"client/mandel", "--server", servers, "frame", "--re", "-0.75", "--im", "0",
                  "--radius", "1.25", "--iterations", "50", "--size", size, "--dpi", "300", "-o",
                  folder_.Path("poster.png")});
  double client_mib = 0;
  while (const double mib = client.peak_memory_mib()) {
    client_mib = mib;
    absl::SleepFor(kPollInterval);
  }
  const Ending ending = client.Wait();
  ASSERT_EQ(ending.status, 0) << ending.err;
  std::printf("Client: %.0f MiB, %.2f s of CPU\n", client_mib, ending.cpu_seconds);
  EXPECT_THAT(client_mib, testing::AllOf(testing::Gt(0), testing::Lt(kMostMib)));
  for (const auto& server : servers_) {
    const double mib = server->peak_memory_mib() - idle_mib;
    std::printf("Server: %.0f MiB above idle, %.2f s of CPU\n", mib, server->cpu_seconds());
    EXPECT_LT(mib, kMostMib);
  }
  const Ending check = Run("pngcheck poster.png && pngcheck -v poster.png | grep pHYs", servers);
  EXPECT_EQ(check.status, 0) << check.out;
  EXPECT_THAT(check.out, testing::AllOf(testing::HasSubstr(size), testing::HasSubstr("300 dpi")));
  EXPECT_THAT(Run("mandel frame --from poster.png --size 64x48 -o small.png", servers),
              Exits(0, ""));
}

INSTANTIATE_TEST_SUITE_P(Small, PosterTest,
                         testing::Combine(testing::Values("4252x3032"), testing::Values(1, 2)));
INSTANTIATE_TEST_SUITE_P(Full, PosterTest,
                         testing::Combine(testing::Values("42520x30324"), testing::Values(1, 2)));

}  // namespace
}  // namespace mandel
