#include <cstring>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "kernels/cpu/patch_run.h"
#include "kernels/cuda/launch.h"
#include "server/rpc/rpc_server.h"
#include "server/service.h"
#include "tests/bench/load.h"
#include "tests/bench/rows.h"
#include "tests/engine/rig.h"

namespace mandel::bench {
namespace {

// Stands in for an infinitely fast GPU. It computes a patch the first time that it sees it, and
// afterwards only copies the pixels, as a stream does from its pinned buffer.
class FreeDevice final : public Device {
 public:
  void Start(DeviceContext context) override { context_ = std::move(context); }
  DeviceInfo info() const override { return {.name = "free"}; }

  void Wake() override {
    while (const auto turn = context_.source->Take({cuda::kSlotSamples})) {
      Replay(*std::exchange(turn->task, {}).patch);
      turn->time = {};
    }
  }

 private:
  void Replay(Assignment& assignment) {
    const Patch& patch = assignment.patch();
    const Rect& rect = patch.sampling.rect;
    const size_t row_bytes = rect.width * patch.paint.bytes_per_pixel;
    const std::scoped_lock lock(mutex_);
    auto& pixels = seen_[{patch.sampling.re.origin, patch.sampling.im.origin, rect.x, rect.y}];
    if (pixels.empty()) {
      pixels.resize(row_bytes * rect.height);
      PatchRun(patch).Finish({pixels.data(), row_bytes});
    }
    for (int y = 0; y < rect.height; ++y) {
      std::memcpy(assignment.destination().row(y), &pixels[y * row_bytes], row_bytes);
    }
    assignment.Finish(0, {});
  }

  DeviceContext context_;
  std::mutex mutex_;
  std::map<std::tuple<double, double, int, int>, std::vector<uint8_t>> seen_;
};

}  // namespace

Rows HostRows(const Setup& setup) {
  const auto per_tile = [setup] {
    const auto engine =
        EngineOn(std::make_unique<FreeDevice>(), {.threads = setup.cores, .cache_bytes = 0});
    const Credentials credentials;
    const Health health;
    Log log({.level = absl::LogSeverity::kWarning});
    Service service = {*engine, credentials, health, log, {}, {}};
    const auto server = rpc::Server::Start("127.0.0.1", 0, service).value();
    const auto load = [&] {
      return RunLoad(setup, absl::StrCat("127.0.0.1:", server->port()),
                     {"--workload", "viewer", "--requests", "2000"});
    };
    const double tiles = load().requests;
    return CpuMilliseconds(load) / tiles;
  };
  return {{.title = "Server CPU for a `viewer` tile on a device that costs nothing",
           .value = {"host time a tile", "ms", 3, per_tile},
           .at_most = 0.8}};
}

}  // namespace mandel::bench
