// What heavy callers cost the others: on the clock, over HTTP, with two workers.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <list>
#include <thread>
#include <vector>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "tests/bench/rows.h"
#include "tests/engine/rig.h"
#include "tests/http/peer.h"

namespace mandel::bench {
namespace {

using http::Peer;
using std::chrono::milliseconds;

constexpr uint8_t kStranger = 200;
constexpr char kCheapTile[] = "/tiles/12/2053/1932.png";
constexpr char kProbe[] = "/healthz";

struct Server : ServerProcess {
  explicit Server(const Setup& setup)
      : ServerProcess(setup.server + Arguments{"--devices=cpu", "--cache-mb=0", "--threads=2",
                                               "--log-level=error"}) {}

  int port() const { return http::PortOf(http_address()); }
};

// Requests that stay open, from so many addresses.
using Load = std::function<std::string(int index)>;

std::list<Peer> Impose(const Server& server, const Load& load, int requests, int addresses) {
  std::list<Peer> peers;
  for (int i = 0; i < requests; ++i) {
    peers.emplace_back(server.port(), 1 + i % addresses).Send(http::GetRequest(load(i)));
  }
  std::this_thread::sleep_for(milliseconds(100));
  return peers;
}

std::string SlowTile(int index) {
  return absl::StrCat("/tiles/36/34359738367/", 34'359'566'569 + index,
                      ".png?size=512&iterations=10000000");
}

// Each needs a reference orbit of its own, which takes minutes.
std::string DeepFrame(int index) {
  return absl::StrCat("/frame.png?re=0.25&im=", index + 1, "e-30&radius=1e-9000&iterations=1e7");
}

std::string PathOf(const TileSpec& tile) {
  return absl::StrCat("/tiles/", tile.z, "/", tile.x, "/", tile.y, ".png");
}

double Time(Peer& peer, std::string_view path) {
  return WallMilliseconds([&] { ABSL_CHECK_EQ(peer.Get(path).status, 200); });
}

// Of requests made back to back.
double P99(const Server& server, uint8_t host, std::string_view path) {
  Peer peer(server.port(), host);
  std::vector<double> times(100);
  for (double& time : times) time = Time(peer, path);
  std::ranges::sort(times);
  return times[98];
}

Row CheapTileRow(const Setup& setup, int addresses, bool own) {
  const std::string name = absl::StrCat("a cheap tile's added p99 beside 64 slow ones, from ",
                                        addresses, addresses == 1 ? " address" : " addresses",
                                        own ? " with" : " without", " its own");
  const auto added = [=] {
    const Server server(setup);
    const double alone = P99(server, 1, kCheapTile);
    const std::list<Peer> load = Impose(server, SlowTile, 64, addresses);
    return P99(server, own ? 1 : kStranger, kCheapTile) - alone;
  };
  return {.title = "Fairness: " + name, .value = {name, "ms", 3, added}, .at_most = 50};
}

Row DeepTileRow(const Setup& setup) {
  const auto beside = [setup](int frames) {
    return Measurement{absl::StrCat("deep tile beside ", frames, " frames"), "ms", 3, [=] {
                         const Server server(setup);
                         const std::list<Peer> load = Impose(server, DeepFrame, frames, 1);
                         Peer peer(server.port(), kStranger);
                         return Time(peer, PathOf(DeepTile(20'000, 0, 0)));
                       }};
  };
  return {.title = "Fairness: a deep tile beside another address's 8 deep frames / alone",
          .value = beside(8),
          .over = beside(0),
          .at_most = 2.5};
}

Row ProbeRow(const Setup& setup) {
  const auto worst = [setup] {
    const Server server(setup);
    const std::list<Peer> tiles = Impose(server, SlowTile, 64, 16);
    const std::list<Peer> frames = Impose(server, DeepFrame, 8, 1);
    const std::string index(9800, '7');
    const std::string deepest =
        http::GetRequest(PathOf({32'768, index, index}), "If-None-Match: *\r\n");
    std::vector<std::jthread> planners;
    planners.reserve(8);
    for (int i = 0; i < 8; ++i) {
      planners.emplace_back([&](const std::stop_token& stop) {
        Peer peer(server.port());
        while (!stop.stop_requested()) ABSL_CHECK_EQ(peer.Send(deepest).Read().status, 304);
      });
    }
    Peer peer(server.port(), kStranger);
    std::vector<double> times(200);
    for (double& time : times) {
      std::this_thread::sleep_for(milliseconds(5));
      time = Time(peer, kProbe);
    }
    for (std::jthread& planner : planners) planner.request_stop();
    std::ranges::sort(times);
    return times[197];
  };
  return {.title = "Fairness: `/healthz` p99 under both loads, while the deepest tiles are planned",
          .value = {"healthz under load", "ms", 3, worst},
          .at_most = 20};
}

// Both ask for the same tile again and again, so time is as the count of tiles.
Row ShareRow(const Setup& setup) {
  const auto share = [setup] {
    const Server server(setup);
    std::atomic<int> served[2] = {};
    std::vector<std::jthread> connections;
    connections.reserve(101);
    for (int i = 0; i <= 100; ++i) {
      connections.emplace_back([&, lone = i == 0](const std::stop_token& stop) {
        Peer peer(server.port(), lone ? kStranger : 1);
        for (; !stop.stop_requested(); ++served[lone]) {
          Time(peer, "/tiles/20/525952/494744.png?iterations=5000&antialias=4");
        }
      });
    }
    std::this_thread::sleep_for(std::chrono::seconds(3));
    for (std::atomic<int>& count : served) count = 0;
    std::this_thread::sleep_for(std::chrono::seconds(4));
    const double percent = 100.0 * served[1] / (served[0] + served[1]);
    for (std::jthread& connection : connections) connection.request_stop();
    return percent;
  };
  return {.title = "Fairness: the share of a caller on 1 connection, beside one on 100",
          .value = {"lone share", "%", 1, share},
          .at_least = 45,
          .at_most = 55};
}

}  // namespace

Rows FairnessRows(const Setup& setup) {
  Rows rows;
  for (const int addresses : {1, 3, 16}) {
    for (const bool own : {false, true}) rows.push_back(CheapTileRow(setup, addresses, own));
  }
  rows.insert(rows.end(), {DeepTileRow(setup), ProbeRow(setup), ShareRow(setup)});
  return rows;
}

}  // namespace mandel::bench
