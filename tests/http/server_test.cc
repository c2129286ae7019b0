#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/http/http_server.h"
#include "server/http/progress_board.h"
#include "tests/engine/rig.h"
#include "tests/http/open_service.h"
#include "tests/http/peer.h"

namespace mandel::http {
namespace {

using std::chrono::hours;
using std::chrono::milliseconds;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

constexpr char kTile[] = "/tiles/0/0/0.png";
// Quick to render, and more than a socket's buffers hold.
constexpr char kLargeFrame[] = "/frame.png?re=9&im=0&radius=1&size=4096x2048&format=counts";
constexpr size_t kLargeFrameBytes = 4096 * 2048 * 4;

// Each number gives another render.
std::string EndlessUrl(int number = 0) {
  const TileSpec tile = EndlessTile();
  return absl::StrCat("/tiles/", tile.z, "/", tile.x, "/", tile.y,
                      ".png?iterations=", *tile.options.iterations - number);
}

struct Site : OpenService {
  explicit Site(const Engine::Options& engine_options = {},
                const ConnectionOptions& connections = {.stall_timeout = hours(1)})
      : OpenService(engine_options, connections),
        server(Server::Start("127.0.0.1", 0, {.threads = 2}, service).value()) {}

  void AwaitOpenRequests(int count) const {
    while (engine->activity().open_requests != count) std::this_thread::yield();
  }

