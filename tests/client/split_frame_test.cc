#include <stop_token>
#include <string>
#include <thread>

#include "client/client.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/client/fake_server.h"
#include "tests/client/real_server.h"
#include "tests/oracle/picture.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

class SplitFrameTest : public RealServerTest {
 protected:
  static uint64_t RequestsAt(const ServerProcess& server) {
    return Client::Create({.server = server.address()})->GetServerInfo()->activity().requests();
  }

  const v1::RenderFrameRequest frame_ = Frame(1001, 1003);
};

TEST_F(SplitFrameTest, TwoServersShareAFrameWithTheSamePixelsAndRecord) {
  const ServerProcess other = StartServer();
  const Client both = Client::Create({.server = server_.address() + "," + other.address()}).value();
  std::string file;
  const v1::RenderInfo info = both.RenderSplitFrame(frame_, Into(file)).value();
  EXPECT_EQ(info.iterations(), 30);
  EXPECT_NE(info.number_type(), v1::NUMBER_TYPE_UNSPECIFIED);
  EXPECT_GT(RequestsAt(server_), 0);
  EXPECT_GT(RequestsAt(other), 0);

  const oracle::Picture split = oracle::DecodePng(file);
  const oracle::Picture whole = oracle::DecodePng(Render(frame_));
  EXPECT_TRUE(split.pixels == whole.pixels);
  EXPECT_EQ(split.record, whole.record);
}

TEST_F(SplitFrameTest, OneAddressMayStandForSeveralReplicas) {
  const auto split = [this](int replicas) {
    return client_.RenderSplitFrame(frame_, {}, absl::Minutes(1), {}, {.replicas = replicas});
  };
  EXPECT_THAT(split(0), IsOk());
  EXPECT_EQ(RequestsAt(server_), 1);
  EXPECT_THAT(split(3), IsOk());
  EXPECT_GT(RequestsAt(server_), 4);
  EXPECT_THAT(split(-1), StatusIs(absl::StatusCode::kInvalidArgument));
}

TEST_F(SplitFrameTest, AStopEndsEveryStrip) {
  const FakeServer server(FakeServer::Hang());
  const Client client = Client::Create({.server = server.address()}).value();
  std::stop_source stop;
  const std::jthread stopper([&] {
    server.AwaitCalls(2);
    stop.request_stop();
  });
  EXPECT_THAT(
      client.RenderSplitFrame(frame_, {}, absl::Minutes(1), stop.get_token(), {.replicas = 2}),
      StatusIs(absl::StatusCode::kCancelled));
  server.AwaitEnded(2);
}

}  // namespace
}  // namespace mandel
