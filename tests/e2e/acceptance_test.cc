// Checks that are slow, or that need other people's tools.

#include <set>
#include <string>

#include "gmock/gmock.h"
#include "tests/engine/rig.h"
#include "tests/oracle/picture.h"
#include "tests/rig/process.h"
#include "tests/rig/scratch_folder.h"

namespace mandel {
namespace {

using testing::HasSubstr;

class AcceptanceTest : public testing::Test {
 protected:
  Ending Grpcurl(const std::string& method, const std::string& json = "{}") const {
    return Execute({"grpcurl", "-plaintext", "-d", json, server_.address(), method});
  }

  ServerProcess server_{{"server/mandel-server", "--devices", "cpu"}};
  const Arguments mandel_ = {"client/mandel", "--server", server_.address()};
  const ScratchFolder folder_;
};

TEST_F(AcceptanceTest, GrpcurlListsAndCallsEverything) {
  EXPECT_THAT(Execute({"grpcurl", "-plaintext", server_.address(), "list"}).out,
              testing::AllOf(HasSubstr("mandel.v1.Renderer"), HasSubstr("grpc.health.v1.Health")));
  EXPECT_THAT(Grpcurl("grpc.health.v1.Health/Check").out, HasSubstr("\"SERVING\""));
  EXPECT_THAT(Grpcurl("grpc.health.v1.Health/Check", R"({"service":"mandel.v1.Renderer"})").out,
              HasSubstr("\"SERVING\""));
  EXPECT_THAT(Grpcurl("mandel.v1.Renderer/GetServerInfo").out, HasSubstr("\"palettes\""));
  EXPECT_THAT(
      Grpcurl("mandel.v1.Renderer/FindMinibrot", R"({"re":"0","im":"1","radius":"1e-100"})").out,
      HasSubstr("\"period\": 267"));
  constexpr char kPngInBase64[] = "\"data\": \"iVBORw0KGgo";
  EXPECT_THAT(Grpcurl("mandel.v1.Renderer/RenderTile", R"({"z":3,"x":"3","y":"2"})").out,
              HasSubstr(kPngInBase64));
  EXPECT_THAT(
      Grpcurl("mandel.v1.Renderer/RenderFrame",
              R"({"centre":{"re":"-0.75","im":"0","radius":"1.5"},"width":64,"height":48})")
          .out,
      testing::AllOf(HasSubstr("\"header\""), HasSubstr(kPngInBase64), HasSubstr("\"info\"")));
}

TEST_F(AcceptanceTest, PngcheckAcceptsTheFiles) {
  const std::string file = folder_.Path("picture.png");
  for (const Arguments& command : std::vector<Arguments>{
           {"tile", "3", "3", "2"},
           {"tile", "0", "0", "0", "--size", "1024", "--format", "png8"},
           {"frame", "--re", "-0.75", "--im", "0", "--radius", "1.5", "--size", "1921x1081"},
           {"frame", "--bounds", "-2,0.47,-1.12,1.12", "--size", "1x1", "--palette", "cosine"}}) {
    ASSERT_EQ(Execute(mandel_ + command + Arguments{"-o", file}).status, 0);
    const Ending check = Execute({"pngcheck", "-v", file});
    EXPECT_EQ(check.status, 0) << check.out;
    EXPECT_THAT(check.out, testing::AllOf(HasSubstr("sRGB"), HasSubstr("keyword: mandel")));
  }
}

TEST_F(AcceptanceTest, DeepestTileHasDetailAndOneDeeperIsRefused) {
  const TileSpec tile = DeepTile(32'768, 0, 0);
  const Ending deepest = Execute(
      mandel_ + Arguments{"tile", "32768", tile.x, tile.y, "--format", "counts", "-o", "-"});
  ASSERT_EQ(deepest.status, 0) << deepest.err;
  const std::vector<uint32_t> counts = oracle::DecodeCounts(deepest.out);
  EXPECT_GT(std::set(counts.begin(), counts.end()).size(), 8U);
  // At c = i, the picture repeats every 20 levels, with counts that are 16 higher.
  TileSpec shallow = DeepTile(32'768 - 20 * 1633, 0, 0, 256);
  shallow.options = kCounts;
  const std::vector<uint32_t> expected = oracle::DecodeCounts(RenderOnCpu(shallow).bytes);
  int different = 0;
  for (size_t i = 0; i < counts.size(); ++i) different += counts[i] != expected.at(i) + 16 * 1633;
  EXPECT_LE(different, 256 * 256 / 200);
  const Ending deeper = Execute(mandel_ + Arguments{"tile", "32769", tile.x, tile.y, "-o", "-"});
  EXPECT_EQ(deeper.status, 2);
  EXPECT_THAT(deeper.err, HasSubstr("z must be from 0 to 32768"));
}

TEST(HungGpuTest, LaunchThatNeverEndsStopsTheServer) {
  ServerProcess server({"env", "CUDA_EMULATOR_HANG_LAUNCH=200", "tests/e2e/emulated-server",
                        "--devices=cuda", "--streams=1", "--gpu-memory-mb=64"});
  const Ending client = Execute({"client/mandel", "--server", server.address(), "frame", "--re",
                                 "-1.25000001", "--im", "1e-8", "--radius", "1e-12", "--size",
                                 "8x8", "--iterations", "1e7", "--wait", "1s", "-o", "/dev/null"});
  EXPECT_EQ(client.status, 1);
  const Ending ending = server.Wait();
  EXPECT_EQ(ending.status, 1);
  EXPECT_THAT(ending.err, HasSubstr("a launch did not end within 30s"));
}

}  // namespace
}  // namespace mandel
