// How the CPU shares its workers.

#include <filesystem>
#include <fstream>
#include <list>
#include <string>

#include "gtest/gtest.h"
#include "server/devices/usable_cores.h"
#include "tests/engine/rig.h"

namespace mandel {
namespace {

const TileSpec kCheapTile = {3, "3", "2", 256, {.iterations = 100}};
const FrameSpec kCheapFrame = View("0", "1", "1", 300, 300, {.iterations = 100});

// One worker would need hours for each endless request, so these end only if slices are shared.

TEST(CpuDeviceTest, CheapRequestsPassEndlessOnesOfEitherKind) {
  const auto engine = CpuEngine();
  const auto frame = engine->RenderFrame(MustPlan(EndlessFrame(2048, 2048))).value();
  SubmittedTile tile(*engine, EndlessTile(1024));
  EXPECT_TRUE(RenderOn(*engine, kCheapTile).ok());
  EXPECT_TRUE(RenderOn(*engine, kCheapFrame).ok());
  EXPECT_FALSE(tile.done());
}

TEST(CpuDeviceTest, CheapTilesPassAFloodOfEndlessOnesFromTheirOwnCaller) {
  const auto engine = CpuEngine({.cache_bytes = 0});
  std::list<SubmittedTile> endless;
  for (int i = 0; i < 40; ++i) endless.emplace_back(*engine, EndlessTile(256));
  for (int i = 0; i < 30; ++i) ASSERT_TRUE(RenderOn(*engine, kCheapTile).ok());
  EXPECT_FALSE(endless.front().done());
}

TEST(CpuDeviceTest, PatchesThatWereSetAsideFinishWithTheRightCounts) {
  // Each takes many turns. Near the cusp, the count is pi / sqrt(re - 1/4).
  const auto engine = CpuEngine();
  const FrameSpec frame = View("0.2500000001", "0", "6e-14", 512, 1,
                               {.iterations = 400'000, .format = Format::kCounts});
  const auto first = engine->RenderFrame(MustPlan(frame)).value();
  const std::string bytes = RenderOn(*engine, frame).value().bytes;
  EXPECT_TRUE(ReadAll(*first).value().bytes == bytes);
  uint32_t middle = 0;
  bytes.copy(reinterpret_cast<char*>(&middle), sizeof(middle), 256 * sizeof(middle));
  EXPECT_NEAR(middle, 314'159, 300);
}

TEST(UsableCoresTest, ObeysTheTightestQuotaOfEitherCgroupVersion) {
  int roots = 0;
  const auto cores = [&](const std::vector<std::pair<std::string, std::string>>& files) {
    const std::filesystem::path root = testing::TempDir() + "root" + std::to_string(++roots);
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories((root / name).parent_path());
      std::ofstream(root / name) << text << '\n';
    }
    return UsableCores(root);
  };
  const int all = cores({});
  EXPECT_GE(all, 1);
  EXPECT_EQ(cores({{"proc/self/cgroup", "0::/"}, {"sys/fs/cgroup/cpu.max", "max 100000"}}), all);
  EXPECT_EQ(cores({{"proc/self/cgroup", "0::/pod/app"},
                   {"sys/fs/cgroup/pod/cpu.max", "50000 100000"},
                   {"sys/fs/cgroup/pod/app/cpu.max", "400000 100000"}}),
            1);
  EXPECT_EQ(cores({{"proc/self/cgroup", "5:memory:/x\n4:cpu,cpuacct:/docker/1f"},
                   {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000"},
                   {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"}}),
            1);
}

}  // namespace
}  // namespace mandel
