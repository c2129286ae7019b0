#include <csignal>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/client.h"
#include "formats/location/png_record.h"
#include "tests/client/fake_server.h"
#include "tests/commands/rig.h"
#include "tests/tiles/readers.h"

namespace mandel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// 21 tiles, of which several are black.
const std::string kTiles = "mandel tiles --zoom 0-2 --root 2/2/1 --size 64 ";
// Before the pyramid's own tiles, the command asks for two.
constexpr int kTrialCalls = 2;

// Passes tiles on to a real server, except that `instead` answers the calls with these numbers.
FakeServer::Script RelayBut(const std::string& address, const std::set<int>& numbers = {},
                            const FakeServer::Script& instead = {}, int releases_ahead = 0) {
  return [=, client = Client::Create({.server = address}).value()](const FakeCall& call,
                                                                   FakeReply& reply) {
    if (numbers.contains(call.number)) return instead(call, reply);
    TileResult tile = client.RenderTile(call.tile);
    if (!tile.ok()) return tile.status();
    tile->mutable_info()->set_pixel_version(tile->info().pixel_version() + releases_ahead);
    return reply.Whole(tile->data(), tile->info());
  };
}

class TilesTest : public CommandTest {
 protected:
  StoredPyramid Read(const std::string& name) const { return ReadPyramid(folder_.Path(name)); }

  location::Location RootOf(const std::string& name) const {
    return location::ReadRecord(Read(name).metadata.at("mandel")).value();
  }

  // The tile of kTiles at that Z/X/Y.
  std::string Served(const std::string& address_in_pyramid, v1::Format format) {
    const std::vector<std::string> zxy = absl::StrSplit(address_in_pyramid, '/');
    const int z = std::stoi(zxy[0]);
    v1::RenderTileRequest tile;
    tile.set_z(2 + z);
    tile.set_x(absl::StrCat((2 << z) + std::stoi(zxy[1])));
    tile.set_y(absl::StrCat((1 << z) + std::stoi(zxy[2])));
    tile.set_size(64);
    tile.mutable_options()->set_iterations(2000);  // The default of level 4.
    tile.mutable_options()->set_format(format);
    return Client::Create({.server = address()})->RenderTile(tile)->data();
  }
};

// The parameter is the name of an output.
class StoreTest : public TilesTest, public testing::WithParamInterface<std::string> {
 protected:
  std::string command(const std::string& flags = "") const {
    return kTiles + flags + " -o " + GetParam();
  }

  void ExpectServersTiles(v1::Format format = v1::FORMAT_PNG) {
    const auto decode = format == v1::FORMAT_PNG ? oracle::DecodePng : oracle::DecodeWebp;
    const StoredPyramid stored = Read(GetParam());
    ASSERT_EQ(stored.tiles.size(), 21U);
    std::map<std::vector<oracle::Rgb>, int> uses;
    for (const auto& [name, file] : stored.tiles) ++uses[decode(file).pixels];
    for (const auto& [name, file] : stored.tiles) {
      const std::string served = Served(name, format);
      EXPECT_TRUE(decode(file).pixels == decode(served).pixels) << name;
      if (uses[decode(file).pixels] == 1) {
        EXPECT_TRUE(file == served) << name;
      } else {
        EXPECT_THAT(file, testing::Not(HasSubstr("pixel_version"))) << name;
      }
    }
    EXPECT_LT(uses.size(), 21U);
    EXPECT_EQ(stored.files, uses.size());
    EXPECT_THAT(folder_.Names(), ElementsAre(GetParam()));
    EXPECT_FALSE(std::filesystem::exists(folder_.Path(GetParam() + "/unfinished")));
  }

  bool HasOutput() const {
    return std::filesystem::exists(folder_.Path(GetParam() == "map" ? "map/0" : GetParam()));
  }
};

INSTANTIATE_TEST_SUITE_P(, StoreTest, testing::Values("map", "a.mbtiles", "a.pmtiles"));

TEST_P(StoreTest, HoldsTheServersTilesAndEachPictureOnce) {
  ASSERT_THAT(Run(command()), Exits(0, "21 tiles below the root \"2/2/1\", with 2000 iterations"));
  ExpectServersTiles();
  EXPECT_EQ(RootOf(GetParam()).tile->x(), "2");
  ASSERT_THAT(Run(command()), Exits(0, "21 tiles"));
  ExpectServersTiles();
}

TEST_P(StoreTest, HoldsWebp) {
  ASSERT_THAT(Run(command("--format webp")), Exits(0, ""));
  ExpectServersTiles(v1::FORMAT_WEBP);
  EXPECT_THAT(Read(GetParam()).metadata.at(GetParam() == "map" ? "tiles" : "format"),
              HasSubstr("webp"));
}

