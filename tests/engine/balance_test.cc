// Devices of unlike speeds share the real scheduler, in simulated time.

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "tests/engine/rig.h"

namespace mandel {
namespace {

// It takes work as the real ones do. A core computes one sample in one unit of time.
class SimulatedDevice final : public Device {
 public:
  static std::unique_ptr<SimulatedDevice> Cpu(int cores) {
    return std::make_unique<SimulatedDevice>(
        DeviceInfo{.name = "cores", .threads = cores, .patch_samples = int64_t{128} * 128}, cores,
        cores);
  }
  // It is worth so many cores.
  static std::unique_ptr<SimulatedDevice> Gpu(double cores, const std::string& name = "gpu") {
    return std::make_unique<SimulatedDevice>(
        DeviceInfo{.name = name, .streams = 8, .patch_samples = int64_t{256} * 256}, cores, 32);
  }

  SimulatedDevice(DeviceInfo info, double rate, int capacity)
      : info_(std::move(info)), rate_(rate), capacity_(capacity) {
    info_.rates = {rate, rate, rate};
  }

  void Start(DeviceContext context) override { source_ = context.source; }
  void Wake() override {}
  DeviceInfo info() const override { return info_; }

  // Takes a patch if it can, and notes when that will end.
  bool Take(double now,
            std::multimap<double, std::pair<SimulatedDevice*, std::unique_ptr<Assignment>>>& ends) {
    if (held_ == capacity_) return false;
    const std::unique_ptr<Turn> turn = source_->Take({info_.patch_samples});
    if (!turn) return false;
    std::unique_ptr<Assignment> patch = std::move(turn->task.patch);
    ++held_;
    const auto samples = static_cast<double>(patch->patch().sampling.rect.area());
    last_end_ = info_.threads > 0 ? now + samples : std::max(now, last_end_) + samples / rate_;
    ends.emplace(last_end_, std::pair(this, std::move(patch)));
    return true;
  }

  void Release() { --held_; }

 private:
  DeviceInfo info_;
  const double rate_;
  const int capacity_;
  WorkSource* source_ = nullptr;
  int held_ = 0;
  double last_end_ = 0;
};

struct Load {
  const char* name;
  int tiles = 0;
  int frame_side = 0;

  double samples() const { return tiles * 256.0 * 256 + 1.0 * frame_side * frame_side; }
};

constexpr Load kLoads[] = {{"a tile", 1},        {"a screen of tiles", 40},
                           {"many tiles", 200},  {"a small frame", 0, 512},
                           {"a frame", 0, 1024}, {"a large frame", 0, 2800}};

// When the last patch ends. Earlier devices ask first, as a GPU's threads wake before busy workers.
double TimeOf(const Load& load, int cores, const std::vector<double>& gpus) {
  std::vector<std::unique_ptr<Device>> owned;
  std::vector<SimulatedDevice*> devices;
  const auto add = [&](std::unique_ptr<SimulatedDevice> device) {
    devices.push_back(device.get());
    owned.push_back(std::move(device));
  };
  for (const double gpu : gpus)
    add(SimulatedDevice::Gpu(gpu, "gpu" + std::to_string(owned.size())));
  if (cores > 0) add(SimulatedDevice::Cpu(cores));
  Engine engine({.cache_bytes = 0}, std::move(owned));
  std::list<SubmittedTile> tiles;
  for (int i = 0; i < load.tiles; ++i) {
    tiles.emplace_back(engine, TileSpec{20, std::to_string(i), "0", 256, kCounts});
  }
  std::unique_ptr<PictureStream> frame;
  if (const int side = load.frame_side; side > 0) {
    frame = engine.RenderFrame(MustPlan(View("0", "1", "1e-9", side, side, kCounts))).value();
  }
  std::multimap<double, std::pair<SimulatedDevice*, std::unique_ptr<Assignment>>> ends;
  double now = 0;
  double samples = 0;
  while (true) {
    for (bool taken = true; std::exchange(taken, false);) {
      for (SimulatedDevice* device : devices) {
        while (device->Take(now, ends)) taken = true;
      }
    }
    if (ends.empty()) break;
    const auto first = ends.extract(ends.begin());
    now = first.key();
    first.mapped().first->Release();
    samples += static_cast<double>(first.mapped().second->patch().sampling.rect.area());
  }
  EXPECT_EQ(samples, load.samples()) << "Every device declined some patch";
  return now;
}

// What a T4, an L4, an RTX 4090 and an H100 are worth in doubles, by their data sheets.
constexpr double kCards[] = {5, 10, 27, 700};

TEST(BalanceTest, CpuAndGpuTogetherAreNeverSlowerThanEitherAlone) {
  for (const Load& load : kLoads) {
    for (const int cores : {2, 16, 64}) {
      for (const double card : kCards) {
        const double alone = std::min(TimeOf(load, cores, {}), TimeOf(load, 0, {card}));
        EXPECT_LE(TimeOf(load, cores, {card}), alone * 1.0001)
            << load.name << " on " << cores << " cores and a card worth " << card;
      }
    }
  }
}

TEST(BalanceTest, MuchWorkGetsNearlyTheSumOfTheRates) {
  for (const Load& load : {kLoads[2], kLoads[5]}) {
    for (const double card : {5, 10, 27}) {
      EXPECT_LE(TimeOf(load, 16, {card}), 1.1 * load.samples() / (16 + card))
          << load.name << " on a card worth " << card;
    }
  }
}

TEST(BalanceTest, AnyMixOfDevicesEndsEveryPatch) {
  std::mt19937 random(14);
  for (int round = 0; round < 40; ++round) {
    std::vector<double> gpus(1 + random() % 3);
    for (double& gpu : gpus) gpu = kCards[random() % std::size(kCards)];
    const Load load = {"a frame", 0, static_cast<int>(1 + random() % 1500)};
    const double best_card = TimeOf(load, 0, {std::ranges::max(gpus)});
    EXPECT_LE(TimeOf(load, 1 + random() % 64, gpus), best_card * 1.0001) << round;
  }
}

}  // namespace
}  // namespace mandel
