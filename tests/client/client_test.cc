#include "client/client.h"

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "client/echo.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/client/fake_server.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;
using enum absl::StatusCode;

constexpr absl::Duration kForever = absl::InfiniteDuration();
constexpr RetryOptions kQuickRetries = {.max_attempts = 3,
                                        .initial_backoff = absl::Milliseconds(1)};
// A call that pauses even once under these fails its test by the clock.
constexpr RetryOptions kEndlessPause = {.initial_backoff = absl::Hours(1),
                                        .max_backoff = absl::Hours(1)};

Client Connect(const std::string& server, const RetryOptions& retry = kQuickRetries,
               int max_in_flight = 256) {
  return Client::Create({.server = server, .max_in_flight = max_in_flight, .retry = retry}).value();
}

v1::RenderTileRequest Tile(const std::string& x) {
  v1::RenderTileRequest request;
  request.set_x(x);
  return request;
}

// Answers with the tile's x, unless that is "hang".
absl::Status Echo(const FakeCall& call, FakeReply& reply) {
  return call.tile.x() == "hang" ? reply.Hang() : reply.Whole(call.tile.x());
}

FrameSink AppendTo(std::string& file) {
  return {.on_header =
              [&file](const v1::FrameHeader&) {
                file += "<header>";
                return absl::OkStatus();
              },
          .on_data =
              [&file](std::string_view bytes) {
                file += bytes;
                return absl::OkStatus();
              }};
}

// The rules that hold for each way of asking for a picture.
class EveryCallTest : public testing::TestWithParam<std::string> {
 protected:
  static absl::Status Call(const Client& client, absl::Duration timeout = kForever,
                           const std::stop_token& stop = {}) {
    if (GetParam() == "Blocking") return client.RenderTile({}, timeout, stop).status();
    if (GetParam() == "Frame") return client.RenderFrame({}, {}, timeout, stop).status();
    if (GetParam() == "SubmittedFrame") {
      const PendingFrame frame = client.SubmitFrame({}, {}, timeout);
      const std::stop_callback cancel(stop, [&frame] { frame.Cancel(); });
      return frame.Wait().status();
    }
    const PendingTile tile = client.SubmitTile({}, timeout);
    const std::stop_callback cancel(stop, [&tile] { tile.Cancel(); });
    return tile.Wait().status();
  }
};

INSTANTIATE_TEST_SUITE_P(, EveryCallTest,
                         testing::Values("Blocking", "Submitted", "Frame", "SubmittedFrame"),
                         [](const auto& info) { return info.param; });

TEST_P(EveryCallTest, KeepsTheServersErrorAndDoesNotRetryIt) {
  const FakeServer server(FakeServer::Fail(absl::OutOfRangeError("x is outside")));
  EXPECT_THAT(Call(Connect(server.address())), StatusIs(kOutOfRange, "x is outside"));
  EXPECT_THAT(server.calls(), SizeIs(1));
}

TEST_P(EveryCallTest, RetriesUnavailableABoundedNumberOfTimes) {
  const FakeServer server(FakeServer::Fail(absl::UnavailableError("draining")));
  EXPECT_THAT(Call(Connect(server.address())), StatusIs(kUnavailable, "draining"));
  EXPECT_THAT(server.calls(), SizeIs(3));
}

TEST_P(EveryCallTest, RetriesResourceExhaustedOnlyWithPushback) {
  const FakeServer server([](const FakeCall& call, FakeReply& reply) {
    if (call.number == 3) return reply.Whole("picture");
    if (call.number == 2) reply.PushBack("1");
    return absl::ResourceExhaustedError("full");
  });
  const Client client = Connect(server.address());
  EXPECT_THAT(Call(client), StatusIs(kResourceExhausted));
  EXPECT_THAT(Call(client), IsOk());
  EXPECT_THAT(server.calls(), SizeIs(3));
}

TEST_P(EveryCallTest, GivesUpWhenPushbackOutlastsTheDeadline) {
  const FakeServer server([](const FakeCall&, FakeReply& reply) {
    reply.PushBack("7200000");
    return absl::ResourceExhaustedError("full");
  });
  EXPECT_THAT(Call(Connect(server.address()), absl::Hours(1)), StatusIs(kResourceExhausted));
  EXPECT_THAT(server.calls(), SizeIs(1));
}

TEST_P(EveryCallTest, EndsAtItsTimeout) {
  const FakeServer server(FakeServer::Hang());
  EXPECT_THAT(Call(Connect(server.address()), absl::Milliseconds(20)), StatusIs(kDeadlineExceeded));
}

