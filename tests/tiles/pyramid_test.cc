#include "client/tiles/pyramid.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "client/tiles/journal.h"
#include "client/tiles/pmtiles.h"
#include "client/tiles/root.h"
#include "formats/webp/container.h"
#include "gmock/gmock.h"
#include "tests/rig/scratch_folder.h"
#include "tests/rig/status_matchers.h"
#include "tests/tiles/readers.h"

namespace mandel::cli {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

std::string TextOf(const TileAddress& tile) {
  return absl::StrCat(tile.z, "/", tile.x, "/", tile.y);
}

std::string RootOf(const location::Centre& place, const v1::Options& options = {}) {
  const absl::StatusOr<ChosenRoot> root = RootAround(place, options);
  if (!root.ok()) return std::string(root.status().message());
  const v1::RenderTileRequest& tile = root->tile;
  return absl::StrCat(tile.z(), "/", tile.x(), "/", tile.y(), root->holds_all ? "" : " in part");
}

// Its pixels are only that text.
std::string MadeUpTile(const std::string& pixels) {
  return webp::WithRecord(webp::PlainFile("VP8L" + pixels), 1, 1, "{}");
}

TEST(PyramidTest, TilesAreNumberedAsInPmtiles) {
  std::string first;
  for (uint32_t number = 0; number < 6; ++number) first += TextOf(Levels().AddressOf(number)) + " ";
  EXPECT_EQ(first, "0/0/0 1/0/0 1/0/1 1/1/1 1/1/0 2/0/0 ");
  EXPECT_EQ(TextOf(Levels().AddressOf(19'078'479)), "12/3423/1763");
  EXPECT_EQ(TextOf(Levels{1, 2}.AddressOf(4)), "2/0/0");
  EXPECT_EQ(Levels(0, 8).count(), 87'381U);
}

TEST(PyramidTest, LevelsAreReadAsPeopleTypeThem) {
  for (const char* text : {"2-8", " 2 - 8 ", "2\u20138", "2\u22128", "02-08", "2-8.0"}) {
    EXPECT_EQ(ParseLevels(text)->text(), "2-8") << text;
  }
  EXPECT_EQ(ParseLevels("5")->text(), "5-5");
  for (const char* text : {"", "-", "8-2", "-1-3", "0-", "1-2-3", "0,8", "0..8", "1.5-2"}) {
    EXPECT_THAT(ParseLevels(text), StatusIs(StatusCode::kInvalidArgument, HasSubstr("0-8")))
        << text;
  }
  EXPECT_THAT(ParseLevels("0-13"), StatusIs(StatusCode::kInvalidArgument, HasSubstr("22,369,621")));
}

TEST(PyramidTest, TheRootIsTheSmallestTileThatHoldsThePlace) {
  EXPECT_EQ(RootOf({"-0.5", "0.25", "0.25"}), "3/4/3");
  EXPECT_EQ(RootOf({"-0.26", "0.25", "0.25"}), "2/2/1");
  EXPECT_EQ(RootOf({"0", "0", "100"}), "0/0/0");
  EXPECT_EQ(RootOf({"0", "1", "1e-3"}), "10/704/256 in part");
  v1::Options ship;
  ship.set_formula(v1::FORMULA_BURNING_SHIP);
  EXPECT_EQ(RootOf({"-0.25", "0.25", "0.25"}, ship), "3/3/3");
  EXPECT_THAT(RootOf({"1.25", "0", "1"}), HasSubstr("outside"));
  EXPECT_THAT(RootOf({"0", "1", "1e-10000"}), HasSubstr("tiles stop at level 32768"));
  EXPECT_THAT(RootOf({"0,5", "1", "1"}), HasSubstr("--re "));
}

class JournalTest : public testing::Test {
 protected:
  absl::StatusOr<std::unique_ptr<Journal>> Open() const {
    return Journal::Open(folder_.Path("journal"), pyramid_, [](double) {});
  }

  const ScratchFolder folder_;
  Pyramid pyramid_ = {.levels = {0, 7}, .record = "{}"};
};

TEST_F(JournalTest, OneThatIsCutOrDamagedAnywhereKeepsTheTilesBefore) {
  std::vector<size_t> ends;
  {
    const auto journal = Open().value();
    for (const char* pixels : {"a", "b", "a", "c"}) {
      ASSERT_THAT(journal->Append(MadeUpTile(pixels)), IsOk());
      ends.push_back(folder_.Read("journal").size());
    }
  }
  const std::string whole = folder_.Read("journal");
  for (size_t at = 0; at <= whole.size(); ++at) {
    const auto kept = std::ranges::upper_bound(ends, at) - ends.begin();
    std::vector<std::string> remains = {whole.substr(0, at)};
    if (kept > 0) remains.push_back(whole.substr(0, at) + std::string(99, '\xfe'));
    for (const std::string& bytes : remains) {
      folder_.Write("journal", bytes);
      ASSERT_THAT(Open().value()->Append(MadeUpTile("d")), IsOk());
      EXPECT_EQ(Open().value()->size(), kept + 1) << at;
    }
  }
}

TEST_F(JournalTest, Version1StillOpensAndALaterOneIsLeftAlone) {
  std::filesystem::copy_file("tests/tiles/version-1.journal", folder_.Path("stored"));
  std::string stored = folder_.Read("stored");
  const std::vector<std::string> lines = absl::StrSplit(stored, '\n');
  pyramid_ = {.levels = {0, 4}, .record = lines[2]};
  folder_.Write("journal", stored);
  EXPECT_EQ(Open().value()->size(), 206U);
  EXPECT_EQ(Open().value()->OriginalOf(205), 0U);

  stored[stored.find('1')] = '2';
  folder_.Write("journal", stored);
  EXPECT_THAT(Open(), StatusIs(StatusCode::kInvalidArgument, HasSubstr("its version")));
  EXPECT_EQ(folder_.Read("journal"), stored);
}

TEST_F(JournalTest, AnArchiveOfManyTilesGetsLeafDirectories) {
  const auto journal = Open().value();
  const auto pixels = [](uint32_t number) {
    return number % 100 < 5 ? "" : absl::StrCat(number % 9001 * 7);
  };
  for (uint32_t number = 0; number < pyramid_.levels.count(); ++number) {
    ASSERT_THAT(journal->Append(MadeUpTile(pixels(number))), IsOk());
  }
  ASSERT_THAT(WritePmtiles(pyramid_, *journal, folder_.Path("a.pmtiles")), IsOk());
  const StoredPyramid stored = ReadPyramid(folder_.Path("a.pmtiles"));
  EXPECT_TRUE(stored.has_leaves);
  for (uint32_t number = 0; number < pyramid_.levels.count(); ++number) {
    ASSERT_THAT(stored.tiles.at(TextOf(pyramid_.levels.AddressOf(number))),
                testing::EndsWith("VP8L" + pixels(number)));
  }
}

}  // namespace
}  // namespace mandel::cli
