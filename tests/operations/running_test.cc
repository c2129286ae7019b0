// The real server's bounds on gRPC clients, its way of stopping, and what it reports.

#include <atomic>
#include <csignal>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "tests/e2e/requests.h"
#include "tests/engine/rig.h"
#include "tests/operations/stock_channel.h"
#include "tests/operations/watched_server.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using http::Peer;
using testing::HasSubstr;
using testing::Not;

const std::string kTileBytes = ToMessage(TileSpec{3, "3", "2", 64}).SerializeAsString();
const std::string kLargeTileBytes =
    ToMessage(TileSpec{3, "0", "0", 512, kCounts}).SerializeAsString();
constexpr int kNarrowWindow = 1024;
// Quick to render, and more than the buffers on its way hold.
const FrameSpec kLargeFrame = View("9", "0", "1", 8192, 4096, kCounts);
constexpr char kOpenRequests[] = "mandel_open_requests";

TEST(GrpcBoundsTest, ConnectionsPastTheLimitAreClosedAndFailedOnesAreNotCounted) {
  const WatchedServer server({"--max-connections", "2"});
  for (int i = 0; i < 5; ++i) {
    Peer stray(server.grpc_port());
    stray.TrySend("This is not the preface of HTTP/2.");
    Await([&] { return stray.Ended(); });
  }
  std::optional<StockChannel> held[2];
  for (auto& channel : held) Await([&] { return channel.emplace(server.address()).IsServing(); });
  EXPECT_THAT(StockChannel(server.address()).Call("RenderTile", kTileBytes).status,
              StatusIs(StatusCode::kUnavailable));
  held[0].reset();
  Await([&] { return StockChannel(server.address()).IsServing(); });
}

TEST(GrpcBoundsTest, SilentConnectionAndSilentCallEndAtTheIdleTimeout) {
  const WatchedServer server({"--idle-timeout", "1s"});
  Peer silent(server.grpc_port());
  const StockChannel channel(server.address());
  EXPECT_THAT(channel.Call("RenderTile", std::nullopt).status,
              StatusIs(StatusCode::kDeadlineExceeded, HasSubstr("--idle-timeout")));
  channel.AwaitDisconnection();
  Await([&] { return silent.Ended(); });
}

TEST(GrpcBoundsTest, StalledReaderLosesItsFrameButAWaitingCallerKeepsItsTile) {
  const WatchedServer server({"--idle-timeout", "1s"});
  const Client client = server.NewClient();
  const PendingTile waiting = client.SubmitTile(ToMessage(EndlessTile(1024)));
  const auto stall = [&](std::string_view) {
    server.AwaitMetric(Requests("grpc", "frame", "DEADLINE_EXCEEDED"), 1);
    return absl::OkStatus();
  };
  EXPECT_THAT(server.NewClient().RenderFrame(ToMessage(kLargeFrame), {.on_data = stall}),
              StatusIs(StatusCode::kUnavailable, HasSubstr("read too slowly")));
  server.AwaitMetric(kOpenRequests, 1);
  EXPECT_FALSE(waiting.done());
}

bool SomeTileWasCut(const WatchedServer& server) {
  return server.Metric(Requests("grpc", "tile", "DEADLINE_EXCEEDED")) > 0;
}

// Leaves a large tile unread, and reads small ones on its connection, until the server cuts some
// call.
absl::Status ReadLate(const WatchedServer& server, const std::function<void()>& once_sent) {
  const StockChannel channel(server.address(), kNarrowWindow);
  const auto read_others = [&] {
    once_sent();
    Await([&] {
      EXPECT_THAT(channel.Call("RenderTile", kTileBytes).status, IsOk());
      return SomeTileWasCut(server);
    });
  };
  return channel.Call("RenderTile", kLargeTileBytes, {}, read_others).status;
}

TEST(GrpcBoundsTest, ReplyWaitsItsTurnWhileItsOwnConnectionIsRead) {
  const WatchedServer server({"--idle-timeout", "2s"});
  std::future<StockReply> stalled;
  const auto stall_a_later_call = [&] {
    server.AwaitMetric("mandel_cache_misses_total", 1);
    stalled = std::async(std::launch::async, [&] {
      return StockChannel(server.address(), kNarrowWindow)
          .Call("RenderTile", kLargeTileBytes, {},
                [&] { Await([&] { return SomeTileWasCut(server); }); });
    });
  };
  EXPECT_THAT(ReadLate(server, stall_a_later_call), IsOk());
  EXPECT_THAT(stalled.get().status, StatusIs(StatusCode::kCancelled));
}

TEST(GrpcBoundsTest, UnreadReplyIsCutAtLastHoweverBusyItsConnection) {
  const WatchedServer server({"--idle-timeout", "1s", "--tile-timeout", "2s"});
  EXPECT_THAT(ReadLate(server, [] {}), StatusIs(StatusCode::kCancelled));
}