TEST_P(EveryCallTest, EndsAtOnceHoweverLongAgoItsDeadlineWas) {
  const FakeServer server(FakeServer::Hang());
  EXPECT_THAT(Call(Connect(server.address()), -kForever), StatusIs(kDeadlineExceeded));
}

TEST_P(EveryCallTest, CancellingStopsTheServersWork) {
  std::stop_source stop;
  const FakeServer server([&stop](const FakeCall&, FakeReply& reply) {
    stop.request_stop();
    return reply.Hang();
  });
  const Client client = Connect(server.address());
  EXPECT_THAT(Call(client, kForever, stop.get_token()), StatusIs(kCancelled));
  server.AwaitEnded(1);
}

TEST_P(EveryCallTest, CancellingEndsThePauseBeforeARetry) {
  const FakeServer server(FakeServer::Fail(absl::UnavailableError("draining")));
  const Client client = Connect(server.address(), kEndlessPause);
  std::stop_source stop;
  const std::jthread canceller([&] {
    server.AwaitEnded(1);
    client.GetServerInfo().IgnoreError();  // Its reply follows the refusal on the wire.
    stop.request_stop();
  });
  EXPECT_THAT(Call(client, kForever, stop.get_token()), StatusIs(kCancelled));
}

TEST_P(EveryCallTest, WithNoServerFailsAtOnceAndSaysHowToStartOne) {
  const DeadAddress nobody;
  const absl::Status status = Call(Connect(nobody.address(), kEndlessPause));
  EXPECT_THAT(status, StatusIs(kUnavailable, HasSubstr("./run serve")));
  EXPECT_THAT(status.message(), HasSubstr(nobody.address()));
}

