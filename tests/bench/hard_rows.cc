// Deep views against another install's server, and the rows of minibrots and the finder.

#include <algorithm>
#include <cmath>
#include <future>
#include <map>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "tests/bench/rows.h"
#include "tests/bench/views.h"
#include "tests/e2e/requests.h"
#include "tests/engine/rig.h"
#include "tests/oracle/exact_view.h"

namespace mandel::bench {
namespace {

struct Cost {
  double ms = NAN;
  double mib = NAN;
};

// On a new server with one worker. The first release takes no higher limit.
Cost CostOn(const std::optional<Arguments>& program, FrameSpec view) {
  if (!program) return {};
  view.options.iterations = std::min<int64_t>(*view.options.iterations, 1'000'000'000);
  const ServerProcess server(*program +
                             Arguments{"--devices=cpu", "--threads=1", "--max-iterations=1e9"});
  const Client client = Client::Create({.server = server.address()}).value();
  ABSL_CHECK_OK(Fetch(client, TileSpec{0, "0", "0"}));
  const double start = server.cpu_seconds();
  ABSL_CHECK_OK(client.RenderFrame(ToMessage(view), {}));
  return {1e3 * (server.cpu_seconds() - start), server.peak_memory_mib()};
}

// Both servers' costs for a view, measured once and one after the other.
using Costs = std::shared_future<std::pair<Cost, Cost>>;

Costs Compare(const Setup& setup, const FrameSpec& view) {
  return std::async(std::launch::deferred, [setup, view] {
    if (!setup.baseline_server) return std::pair<Cost, Cost>();
    return std::pair(CostOn(setup.baseline_server, view), CostOn(setup.server, view));
  });
}

Row SpeedRow(const std::string& what, const std::vector<Costs>& views,
             std::optional<double> target) {
  const auto mean = [views](Cost std::pair<Cost, Cost>::* side) {
    return [views, side] {
      double logs = 0;
      for (const Costs& costs : views) logs += std::log((costs.get().*side).ms);
      return std::exp(logs / static_cast<double>(views.size()));
    };
  };
  return {"Hard: " + what + ": the baseline / ours",
          {what + " before", "ms", 1, mean(&std::pair<Cost, Cost>::first)},
          {{what, "ms", 1, mean(&std::pair<Cost, Cost>::second)}},
          target};
}

Minibrot Find(const FrameSpec::Centre& area) {
  SearchPlan search = SearchPlan::Create(SearchAround(area), {}).value();
  while (!search.Advance()) {
  }
  return search.Result().value();
}

Row LimitRow() {
  const auto time = [](const std::string& name, auto limit_of) {
    return Measurement{name, "ms", 3, [=] {
                         const Minibrot copy = Find({"0", "1", "1e-400"});
                         // The set's area is 1.5, a third of this view's.
                         FrameSpec view = {.view = ViewOf(copy), .width = 1024, .height = 1024};
                         view = oracle::ZoomedIn(view, 511.5, 511.5, 2.1);
                         view.options.iterations = limit_of(copy.period());
                         const auto engine = CpuEngine();
                         return CpuMilliseconds([&] { Drain(*engine, view); });
                       }};
  };
  return {.title = "Hard: a minibrot of period over 1,000, limit 10¹² / limit 1,000 periods",
          .value = time("high limit", [](int64_t) { return int64_t{1'000'000'000'000}; }),
          .over = time("low limit", [](int64_t period) { return 1000 * period; }),
          .at_most = 3};
}

Row FinderRow() {
  const auto time = [] { return CpuMilliseconds([] { Find({"0", "1", "1e-4000"}); }); };
  return {.title = "Hard: finding the minibrot within 1e-4000 of i / 10⁹ plain iterations",
          .value = {"finder", "ms", 1, time},
          .over = {{"a billion units", "ms", 3, [] { return 100 * UnitMilliseconds(10'000'000); }}},
          .at_most = 2};
}

Row ThreadsRow(FrameSpec view) {
  view.width = view.height = 1;
  const auto time = [view](const std::string& name, int threads) {
    return Measurement{name, "ms", 1, [=] {
                         const auto engine = CpuEngine({.threads = threads});
                         return WallMilliseconds([&] { Drain(*engine, view); });
                       }};
  };
  return {.title = "Hard: the reference orbit of `e22523` on the clock: one thread / two",
          .value = time("one thread", 1),
          .over = time("two threads", 2),
          .at_least = 1.4};
}

}  // namespace

Rows HardRows(const Setup& setup) {
  const std::map<std::string, double> targets = {
      {"flake_e157", 2.5}, {"ring_e51", 6}, {"long_e158", 1.5}, {"mini_e6517", 1.5}};
  Rows rows;
  std::map<std::string, Costs> costs;
  std::vector<Costs> hard;
  for (const oracle::ReferenceCase& view : oracle::HardCases()) {
    const auto& frame = std::get<FrameSpec>(view.request);
    if (view.name == "e22523") {
      rows.push_back(ThreadsRow(frame));
    } else {
      hard.push_back(costs[view.name] = Compare(setup, frame));
    }
  }
  std::vector<Costs> deep;
  for (const char* name :
       {"e14", "e28", "e39", "e50", "e113", "flake_e157", "e318", "e533", "e1000"}) {
    deep.push_back(costs[name] = Compare(setup, NamedView(name, Format::kCounts)));
  }
  for (const auto& [name, target] : targets)
    rows.push_back(SpeedRow("`" + name + "`", {costs.at(name)}, target));
  rows.push_back(SpeedRow("geometric mean of the nine hard views", hard, 2.5));
  rows.push_back(SpeedRow("geometric mean of the nine deep views", deep, 1.35));
  // At the cusp, the orbit runs to the limit at its full precision.
  for (const auto& [bits, radius] : {std::pair("256", "1e-54"), std::pair("512", "1e-131")}) {
    const FrameSpec view = View("0.25", "1e-30", radius, 1, 1, {.iterations = 4'000'000});
    rows.push_back(
        SpeedRow(absl::StrCat("a reference orbit at ", bits, " bits"), {Compare(setup, view)}, 3));
  }
  const Costs largest = costs.at("mini_e115");
  rows.push_back(
      {.title = "Hard: memory for `mini_e115`: ours / the baseline's",
       .value = {"memory", "MiB", 1, [largest] { return largest.get().second.mib; }},
       .over = {{"memory before", "MiB", 1, [largest] { return largest.get().first.mib; }}},
       .at_most = 0.25});
  rows.insert(rows.end(), {LimitRow(), FinderRow()});
  return rows;
}

}  // namespace mandel::bench