TEST(GrpcBoundsTest, MetadataIsAlwaysTakenWithinItsLimit) {
  const WatchedServer server;
  const StockChannel channel(server.address());
  for (int i = 0; i < 10; ++i) {
    ASSERT_THAT(channel.Call("GetServerInfo", "", {{"filler", std::string(15 << 10, 'a')}}).status,
                IsOk());
  }
}

TEST(GrpcBoundsTest, ReflectionHasFewThreadsAndHoldsUpNothingElse) {
  WatchedServer server({"--drain-timeout", "0"});
  const StockChannel channel(server.address());
  std::atomic<int> refused = 0;
  std::vector<std::jthread> callers(40);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      const char* method = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";
      refused += absl::IsResourceExhausted(channel.Call(method, std::nullopt).status);
    });
  }
  Await([&] { return refused >= 40 - 32; });
  EXPECT_TRUE(channel.IsServing());
  EXPECT_THAT(channel.Call("RenderTile", kTileBytes).status, IsOk());
  EXPECT_EQ(server.Stop().status, 0);
}

TEST(GrpcBoundsTest, BytesThatAreNoRequestOrTooManyAreRefused) {
  const WatchedServer server;
  const StockChannel channel(server.address());
  EXPECT_THAT(channel.Call("RenderTile", "\xff").status,
              StatusIs(StatusCode::kInvalidArgument, HasSubstr("mandel.v1.RenderTileRequest")));
  const StockReply large = channel.Call("RenderTile", std::string((2 << 20) + 1, 'a'));
  EXPECT_THAT(large.status, StatusIs(StatusCode::kResourceExhausted, HasSubstr("larger than max")));
  EXPECT_FALSE(large.trailers.contains("grpc-retry-pushback-ms"));
  EXPECT_THAT(channel.Call("RenderTile", kTileBytes).status, IsOk());
}

TEST(GrpcBoundsTest, OldConnectionIsRetiredWithoutCuttingItsCall) {
  const WatchedServer server({"--max-connection-age", "300ms"});
  size_t bytes = 0;
  const auto outlast_a_younger_connection = [&](std::string_view chunk) {
    if (bytes == 0) {
      const StockChannel younger(server.address());
      EXPECT_TRUE(younger.IsServing());
      younger.AwaitDisconnection();
    }
    bytes += chunk.size();
    return absl::OkStatus();
  };
  const Client client = server.NewClient();
  EXPECT_THAT(client.RenderFrame(ToMessage(kLargeFrame), {.on_data = outlast_a_younger_connection}),
              IsOk());
  EXPECT_EQ(bytes, 8192U * 4096 * 4);
  EXPECT_THAT(client.GetServerInfo(), IsOk());
}

TEST(StoppingTest, HealthFailsFirstAndASecondSignalEndsTheWait) {
  WatchedServer server({"--shutdown-delay", "1h"});
  const StockChannel channel(server.address());
  ASSERT_TRUE(channel.IsServing());
  server.Signal(SIGTERM);
  Await([&] { return !channel.IsServing(); });
  EXPECT_EQ(Peer(server.admin_port()).Get("/readyz").status, 503);
  EXPECT_THAT(channel.Call("RenderTile", kTileBytes).status, IsOk());
  EXPECT_EQ(server.Stop().status, 128 + SIGTERM);
}

TEST(StoppingTest, AdminPortAnswersThroughoutTheDrain) {
  WatchedServer server({"--drain-timeout", "1h"});
  const PendingTile tile = server.NewClient().SubmitTile(ToMessage(EndlessTile(1024)));
  server.AwaitMetric(kOpenRequests, 1);
  server.Signal(SIGTERM);
  Await([&] { return !Peer(server.http_port()).connected(); });
  EXPECT_EQ(Peer(server.admin_port()).Get("/healthz").status, 200);
  EXPECT_EQ(server.Metric("mandel_ready"), 0);
  EXPECT_FALSE(tile.done());
  tile.Cancel();
  EXPECT_EQ(server.Wait().status, 0);
}

TEST(StoppingTest, CallThatOutlastsTheDrainIsUnavailable) {
  WatchedServer server({"--drain-timeout", "0"});
  auto call = std::async(std::launch::async, [&] {
    return StockChannel(server.address())
        .Call("RenderTile", ToMessage(EndlessTile(1024)).SerializeAsString());
  });
  server.AwaitMetric(kOpenRequests, 1);
  EXPECT_EQ(server.Stop().status, 0);
  EXPECT_THAT(call.get().status, StatusIs(StatusCode::kUnavailable, HasSubstr("shutting down")));
}