TEST_P(EveryCallTest, OutlastsARestartOfAServerThatHasAnswered) {
  auto server = std::make_unique<FakeServer>(FakeServer::Serve("picture"));
  const std::string address = server->address();
  const RetryOptions patient = {.max_attempts = 10'000, .max_backoff = absl::Milliseconds(5)};
  const Client client = Connect(address, patient);
  ASSERT_THAT(Call(client), IsOk());
  server.reset();
  EXPECT_THAT(Call(client, absl::Milliseconds(50)).message(), Not(HasSubstr("./run serve")));
  server = std::make_unique<FakeServer>(FakeServer::Serve("picture"), address);
  EXPECT_THAT(Call(client), IsOk());
}

TEST(ClientTest, DoesNotBelieveAServerThatDroppedAnOption) {
  const FakeServer server(FakeServer::Serve("a picture without it"));
  const Client client = Connect(server.address());
  v1::RenderTileRequest tile;
  v1::Options::GetReflection()->MutableUnknownFields(tile.mutable_options())->AddVarint(99, 1);
  v1::RenderFrameRequest frame;
  *frame.mutable_options() = tile.options();
  const auto too_old = StatusIs(kUnimplemented, testing::HasSubstr("option with the number 99"));
  EXPECT_THAT(client.RenderTile(tile), too_old);
  EXPECT_THAT(client.SubmitTile(tile).Wait(), too_old);
  std::string file;
  EXPECT_THAT(client.RenderFrame(frame, AppendTo(file)), too_old);
  EXPECT_EQ(file, "");
}

TEST(ClientTest, DoesNotBelieveASearchThatDroppedAnOptionEvenIfItFindsNothing) {
  const FakeServer server(FakeServer::Hang());
  const Client client = Connect(server.address());
  v1::FindMinibrotRequest search;
  search.mutable_options()->set_curve("means nothing to a search");
  EXPECT_THAT(client.FindMinibrot(search), StatusIs(kNotFound));
  EXPECT_THAT(client.FollowSearch(search, nullptr), StatusIs(kNotFound));

  search.mutable_options()->set_rotate(30);
  const auto too_old = StatusIs(kUnimplemented, HasSubstr("option rotate"));
  EXPECT_THAT(client.FindMinibrot(search), too_old);
  EXPECT_THAT(client.FollowSearch(search, nullptr), too_old);
  v1::FindMinibrotResponse found;
  found.set_period(3);
  EXPECT_THAT(client_internal::CheckEcho(search, found), too_old);
  found.set_power(2);
  EXPECT_THAT(client_internal::CheckEcho(search, found), IsOk());
}

TEST(ClientTest, RefusesBadOptions) {
  EXPECT_THAT(Client::Create({.server = ""}), StatusIs(kInvalidArgument, HasSubstr("server")));
  EXPECT_THAT(Client::Create({.max_in_flight = 0}), StatusIs(kInvalidArgument));
  EXPECT_THAT(Client::Create({.retry = {.max_attempts = 0}}), StatusIs(kInvalidArgument));
}

TEST(ClientTest, RefusesTextThatIsNotUtf8ByItsField) {
  const FakeServer server(Echo);
  const Client client = Connect(server.address());
  EXPECT_THAT(client.RenderTile(Tile("\xff")), StatusIs(kInvalidArgument, HasSubstr("x must")));
  EXPECT_THAT(client.SubmitTile(Tile("\xff")).Wait(), StatusIs(kInvalidArgument));
  EXPECT_THAT(server.calls(), SizeIs(0));
}

TEST(ClientTest, CopiesOnManyThreadsShareOneSocket) {
  const FakeServer server(Echo);
  {
    const Client client = Connect(server.address());
    std::vector<std::jthread> threads(8);
    for (int i = 0; std::jthread& thread : threads) {
      thread = std::jthread([client, x = absl::StrCat(i++)] {
        EXPECT_EQ(client.RenderTile(Tile(x)).value().data(), x);
        EXPECT_EQ(client.SubmitTile(Tile(x)).Wait().value().data(), x);
      });
    }
  }
  const std::vector<FakeCall> calls = server.calls();
  for (const FakeCall& call : calls) EXPECT_EQ(call.peer, calls.front().peer);
}

TEST(BalancingTest, CallsReachEveryHealthyServerAndNoOther) {
  const FakeServer first(Echo);
  const FakeServer second(Echo);
  FakeServer sick(Echo);
  sick.SetHealthy(false);
  const DeadAddress nobody;
  const Client client = Connect(absl::StrCat(nobody.address(), ",", sick.address(), ",",
                                             first.address(), ", ", second.address()));
  while (first.calls().size() < 10 || second.calls().size() < 10) {
    ASSERT_THAT(client.RenderTile({}), IsOk());
  }
  EXPECT_THAT(sick.calls(), SizeIs(0));
}

TEST(BalancingTest, AnUnhealthyServerIsNotTakenForAnAbsentOne) {
  FakeServer server(Echo);
  server.SetHealthy(false);
  EXPECT_THAT(Connect(server.address()).RenderTile({}),
              StatusIs(kUnavailable, Not(HasSubstr("./run serve"))));
}

TEST(SubmitTest, AThousandTilesArriveAndNeverExceedTheWindow) {
  constexpr int kWindow = 4;
  std::atomic<int> open = 0;
  absl::Notification window_filled;
  const FakeServer server([&](const FakeCall& call, FakeReply& reply) {
    EXPECT_LE(++open, kWindow);
    if (call.number == kWindow) window_filled.Notify();
    window_filled.WaitForNotification();
    --open;
    return Echo(call, reply);
  });
  const Client client = Connect(server.address(), kQuickRetries, kWindow);
  std::vector<PendingTile> tiles;
  tiles.reserve(1000);
  for (int i = 0; i < 1000; ++i) tiles.push_back(client.SubmitTile(Tile(absl::StrCat(i))));
  for (int i = 0; i < 1000; ++i) EXPECT_EQ(tiles[i].Wait().value().data(), absl::StrCat(i));
}

TEST(SubmitTest, ATimeoutStartsOnSending) {
  const FakeServer server(Echo);
  const Client client = Connect(server.address(), kQuickRetries, 1);
  const PendingTile blocker = client.SubmitTile(Tile("hang"));
  const PendingTile queued = client.SubmitTile(Tile("hang"), absl::Milliseconds(1));
  // A blocking call passes the queue, and this one outlasts the queued tile's timeout.
  EXPECT_THAT(client.RenderTile(Tile("hang"), absl::Milliseconds(50)), StatusIs(kDeadlineExceeded));
  EXPECT_FALSE(queued.done());
  blocker.Cancel();
  EXPECT_THAT(queued.Wait(), StatusIs(kDeadlineExceeded));
}

TEST(SubmitTest, ATileCancelledInTheQueueEndsAtOnceAndIsNeverSent) {
  const FakeServer server(Echo);
  const Client client = Connect(server.address(), kQuickRetries, 1);
  const PendingTile blocker = client.SubmitTile(Tile("hang"));
  int callbacks = 0;
  const PendingTile queued =
      client.SubmitTile(Tile("1"), kForever, [&](const TileResult&) { ++callbacks; });
  queued.Cancel();
  queued.Cancel();
  EXPECT_THAT(queued.Wait(), StatusIs(kCancelled));
  EXPECT_EQ(callbacks, 1);
  server.AwaitCalls(1);
  blocker.Cancel();
  EXPECT_THAT(client.SubmitTile(Tile("2")).Wait(), IsOk());
  EXPECT_THAT(server.calls(), SizeIs(2));
}

TEST(SubmitTest, DroppingAHandleCancelsItsTile) {
  const FakeServer server(Echo);
  const Client client = Connect(server.address(), kQuickRetries, 1);
  {
    const PendingTile dropped = client.SubmitTile(Tile("hang"));
    server.AwaitCalls(1);
  }
  server.AwaitEnded(1);
  EXPECT_THAT(client.SubmitTile(Tile("1")).Wait(), IsOk());
}

TEST(SubmitTest, AHandleOutlivesItsClient) {
  const FakeServer server(Echo);
  const PendingTile tile = Connect(server.address()).SubmitTile(Tile("7"));
  EXPECT_EQ(tile.Wait().value().data(), "7");
}

TEST(FrameTest, IsRetriedUntilItsFirstByteAndNotAfter) {
  const FakeServer server([](const FakeCall& call, FakeReply& reply) {
    reply.Header();
    reply.Data(call.number == 1 ? "" : "top");
    return absl::UnavailableError("the GPU failed");
  });
  std::string file;
  EXPECT_THAT(Connect(server.address()).RenderFrame({}, AppendTo(file)), StatusIs(kUnavailable));
  EXPECT_EQ(file, "<header>top");
  EXPECT_THAT(server.calls(), SizeIs(2));
}

TEST(FrameTest, TheSinksErrorCancelsTheFrameAndIsReturned) {
  const FakeServer server([](const FakeCall&, FakeReply& reply) {
    reply.Header();
    reply.Data("top");
    return reply.Hang();
  });
  const FrameSink sink = {
      .on_data = [](std::string_view) { return absl::UnavailableError("full"); }};
  const Client client = Connect(server.address());
  EXPECT_THAT(client.RenderFrame({}, sink), StatusIs(kUnavailable, "full"));
  server.AwaitEnded(1);
  EXPECT_THAT(server.calls(), SizeIs(1));
}

// Streams `parts`, each a letter for a header, data or info, and ends with OK.
absl::Status Stream(std::string_view parts, std::string& file) {
  const FakeServer server([parts](const FakeCall&, FakeReply& reply) {
    for (const char part : parts) {
      if (part == 'h') reply.Header();
      if (part == 'd') reply.Data("<data>");
      if (part == 'i') reply.Info();
    }
    return absl::OkStatus();
  });
  return Connect(server.address()).RenderFrame({}, AppendTo(file)).status();
}

TEST(FrameTest, ChunksReachTheSinkAfterTheHeader) {
  std::string file;
  EXPECT_THAT(Stream("hddi", file), IsOk());
  EXPECT_EQ(file, "<header><data><data>");
}

TEST(FrameTest, AStreamThatIsShortOrOutOfOrderIsAnErrorDespiteItsOk) {
  for (const std::string_view parts : {"", "h", "hd", "hi", "di", "hdhi", "hdid", "hdii"}) {
    std::string file;
    EXPECT_THAT(Stream(parts, file), StatusIs(kDataLoss)) << parts;
  }
}

TEST(SubmitFrameTest, ReturnsAtOnceAndOutlivesItsClient) {
  absl::Notification submitted;
  const FakeServer server([&submitted](const FakeCall&, FakeReply& reply) {
    submitted.WaitForNotification();
    return reply.Whole("picture");
  });
  std::string file;
  const PendingFrame frame =
      Connect(server.address())
          .SubmitFrame({}, AppendTo(file), kForever,
                       [&file](const FrameResult& info) { file += info.status().ToString(); });
  EXPECT_FALSE(frame.done());
  submitted.Notify();
  EXPECT_THAT(frame.Wait(), IsOk());
  EXPECT_TRUE(frame.done());
  EXPECT_EQ(file, "<header>pictureOK");
}

TEST(SubmitFrameTest, DestroyingItCancelsTheFrameAndWaitsForItsCallbacks) {
  const FakeServer server(FakeServer::Hang());
  absl::Status seen;
  {
    const PendingFrame frame =
        Connect(server.address()).SubmitFrame({}, {}, kForever, [&seen](const FrameResult& info) {
          seen = info.status();
        });
    server.AwaitCalls(1);
  }
  EXPECT_THAT(seen, StatusIs(kCancelled));
  server.AwaitEnded(1);
}

}  // namespace
}  // namespace mandel
