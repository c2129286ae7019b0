#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "formats/location/from_disk.h"
#include "tests/commands/rig.h"

namespace mandel {
namespace {

using testing::Contains;
using testing::Pair;

const std::string kFrame = "mandel frame --re 0 --im 1 --radius 0.5 --size 90x61 --palette ember ";

using WebpCommandTest = CommandTest;

TEST_F(WebpCommandTest, TheNamePicksTheFormatAndFromReopensIt) {
  for (const std::string& make : {kFrame, std::string("mandel tile 3 3 2 --size 64 ")}) {
    ASSERT_THAT(Run(absl::StrCat(make, "-o a.png && ", make, "-o a.WEBP && mv a.WEBP a.bin && ",
                                 "mandel frame --from a.bin -o b.webp && ",
                                 "mandel frame --from a.bin -o b.png && ",
                                 "mandel frame --from a.png -o c.webp")),
                Exits(0, ""));
    EXPECT_TRUE(oracle::DecodeWebp(folder_.Read("a.bin")).pixels == Decode("a.png").pixels);
    EXPECT_EQ(folder_.Read("b.webp"), folder_.Read("a.bin"));
    EXPECT_EQ(folder_.Read("c.webp"), folder_.Read("a.bin"));
    EXPECT_EQ(folder_.Read("b.png"), folder_.Read("a.png"));
  }
}

TEST_F(WebpCommandTest, QualityMakesItLossyUntilAFormatIsGiven) {
  ASSERT_THAT(Run(kFrame + "-o whole.webp && " + kFrame + "--quality 90 -o fine.webp && " + kFrame +
                  "--quality 10 -o rough.webp && mandel frame --from rough.webp -o same.webp && " +
                  "mandel frame --from rough.webp --format webp -o mended.webp"),
              Exits(0, ""));
  EXPECT_LT(folder_.Read("rough.webp").size(), folder_.Read("fine.webp").size());
  EXPECT_LT(folder_.Read("fine.webp").size(), folder_.Read("whole.webp").size());
  EXPECT_EQ(folder_.Read("same.webp"), folder_.Read("rough.webp"));
  EXPECT_EQ(folder_.Read("mended.webp"), folder_.Read("whole.webp"));
  const oracle::Rgb near = oracle::DecodeWebp(folder_.Read("fine.webp")).at(5, 5);
  const oracle::Rgb exact = oracle::DecodeWebp(folder_.Read("whole.webp")).at(5, 5);
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(near[i], exact[i], 8);
}

TEST_F(WebpCommandTest, WhatAWebpCannotBeIsRefused) {
  const std::pair<std::string, std::string> cases[] = {
      {"--quality 101 -o a.webp", "quality must be from 1 to 100"},
      {"--quality 0.8 -o a.webp", "--quality must be a whole decimal number"},
      {"--size 16384x2 --auto -o a.webp", "at most 16383 a side"},
      {"--dpi 300 -o a.webp", "--dpi cannot go with"},
      {"--format png -o a.webp", "--format does not give a .webp"},
      {"--format webp -o a.png", "--format does not give a .png"}};
  for (const auto& [flags, complaint] : cases)
    EXPECT_THAT(Run(kFrame + flags), Exits(2, complaint));
  EXPECT_THAT(folder_.Names(), testing::IsEmpty());
}

TEST_F(WebpCommandTest, AStoredOneOpensUnlessItIsCutShortOrHasNoRecord) {
  std::filesystem::copy_file("tests/formats/version-2.webp", folder_.Path("stored.webp"));
  const location::Location stored = location::LoadLocation(folder_.Path("stored.webp")).value();
  EXPECT_EQ(stored.centre.re, "-0.7453");
  EXPECT_EQ(stored.size, cli::Size(24, 16));
  EXPECT_THAT(stored.options, Contains(Pair("palette", "ember")));

  std::string bytes = folder_.Read("stored.webp");
  for (size_t length = 0; length < bytes.size(); ++length) {
    folder_.Write("cut.webp", bytes.substr(0, length));
    EXPECT_TRUE(absl::IsDataLoss(location::LoadLocation(folder_.Path("cut.webp")).status()));
  }
  folder_.Write("other.webp", bytes.replace(bytes.find("mndl"), 4, "ICCP"));
  EXPECT_THAT(Run("mandel frame --from other.webp -o a.png"), Exits(2, "no record"));
}

}  // namespace
}  // namespace mandel