TEST(StoppingTest, GpuThatFailsDuringTheDelayEndsIt) {
  WatchedServer server(
      {"env", "CUDA_EMULATOR_FAIL_LAUNCH=300", "tests/e2e/emulated-server"},
      {"--devices=cuda", "--streams=2", "--gpu-memory-mb=64", "--shutdown-delay=1h"});
  server.Signal(SIGTERM);
  EXPECT_THAT(StockChannel(server.address())
                  .Call("RenderFrame", ToMessage(EndlessFrame(8, 8)).SerializeAsString())
                  .status,
              StatusIs(StatusCode::kUnavailable));
  EXPECT_EQ(server.Wait().status, 1);
}

TEST(ReportingTest, AdminPortTakesOverTheProbesAndServesNothingElse) {
  const WatchedServer server({"--max-connections", "1"});
  EXPECT_THAT(server.ready_line(),
              testing::MatchesRegex("ready grpc=[^ ]+ http=[^ ]+ devices=cpu admin=[0-9.:]+"));
  Peer only(server.http_port());
  for (const char* path : {"/healthz", "/readyz", "/metrics"}) {
    EXPECT_EQ(only.Get(path).status, 404);
    EXPECT_EQ(Peer(server.admin_port()).Get(path).status, 200);
  }
  for (const char* path : {"/", "/tiles/0/0/0.png", "/info.json"}) {
    EXPECT_EQ(Peer(server.admin_port()).Get(path).status, 404);
  }
}

TEST(ReportingTest, LogLevelLeavesOutWhatIsBelowIt) {
  WatchedServer server({"--log-level", "Warning"});
  EXPECT_EQ(Peer(server.http_port()).Get("/tiles/0/0/0.png?size=64").status, 200);
  EXPECT_EQ(server.Stop().err, "");
}

TEST(ReportingTest, MetricsCountWhatHappened) {
  const WatchedServer server({"--memory-mb", "100"});
  Peer peer(server.http_port());
  const size_t tile_bytes = peer.Get("/tiles/3/3/2.png?size=64").body.size();
  EXPECT_THAT(StockChannel(server.address()).Call("RenderTile", kTileBytes).status, IsOk());
  EXPECT_THAT(Fetch(server.NewClient(), View("0", "0", "1", 8, 8)), IsOk());
  EXPECT_THAT(Fetch(server.NewClient(), TileSpec{0, "1", "0"}), Not(IsOk()));
  peer.Get("/tiles/3/3/9.png");
  peer.Send(http::GetRequest("/frame.png?re=-1.25000001&im=1e-8&radius=1e-10&iterations=1e7"));
  server.AwaitMetric(R"(mandel_busy_streams{device="cpu"})", 1);
  server.AwaitMetric(R"(mandel_queue_depth{route="frame"})", 1);
  EXPECT_GT(server.Metric("mandel_memory_bytes"), 0);
  EXPECT_EQ(server.Metric("mandel_http_connections"), 1);
  peer.EndSending();

  for (const std::string& series :
       Arguments{Requests("http", "tile", "200"), Requests("http", "tile", "404"),
                 Requests("http", "frame", "499"), Requests("grpc", "tile", "OK"),
                 Requests("grpc", "tile", "OUT_OF_RANGE"), Requests("grpc", "frame", "OK"),
                 R"(mandel_request_seconds_count{protocol="http",route="tile"})",
                 R"(mandel_queue_seconds_count{route="tile"})",
                 R"(mandel_compute_seconds_count{route="frame"})",
                 R"(mandel_encode_seconds_count{route="tile"})", "mandel_cache_hits_total",
                 "mandel_cache_misses_total"}) {
    Await([&] { return server.Metric(series) > 0; });
    EXPECT_EQ(server.Metric(series), 1) << series;
  }
  EXPECT_GT(server.Metric(R"(mandel_sent_bytes_total{protocol="http",route="tile"})"), tile_bytes);
  EXPECT_EQ(server.Metric("mandel_memory_limit_bytes"), 100 << 20);
}

TEST(ReportingTest, ReplyCarriesTheIdOfItsLogLine) {
  WatchedServer server({"--proxy-hops", "1"});
  http::Response http =
      Peer(server.http_port())
          .Send(http::GetRequest("/tiles/0/0/0.png",
                                 "X-Forwarded-For: 192.0.2.1\r\nX-Forwarded-For: 192.0.2.2\r\n"))
          .Read();
  StockReply grpc =
      StockChannel(server.address()).Call("RenderFrame", "", {{"x-forwarded-for", "2001:db8::1"}});
  const std::string log = server.Stop().err;
  EXPECT_THAT(log, HasSubstr("INFO request id=" + http.headers["X-Request-Id"] +
                             " client=192.0.2.2 protocol=http route=tile status=200 "));
  EXPECT_THAT(log, HasSubstr("WARNING request id=" + grpc.trailers["x-request-id"] +
                             " client=2001:db8::1 protocol=grpc route=frame status=INVALID_ARG"));
}

}  // namespace
}  // namespace mandel