TEST_P(StoreTest, NeedNotBeginAtTheRoot) {
  ASSERT_THAT(Run(command("--zoom 2")), Exits(0, "16 tiles"));
  EXPECT_EQ(Read(GetParam()).tiles.size(), 16U);
  EXPECT_TRUE(Read(GetParam()).tiles.at("2/1/0") == Served("2/1/0", v1::FORMAT_PNG));
}

TEST_P(StoreTest, AFailedRunGoesOnOnlyAsItWasBegun) {
  const FakeServer failing(
      RelayBut(address(), {kTrialCalls + 10}, FakeServer::Fail(absl::InternalError("broken"))));
  ASSERT_THAT(Run(command(), failing.address()), Exits(1, "broken. The same command will go on"));
  EXPECT_FALSE(HasOutput());
  for (const std::string flag : {"--palette ink", "--iterations 9", "--size 128", "--zoom 1-2"}) {
    EXPECT_THAT(Run(command(flag)), Exits(2, "differs in its " + flag.substr(0, flag.find(' '))));
  }
  EXPECT_THAT(Run(command("--root 2/2/2")), Exits(2, "differs in its root"));

  const FakeServer counting(RelayBut(address()));
  ASSERT_THAT(Run(command(), counting.address()), Exits(0, "; 9 done earlier"));
  EXPECT_EQ(counting.calls().size(), kTrialCalls + 12U);
  ExpectServersTiles();
}

TEST_P(StoreTest, ARunKeepsOthersOutUntilItIsKilled) {
  const FakeServer hanging(RelayBut(address(), {kTrialCalls + 15}, FakeServer::Hang()));
  Shell first("exec " + command(), folder_, hanging.address());
  hanging.AwaitCalls(kTrialCalls + 15);
  EXPECT_THAT(Run(command()), Exits(1, "another run is writing"));
  first.Signal(SIGKILL);
  first.Wait();
  EXPECT_FALSE(HasOutput());
  ASSERT_THAT(Run(command()), Exits(0, ""));
  ExpectServersTiles();
}

TEST_P(StoreTest, AFullDiskLosesNothing) {
  ASSERT_THAT(Run("ulimit -f 40; " + command()), Exits(1, "File too large. The same command"));
  EXPECT_FALSE(HasOutput());
  ASSERT_THAT(Run(command()), Exits(0, "done earlier"));
  ExpectServersTiles();
}

TEST_F(TilesTest, AnEarlierFileStaysUntilTheNewOneIsWhole) {
  folder_.Write("real", "earlier");
  ASSERT_THAT(Run("chmod 600 real && ln -s real a.mbtiles"), Exits(0, ""));
  // The journal of one tile fits, and a database does not.
  const std::string command = kTiles + "--zoom 0 --root 9/0/0 -o a.mbtiles";
  ASSERT_THAT(Run("ulimit -f 16; " + command), Exits(1, "with 1 of the tiles done"));
  EXPECT_EQ(folder_.Read("real"), "earlier");
  ASSERT_THAT(Run(command), Exits(0, ""));
  EXPECT_EQ(Read("a.mbtiles").tiles.size(), 1U);
  EXPECT_EQ(Run("stat -c '%n %a' *").out, "a.mbtiles 777\nreal 600\n");
}

TEST_F(TilesTest, EveryServerIsUsedAndALostTileIsSentAgain) {
  const FakeServer first(
      RelayBut(address(), {5}, FakeServer::Fail(absl::UnavailableError("lost"))));
  // Without a pushback, the library itself does not retry this.
  const FakeServer second(
      RelayBut(address(), {5}, FakeServer::Fail(absl::ResourceExhaustedError("full"))));
  ASSERT_THAT(Run(kTiles + "--zoom 0-3 -o two", first.address() + "," + second.address()),
              Exits(0, ""));
  ASSERT_THAT(Run(kTiles + "--zoom 0-3 -o one"), Exits(0, ""));
  EXPECT_TRUE(Read("one").tiles == Read("two").tiles);
  EXPECT_GT(first.calls().size(), 5U);
  EXPECT_GT(second.calls().size(), 5U);
}

TEST_F(TilesTest, PixelVersionsAreNeverMixed) {
  const FakeServer upgraded(RelayBut(address(), {9}, RelayBut(address(), {}, {}, 1)));
  EXPECT_THAT(Run(kTiles + "-o a.pmtiles", upgraded.address()), Exits(1, "cannot be mixed"));
}

TEST_F(TilesTest, ADeepPlaceGetsOneLimitAndOneCurve) {
  ASSERT_THAT(
      Run("mandel frame --re -0.743643887037158704752191506 --im 0.131825904205311970493132 "
          "--radius 1e-12 --size 8 --iterations 1 -o place.png && "
          "mandel tiles --from place.png --auto --zoom 0-1 --size 64 -o map"),
      Exits(0, "5 tiles"));
  const location::Location root = RootOf("map");
  EXPECT_THAT(root.tile->z(), testing::AllOf(testing::Ge(37U), testing::Le(40U)));
  EXPECT_GE(std::stoi(root.options.at("iterations")), 1000 + 250 * (root.tile->z() + 1));
  EXPECT_THAT(root.options.at("curve"), HasSubstr(":"));
  for (const auto& [name, file] : Read("map").tiles) {
    EXPECT_EQ(location::ReadPng(file)->options, root.options) << name;
  }
}