  const std::unique_ptr<Server> server;
  const int port = server->port();
};

TEST(HttpServerTest, OneConnectionServesHeadGetAndRevalidation) {
  const Site site;
  Peer peer(site.port);
  Response head = peer.Send("HEAD /tiles/0/0/0.png HTTP/1.1\r\nhost: a\r\n\r\n").ReadHead();
  Response tile = peer.Get(kTile);
  EXPECT_EQ(tile.body, RenderOnCpu(TileSpec{0, "0", "0"}).bytes);
  EXPECT_EQ(head.headers["Content-Length"], tile.headers["Content-Length"]);
  EXPECT_THAT(tile.headers["Server-Timing"], HasSubstr("cache;desc=hit"));
  EXPECT_EQ(tile.headers["Access-Control-Allow-Origin"], "*");
  for (const char* name : {"ETag", "Server-Timing", "Mandel-Iterations", "Mandel-Undecided"}) {
    EXPECT_NE(tile.headers[name], "") << name;
    EXPECT_THAT(tile.headers["Access-Control-Expose-Headers"], HasSubstr(name));
  }
  peer.Send(GetRequest(kTile, "If-None-Match: " + tile.headers["ETag"] + "\r\n"));
  EXPECT_EQ(peer.Read().status, 304);
  EXPECT_THAT(peer.Get("/info.json").body, HasSubstr("\"requests\": 2,"));
}

std::string PostLocation(size_t bytes) {
  return absl::StrCat("POST /location.json HTTP/1.1\r\nHost: a\r\nContent-Length: ", bytes,
                      "\r\n\r\n");
}

TEST(HttpServerTest, ReadsALocationFromABodyOfUpToAMebibyte) {
  const Site site;
  std::string link = "#re=-0.75&im=0&radius=1.5&iterations=auto";
  for (const size_t bytes : {link.size(), size_t{1} << 20}) {
    link.resize(bytes, ' ');
    EXPECT_THAT(
        Peer(site.port).Send(PostLocation(bytes) + link).Read().body,
        testing::AllOf(HasSubstr(R"("re": "-0.75")"), HasSubstr(R"("iterations": "auto")")));
  }
  EXPECT_EQ(Peer(site.port).Send(PostLocation(link.size() + 1)).Read().status, 413);
  EXPECT_THAT(Peer(site.port).Send(PostLocation(0)).Read().body, HasSubstr("it is empty"));
  EXPECT_EQ(Peer(site.port).Get("/location.json").headers["Allow"], "POST, OPTIONS");
  Peer chunked(site.port);
  chunked.Send("POST /location.json HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n");
  EXPECT_EQ(chunked.Read().status, 411);
}

TEST(HttpServerTest, AnUnfinishedBodyHoldsItsRoomUntilItIsRefused) {
  const Site site;
  Peer peer(site.port);
  peer.Send(PostLocation(1000) + "#re=");
  site.AwaitOpenRequests(1);
  EXPECT_EQ(site.engine->activity().reserved_bytes, 1000);
  peer.EndSending();
  EXPECT_EQ(peer.Read().status, 400);
  site.AwaitOpenRequests(0);

  const Site impatient({}, {.stall_timeout = milliseconds(200)});
  EXPECT_EQ(Peer(impatient.port).Send(PostLocation(1000)).Read().status, 408);
}

TEST(HttpServerTest, MinibrotIsFoundOrNot) {
  const Site site;
  Peer peer(site.port);
  EXPECT_THAT(peer.Get("/minibrot.json?re=0&im=1&radius=1e-100").body,
              HasSubstr("\"period\": 267,"));
  EXPECT_EQ(peer.Get("/minibrot.json?re=1&im=1&radius=0.1").status, 404);
  const Response missing = peer.Get("/minibrot.json?re=0&im=1");
  EXPECT_EQ(missing.status, 400);
  EXPECT_THAT(missing.body, HasSubstr("radius"));
}

TEST(HttpServerTest, WatchedRequestShowsItsProgressUntilItEnds) {
  const Site site;
  Peer asker(site.port);
  const std::string cusp = "re=0.25&im=1e-30&radius=1e-9000";
  for (const auto& [url, sign] : std::vector<std::pair<std::string, std::string>>{
           {"/minibrot.json?" + cusp, R"("period": [1-9])"},
           {"/frame.png?iterations=1e9&" + cusp, R"("reference_steps": [1-9])"},
           {kLargeFrame, R"("progress": 0\.[0-9])"}}) {
    std::optional<Peer> peer(site.port);
    peer->Send(GetRequest(url, "Mandel-Watch: mine\r\n"));
    while (!testing::Value(asker.Get("/progress.json?watch=mine").body, ContainsRegex(sign))) {
    }
    EXPECT_THAT(asker.Get("/progress.json?watch=other").body, StartsWith("{}"));
    peer.reset();
    while (!asker.Get("/progress.json?watch=mine").body.starts_with("{}")) {
    }
  }
  asker.Send(GetRequest(kLargeFrame, "Mandel-Watch: " + std::string(65, 'a') + "\r\n"));
  EXPECT_THAT(asker.Read().body, HasSubstr("Mandel-Watch must have at most 64"));
}

TEST(ProgressBoardTest, EachTokenHasItsOwnNames) {
  ProgressBoard board;
  const auto watch = board.Open(1, "a").value();
  watch->Post("[1]");
  EXPECT_EQ(board.Json(1, "a"), "[1]");
  EXPECT_EQ(board.Json(2, "a"), "{}");
}

TEST(HttpServerTest, ScreenOfUncachedTilesArrivesFromOneWorker) {
  const Site site;
  std::deque<Peer> peers;
  for (int i = 0; i < 150; ++i) {
    peers.emplace_back(site.port).Send(
        GetRequest(absl::StrCat("/tiles/4/", i % 15, "/", i / 15, ".png")));
  }
  for (Peer& peer : peers) {
    const Response tile = peer.Read();
    EXPECT_TRUE(tile.status == 200 && tile.complete) << tile.status;
  }
  EXPECT_EQ(site.engine->activity().renders, 150);
}

TEST(HttpServerTest, ClosingCancelsWorkWhateverWasPipelinedBehindIt) {
  const Site site;
  std::deque<Peer> peers;
  for (int i = 0; i < 20; ++i) {
    peers.emplace_back(site.port).Send(GetRequest(EndlessUrl(i)) + std::string(i * 10'000, 'A'));
  }
  peers.emplace_back(site.port).Send(GetRequest(kLargeFrame));
  peers.emplace_back(site.port).Send(GetRequest("/minibrot.json?re=0.25&im=1e-30&radius=1e-9000"));
  site.AwaitOpenRequests(22);
  peers.clear();
  site.AwaitOpenRequests(0);
  EXPECT_EQ(Peer(site.port).Get(kTile).status, 200);
}

TEST(HttpServerTest, HalfClosedClientGetsInOrderWhatNeedsNoRender) {
  const Site site;
  Peer peer(site.port);
  const std::string tile = peer.Get(kTile).body;
  peer.Send(GetRequest(kTile) + GetRequest("/none") + "\r\n" + GetRequest(kTile) +
            GetRequest(EndlessUrl()));
  peer.EndSending();
  EXPECT_EQ(peer.Read().body, tile);
  EXPECT_EQ(peer.Read().status, 404);
  EXPECT_EQ(peer.Read().body, tile);
  EXPECT_TRUE(peer.Ended());
}

TEST(HttpServerTest, BadRequestGetsItsStatusAndEndsTheConnection) {
  const Site site;
  const std::string filler(64 << 10, 'a');
  const std::vector<std::pair<std::string, int>> cases = {
      {"hello\r\n", 400},
      {"\x16\x03\x01", 400},
      {"GET / x\r\n", 400},
      {"GET / HTTP/1.1\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nHost: a\n\n", 400},
      {GetRequest("/", "No colon\r\n"), 400},
      {"GET /" + filler, 414},
      {GetRequest("/", "Long: " + filler + filler + "\r\n"), 431},
      {"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\n" + GetRequest("/"), 405},
      {"GET / HTTP/1.1\r\nHost: a b\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nHost: user@a\r\n\r\n", 400},
      {GetRequest("/", "Transfer-Encoding: gzip\r\n") + GetRequest("/"), 400},
      {GetRequest("/none", "Transfer-Encoding: gzip, chunked\r\n") + GetRequest("/"), 404}};
  for (const auto& [request, status] : cases) {
    Peer peer(site.port);
    EXPECT_EQ(peer.Send(request).Read().status, status) << request.substr(0, 40);
    EXPECT_TRUE(peer.Ended());
  }
  EXPECT_EQ(Peer(site.port).Get("/healthz?" + filler.substr(100)).status, 200);
}

TEST(HttpServerTest, AnyWellFormedHostIsServed) {
  const Site site;
  Peer peer(site.port);
  for (const std::string host : {"", "tiles_1:80", "10.0.0.1.example", "[::1]:8080", "a.", "a:"}) {
    peer.Send("GET /healthz HTTP/1.1\r\nHost: " + host + "\r\n\r\n");
    ASSERT_EQ(peer.Read().status, 200) << host;
  }
}

TEST(HttpServerTest, RepeatedHeaderLinesAreOneList) {
  const Site site;
  Peer peer(site.port);
  const std::string tag = peer.Get("/").headers["ETag"];
  peer.Send(GetRequest("/", "If-None-Match: " + tag + "\r\nIf-None-Match: \"other\"\r\n"));
  EXPECT_EQ(peer.Read().status, 304);
  peer.Send(GetRequest("/tiles.json", "X-Forwarded-Host: outer\r\nX-Forwarded-Host: inner\r\n"));
  EXPECT_THAT(peer.Read().body, HasSubstr("http://outer/tiles/"));
}

TEST(HttpServerTest, FrameStreamsWithOrWithoutChunks) {
  const Site site;
  const std::string url = "/frame.png?re=-0.75&im=0&radius=1.5&size=640x480";
  const std::string expected = RenderOnCpu(View("-0.75", "0", "1.5", 640, 480)).bytes;
  Peer peer(site.port);
  EXPECT_EQ(peer.Send("HEAD " + url + " HTTP/1.1\r\nHost: a\r\n\r\n").ReadHead().status, 200);
  Response chunked = peer.Get(url);
  EXPECT_EQ(chunked.headers["Transfer-Encoding"], "chunked");
  EXPECT_TRUE(chunked.complete && chunked.body == expected);
  const Response plain = peer.Send("GET " + url + " HTTP/1.0\r\n\r\n").Read();
  EXPECT_TRUE(plain.complete && plain.body == expected);
  EXPECT_EQ(site.engine->activity().renders, 2);
}

TEST(HttpServerTest, FrameThatIsCutShortNeverLooksComplete) {
  for (const char* version : {"1.1", "1.0"}) {
    const Site site;
    Peer peer(site.port);
    peer.Send(absl::StrCat("GET ", kLargeFrame, " HTTP/", version, "\r\nHost: a\r\n\r\n"));
    const Response head = peer.ReadHead();
    ASSERT_EQ(head.status, 200);
    site.server->Stop({});
    EXPECT_FALSE(peer.ReadBody(head).complete) << version;
  }
}

TEST(HttpServerTest, TimeoutBeforeTheFirstByteIs504) {
  const Site site({.tile_timeout = milliseconds(1), .frame_timeout = milliseconds(1)});
  Peer peer(site.port);
  EXPECT_EQ(peer.Get(EndlessUrl()).status, 504);
  EXPECT_EQ(peer.Get("/frame.png?re=-1.25000001&im=1e-8&radius=1e-10&iterations=1e7").status, 504);
}

TEST(HttpServerTest, ConnectionsPastTheLimitAreToldToRetry) {
  const Site site({}, {.max_connections = 1});
  Peer first(site.port);
  ASSERT_EQ(first.Get("/healthz").status, 200);
  Response refusal = Peer(site.port).Get("/healthz");
  EXPECT_EQ(refusal.status, 503);
  EXPECT_EQ(refusal.headers["Retry-After"], "1");
  first.EndSending();
  ASSERT_TRUE(first.Ended());
  EXPECT_EQ(Peer(site.port).Get("/healthz").status, 200);
}

TEST(HttpServerTest, IdleTimeoutClosesSilentAndStalledClientsButNotWaitingOnes) {
  const Site site({}, {.stall_timeout = milliseconds(500)});
  Peer waiting(site.port);
  waiting.Send(GetRequest(EndlessUrl()));
  Peer stalled(site.port);
  const Response head = stalled.Send(GetRequest(kLargeFrame)).ReadHead();
  EXPECT_TRUE(Peer(site.port).Send("GET / HT").Ended());
  site.AwaitOpenRequests(1);
  EXPECT_FALSE(stalled.ReadBody(head).complete);
  EXPECT_EQ(site.engine->activity().open_requests, 1);
}

TEST(HttpServerTest, StopClosesIdleConnectionsAndFinishesOpenRequests) {
  const Site site;
  Peer idle(site.port);
  EXPECT_EQ(idle.Get("/readyz").status, 200);
  std::jthread stopping;
  Peer busy(site.port);
  const Response head = busy.Send(GetRequest(kLargeFrame)).ReadHead();
  stopping = std::jthread([&] { site.server->Stop(hours(1)); });
  EXPECT_TRUE(idle.Ended());
  EXPECT_FALSE(Peer(site.port).connected());
  const Response frame = busy.ReadBody(head);
  EXPECT_TRUE(frame.complete);
  EXPECT_EQ(frame.body.size(), kLargeFrameBytes);
  EXPECT_TRUE(busy.Ended());
}

TEST(HttpServerTest, TricklingBytesDoesNotExtendTheTimeForAHead) {
  const Site site({}, {.stall_timeout = milliseconds(100)});
  for (const auto& [start, trickle] : {std::pair{"\r\n", "\r\n"}, {"GET /", "a"}}) {
    Peer peer(site.port);
    int sent = 0;
    for (peer.TrySend(start); peer.TrySend(trickle); ++sent) {
      std::this_thread::sleep_for(milliseconds(5));
      ASSERT_LT(sent, 10'000);
    }
  }
}

TEST(HttpServerTest, OldConnectionEndsAfterAWholeReply) {
  const Site site({}, {.max_age = milliseconds(0)});
  Peer peer(site.port);
  Response frame = peer.Get(kLargeFrame);
  EXPECT_TRUE(frame.complete);
  EXPECT_EQ(frame.headers["Connection"], "close");
  EXPECT_TRUE(peer.Ended());
}

TEST(HttpServerTest, RequestThatOutlastsTheDrainGets503) {
  const Site site;
  Peer peer(site.port);
  peer.Send(GetRequest(EndlessUrl()));
  site.AwaitOpenRequests(1);
  site.server->Stop({});
  const Response reply = peer.Read();
  EXPECT_EQ(reply.status, 503);
  EXPECT_THAT(reply.body, HasSubstr("shutting down"));
}

TEST(HttpServerTest, LostDeviceFailsBothProbes) {
  Site site;
  site.health.LoseDevice();
  EXPECT_EQ(Peer(site.port).Get("/healthz").status, 503);
  EXPECT_EQ(Peer(site.port).Get("/readyz").status, 503);
}

}  // namespace
}  // namespace mandel::http
