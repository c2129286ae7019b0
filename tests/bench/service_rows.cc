#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <future>
#include <thread>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "tests/bench/plain.h"
#include "tests/bench/rows.h"
#include "tests/bench/views.h"
#include "tests/e2e/requests.h"
#include "tests/engine/rig.h"

namespace mandel::bench {
namespace {

// A server with no cache that has already served a request, and a client of it.
struct CpuService {
  CpuService(const Setup& setup, int threads)
      : server(setup.server + Arguments{"--devices", "cpu", "--cache-mb", "0", "--threads",
                                        absl::StrCat(threads)}),
        client(Client::Create({.server = server.address()}).value()) {
    ABSL_CHECK_OK(Fetch(client, TileSpec{0, "0", "0"}));
  }

  double ServerCpuMilliseconds(const std::function<void()>& work) const {
    const double start = server.cpu_seconds();
    work();
    return 1e3 * (server.cpu_seconds() - start);
  }

  ServerProcess server;
  Client client;
};

Arguments FrameCommand(const Setup& setup, const CpuService& service, const FrameSpec& frame,
                       const std::string& output) {
  const auto& [re, im, radius] = std::get<FrameSpec::Centre>(frame.view);
  return setup.mandel + Arguments{"--server",
                                  service.server.address(),
                                  "frame",
                                  "--re",
                                  re,
                                  "--im",
                                  im,
                                  "--radius",
                                  radius,
                                  "--size",
                                  absl::StrCat(frame.width, "x", frame.height),
                                  "--iterations",
                                  absl::StrCat(*frame.options.iterations),
                                  "-o",
                                  output};
}

Row XaosRow(const Setup& setup) {
  const FrameSpec view = NamedView("seahorse_e2", Format::kPng);
  const auto xaos = [=] {
    const auto& [re, im, radius] = std::get<FrameSpec::Centre>(view.view);
    const std::string base = setup.scratch_folder + "/xaos";
    // Its imaginary axis points down.
    std::ofstream(base + ".xpf") << absl::Substitute(
        "(initstate)(defaultpalette 0)(formula 'mandel)(maxiter $0)(view $1 $2 $3 $3)\n",
        *view.options.iterations, re, -std::stod(im), 2 * std::stod(radius));
    const Ending ending = Execute({"env", "QT_QPA_PLATFORM=offscreen", "xaos", "-render",
                                   base + ".xpf", "-basename", base, "-size", "1024x1024"});
    if (ending.status == 127) return double{NAN};
    ABSL_CHECK(std::filesystem::remove(base + "000000.png")) << ending.out << ending.err;
    return 1e3 * ending.cpu_seconds;
  };
  const auto ours = [=] {
    const CpuService service(setup, 1);
    Ending client;
    const double server_ms = service.ServerCpuMilliseconds([&] {
      client = MustExecute(FrameCommand(setup, service, view, setup.scratch_folder + "/frame.png"));
    });
    return server_ms + 1e3 * client.cpu_seconds;
  };
  return {"`seahorse_e2` to a PNG file: XaoS / our client and server",
          {"XaoS", "ms", 5, xaos},
          {{"seahorse_e2 to a file", "ms", 9, ours}},
          13};
}

Rows CommandRows(const Setup& setup) {
  const auto command_time = [&setup](const std::string& name,
                                     const std::optional<Arguments>& mandel) {
    return Measurement{name, "ms", 9, [=]() -> double {
                         if (!mandel) return NAN;
                         const ServerProcess server(setup.server + Arguments{"--devices", "cpu"});
                         const Arguments command =
                             *mandel + Arguments{"--server", server.address(),
                                                 "tile",     "3",
                                                 "5",        "2",
                                                 "-o",       setup.scratch_folder + "/tile.png"};
                         MustExecute(command);  // Fills the cache.
                         constexpr int kRuns = 10;
                         double seconds = 0;
                         for (int run = 0; run < kRuns; ++run)
                           seconds += MustExecute(command).cpu_seconds;
                         return 1e3 * seconds / kRuns;
                       }};
  };
  const Measurement ours = command_time("our command", setup.mandel);
  return {{.title = "The `mandel` process for a cached tile / a million plain iterations",
           .value = ours,
           .over = {{"a million units", "ms", 9, [] { return UnitMilliseconds(1'000'000); }}}},
          {.title = "The `mandel` process for a cached tile: ours / the baseline's",
           .value = ours,
           .over = command_time("the baseline's command", setup.baseline_mandel),
           .at_most = 0.6}};
}

Row RedGrapesRow(const Setup& setup) {
  const int side = setup.full ? 4096 : 1024;
  const auto plain = [side] {
    return CpuMilliseconds([&] {
      for (int number = 1; number <= 10; ++number) {
        const Sampling sampling = MustPlan(RedGrapesFrame(number, side)).whole.sampling;
        benchmark::DoNotOptimize(
            PlainPng(PlainCosine(PlainCounts(sampling), sampling.limit), side, 9));
      }
    });
  };
  const auto ours = [=] {
    const CpuService service(setup, 1);
    double client_ms = 0;
    const double server_ms = service.ServerCpuMilliseconds([&] {
      for (int number = 1; number <= 10; ++number) {
        client_ms += CpuMilliseconds(
            [&] { ABSL_CHECK_OK(Fetch(service.client, RedGrapesFrame(number, side))); });
      }
    });
    return server_ms + client_ms;
  };
  return {absl::StrCat("Ten redGrapes frames of ", side, "²: plain / our client and server"),
          {"plain redGrapes", "ms", setup.full ? 1 : 3, plain},
          {{"redGrapes", "ms", 5, ours}},
          40};
}

TileSpec CostlyTile() {
  TileSpec tile = std::get<TileSpec>(oracle::FindCase("tile_z33").request);
  tile.options.format = Format::kPng;
  return tile;
}

Row OverheadRow(const Setup& setup) {
  constexpr int kTiles = 10;
  const auto served = [=] {
    const CpuService service(setup, 1);
    return service.ServerCpuMilliseconds([&] {
      for (int i = 0; i < kTiles; ++i) ABSL_CHECK_OK(Fetch(service.client, CostlyTile()));
    }) / kTiles;
  };
  const auto in_process = [] {
    const auto engine = CpuEngine({.cache_bytes = 0});
    return CpuMilliseconds([&] {
             for (int i = 0; i < kTiles; ++i) ABSL_CHECK_OK(RenderOn(*engine, CostlyTile()));
           }) /
           kTiles;
  };
  return {.title = "`tile_z33`, server CPU: through gRPC / in process",
          .value = {"tile_z33 through gRPC", "ms", 7, served},
          .over = {{"tile_z33 in process", "ms", 7, in_process}},
          .at_most = 1.15};
}

Row ScalingRow(const Setup& setup) {
  const auto throughput = [setup](int workers) {
    return Measurement{
        absl::StrCat("tiles on ", workers, " workers"), "tiles/s", 3, [=] {
          const CpuService service(setup, workers);
          std::vector<PendingTile> tiles;
          const int count = 30 * workers;
          return count * 1e3 / WallMilliseconds([&] {
                   for (int i = 0; i < count; ++i)
                     tiles.push_back(service.client.SubmitTile(ToMessage(CostlyTile())));
                   for (const PendingTile& tile : tiles) ABSL_CHECK_OK(tile.Wait());
                 });
        }};
  };
  return {absl::StrCat("`tile_z33` throughput: ", setup.cores, " workers / 1"),
          throughput(setup.cores), throughput(1), 0.9 * setup.cores};
}

double TileP99(const CpuService& service) {
  std::vector<double> times(200);
  for (double& time : times)
    time = WallMilliseconds([&] { ABSL_CHECK_OK(Fetch(service.client, CostlyTile())); });
  std::ranges::sort(times);
  return times[times.size() * 99 / 100 - 1];
}

Row LatencyRow(const Setup& setup) {
  const auto beside_frame = [=] {
    const CpuService service(setup, setup.cores);
    FrameSpec frame = NamedView("seahorse_e4", Format::kPng);
    frame.width = frame.height = 16'384;
    const std::jthread frames([&](const std::stop_token& stop) {
      while (
          service.client.RenderFrame(ToMessage(frame), {}, absl::InfiniteDuration(), stop).ok()) {
      }
      ABSL_CHECK(stop.stop_requested());
    });
    return TileP99(service);
  };
  return {.title = "`tile_z33` p99: beside a 16,384² frame / alone",
          .value = {"p99 beside a frame", "ms", 3, beside_frame},
          .over = {{"p99 alone", "ms", 3, [=] { return TileP99(CpuService(setup, setup.cores)); }}},
          .at_most = 3};
}

Rows MemoryRows(const Setup& setup) {
  struct Peaks {
    double server_mib = 0;
    double client_mib = 0;
  };
  const auto measure = [setup] {
    const CpuService service(setup, setup.cores);
    const double idle_mib = service.server.peak_memory_mib();
    FrameSpec frame = NamedView("home", Format::kPng);
    frame.width = frame.height = 32'768;
    Process client(FrameCommand(setup, service, frame, "-"));
    // Read while it runs, since what wait() reports includes this process's memory at the fork.
    double client_mib = 0;
    while (client.SkipOutput(1 << 16)) client_mib = std::max(client_mib, client.peak_memory_mib());
    ABSL_CHECK_EQ(client.Wait().status, 0);
    return Peaks{service.server.peak_memory_mib() - idle_mib, client_mib};
  };
  const std::shared_future<Peaks> peaks = std::async(std::launch::deferred, measure);
  return {{.title = "Server's memory above idle for a 32,768² frame",
           .value = {"server memory", "MiB", 1, [peaks] { return peaks.get().server_mib; }},
           .at_most = 256},
          {.title = "Client's memory, in all, for the same frame",
           .value = {"client memory", "MiB", 1, [peaks] { return peaks.get().client_mib; }},
           .at_most = 256}};
}

}  // namespace

Rows ServiceRows(const Setup& setup) {
  Rows rows = {XaosRow(setup), RedGrapesRow(setup), OverheadRow(setup), ScalingRow(setup),
               LatencyRow(setup)};
  std::ranges::copy(CommandRows(setup), std::back_inserter(rows));
  std::ranges::copy(MemoryRows(setup), std::back_inserter(rows));
  return rows;
}

}  // namespace mandel::bench