TEST_F(TilesTest, FromTakesATileAsItIsAndAFrameUpright) {
  ASSERT_THAT(Run("mandel tile 5 9 14 --formula celtic --size 64 -o tile.webp && "
                  "mandel tiles --from tile.webp --zoom 0 --size 64 -o a.pmtiles"),
              Exits(0, "1 tile below"));
  EXPECT_TRUE(Read("a.pmtiles").tiles.at("0/0/0") == folder_.Read("tile.webp"));
  EXPECT_THAT(Run("mandel tiles --from '#re=-0.5&im=0.25&radius=0.2&rotate=30' --zoom 0 -o map"),
              Exits(0, "rotate in --from is ignored"));
  EXPECT_EQ(RootOf("map").tile->z(), 3U);
}

TEST_F(TilesTest, AFolderHasTileJsonWithAWholeUrl) {
  ASSERT_THAT(Run(kTiles + "-o 'a b#.c/' && " + kTiles + "--url https://example.org/m -o hosted"),
              Exits(0, ""));
  EXPECT_THAT(Read("a b#.c").metadata.at("tiles"),
              testing::MatchesRegex(R"(\["file:///.*/a%20b%23.c/\{z\}/\{x\}/\{y\}.png"\])"));
  std::map<std::string, std::string> json = Read("hosted").metadata;
  EXPECT_EQ(json["tiles"], R"(["https://example.org/m/{z}/{x}/{y}.png"])");
  EXPECT_EQ(json["tilejson"] + " " + json["minzoom"] + " " + json["maxzoom"], "3.0.0 0 2");
  EXPECT_THAT(folder_.Read("hosted/index.html"), HasSubstr(R"([0, 2, 64, "png"])"));
}

TEST_F(TilesTest, AFolderLosesNothingThatIsNotThePyramids) {
  EXPECT_THAT(Run("mkdir tiles.json && " + kTiles + "-o ."), Exits(2, "would replace"));
  std::filesystem::remove(folder_.Path("tiles.json"));
  folder_.Write("index.html", "mine");
  EXPECT_THAT(Run(kTiles + "-o ."), Exits(2, "would replace \"./index.html\""));
  EXPECT_THAT(folder_.Names(), ElementsAre("index.html"));
  ASSERT_THAT(Run("mv index.html notes && " + kTiles + "-o ."), Exits(0, ""));
  EXPECT_THAT(Run(kTiles + "--palette ink -o ."), Exits(2, "differs in its --palette"));
  EXPECT_THAT(folder_.Names(), ElementsAre("0", "1", "2", "index.html", "notes", "tiles.json"));
  EXPECT_THAT(Run("mkdir 3 && " + kTiles + "--zoom 0-3 --iterations 2000 -o ."),
              Exits(2, "would replace \"./3\""));
}

TEST_F(TilesTest, AnOddNameStaysText) {
  for (const std::string ending : {".mbtiles", ".pmtiles"}) {
    ASSERT_THAT(Run(absl::StrCat(kTiles, R"sh(-o "file:x');--?<é$(printf '\377')")sh", ending)),
                Exits(0, ""));
    EXPECT_EQ(Read("file:x');--?<é\xff" + ending).metadata.at("name"), "file:x');--?<é\\xff");
  }
}

TEST_F(TilesTest, BadUsageIsRefusedAndLeavesNothing) {
  const std::pair<std::string, std::string> cases[] = {
      {"--zoom 0-20", "must end by level 12"},
      {"-o map.zip", "must be a file that ends in .pmtiles"},
      {"-o -", "must be a file that ends in .pmtiles"},
      {"--root 2/4/0", "from 0 to 2^Z - 1"},
      {"--root 2/0/-1", "from 0 to 2^Z - 1"},
      {"--root 2,2,1", "Z/X/Y"},
      {"--root 32767/0/0", "--zoom must end by level 1 of this root"},
      {"--re 0 --im 0 --radius 1", "--root cannot go with"},
      {"--format counts", "--format must be png"},
      {"--size 100", "size must be one of"},
      {"--rotate 30", "rotate is only for frames"},
      {"--palette nothing", "palette must be"},
      {"--url map/", "whole URL"},
      {"--url https://example.org/ -o a.pmtiles", "only for a folder"}};
  for (const auto& [flags, complaint] : cases) {
    EXPECT_THAT(Run(absl::StrCat(kTiles, "-o map ", flags)), Exits(2, complaint)) << flags;
  }
  EXPECT_THAT(Run(kTiles + "-o absent/a.pmtiles"), Exits(1, "No such file"));
  EXPECT_THAT(folder_.Names(), IsEmpty());
}

}  // namespace
}  // namespace mandel
