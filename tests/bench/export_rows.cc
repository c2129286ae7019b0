// Pyramids, and WebP.

#include <algorithm>
#include <chrono>
#include <deque>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "client/client.h"
#include "client/tiles/root.h"
#include "server/plan/options.h"
#include "tests/bench/rows.h"
#include "tests/bench/views.h"
#include "tests/engine/rig.h"

namespace mandel::bench {
namespace {

struct Export {
  double tiles_a_second = 0;
  double peak_mib = 0;
};

double FetchAndThrowAway(const Setup& setup, const cli::Levels& levels) {
  const ServerProcess server = CpuServer(setup);
  const Client client = Client::Create({.server = server.address()}).value();
  const v1::RenderTileRequest root =
      ToMessage(TileSpec{0, "0", "0", kDefaultTileSize, {DefaultIterations(levels.max)}});
  const double milliseconds = WallMilliseconds([&] {
    std::deque<PendingTile> pending;
    for (uint32_t number = 0; number < levels.count(); ++number) {
      pending.push_back(client.SubmitTile(cli::TileBelow(root, levels.AddressOf(number))));
      if (pending.size() < 1024) continue;
      ABSL_CHECK_OK(pending.front().Wait());
      pending.pop_front();
    }
    for (const PendingTile& tile : pending) ABSL_CHECK_OK(tile.Wait());
  });
  return 1e3 * levels.count() / milliseconds;
}

Export ExportTo(const Setup& setup, const cli::Levels& levels, const std::string& name) {
  const ServerProcess server = CpuServer(setup);
  const std::string path = setup.scratch_folder + "/" + name;
  double peak_mib = 0;
  const double milliseconds = WallMilliseconds([&] {
    Process command(setup.mandel + Arguments{"--server", server.address(), "tiles", "--zoom",
                                             levels.text(), "-o", path});
    peak_mib = PeakMemoryMib(command);
    const Ending ending = command.Wait();
    ABSL_CHECK_EQ(ending.status, 0) << ending.err;
  });
  std::filesystem::remove_all(path);
  return {1e3 * levels.count() / milliseconds, peak_mib};
}

Rows PyramidRows(const Setup& setup) {
  const cli::Levels levels = {0, setup.full ? 8 : 6};
  const int repetitions = setup.full ? 1 : 3;
  const std::string command = absl::StrCat("`mandel tiles --zoom ", levels.text(), "`");
  const auto most_mib = std::make_shared<double>(0);
  Rows rows;
  for (const std::string name : {"map/", "map.mbtiles", "map.pmtiles"}) {
    const auto write = [=] {
      const Export done = ExportTo(setup, levels, name);
      *most_mib = std::max(*most_mib, done.peak_mib);
      return done.tiles_a_second;
    };
    rows.push_back({absl::StrCat(command, " to `", name, "` / the same tiles thrown away"),
                    {"tiles to " + name, "tiles/s", repetitions, write},
                    {{"tiles thrown away beside " + name, "tiles/s", repetitions,
                      [=] { return FetchAndThrowAway(setup, levels); }}},
                    0.8});
  }
  // The most of the runs above, unless a filter has left them out.
  const auto memory = [=] {
    return *most_mib > 0 ? *most_mib : ExportTo(setup, levels, "map.pmtiles").peak_mib;
  };
  rows.push_back({.title = "The memory of " + command,
                  .value = {"pyramid memory", "MiB", 1, memory},
                  .at_most = 128});
  return rows;
}

Rows WebpRows() {
  const auto sum = [](const std::string& name, const std::string& unit, int repetitions,
                      Format format, double (*figure)(const Rendered&)) {
    return Measurement{name, unit, repetitions, [=] {
                         double total = 0;
                         for (const char* view : {"home", "spiral", "seahorse_e4"}) {
                           total += figure(RenderOnCpu(NamedView(view, format)));
                         }
                         return total;
                       }};
  };
  const auto size = [](const Rendered& file) {
    return static_cast<double>(file.bytes.size()) / 1e3;
  };
  const auto time = [](const Rendered& file) {
    return std::chrono::duration<double, std::milli>(file.report.encode_time).count();
  };
  return {{.title = "Lossless WebP size / our PNG's",
           .value = sum("WebP size", "kB", 1, Format::kWebp, size),
           .over = sum("size as PNG", "kB", 1, Format::kPng, size),
           .at_most = 1},
          {.title = "Lossless WebP time / our PNG's, on the clock",
           .value = sum("WebP time", "ms", 5, Format::kWebp, time),
           .over = sum("time as PNG", "ms", 5, Format::kPng, time)}};
}

}  // namespace

Rows ExportRows(const Setup& setup) {
  Rows rows = PyramidRows(setup);
  std::ranges::copy(WebpRows(), std::back_inserter(rows));
  return rows;
}

}  // namespace mandel::bench
