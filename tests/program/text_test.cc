#include "program/text.h"

#include <random>
#include <string>

#include "gtest/gtest.h"

namespace mandel::text {
namespace {

TEST(TextTest, OnlyWellFormedSequencesAreUtf8) {
  for (const char* good : {"", "plain", "−0.75", "é", "\U0010ffff"}) EXPECT_TRUE(IsUtf8(good));
  for (const char* bad : {"\xff", "\x80", "\xe2\x88", "\xe2((", "\xc0\xaf", "\xed\xa0\x80",
                          "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80"}) {
    EXPECT_FALSE(IsUtf8(bad)) << Printable(bad);
  }
}

TEST(TextTest, ControlCharactersAreEscapedAndOthersKept) {
  EXPECT_EQ(Printable("é\n\x1b[2J\xc2\x9b\xff"), R"(é\x0a\x1b[2J\xc2\x9b\xff)");
}

TEST(TextTest, AQuotationIsCutAfter64Characters) {
  std::string letters;
  for (int i = 0; i < 64; ++i) letters += "é";
  EXPECT_EQ(Quote(letters), '"' + letters + '"');
  EXPECT_EQ(Quote(letters + "é"), '"' + letters + "\"...");
}

TEST(TextTest, AnyBytesBecomeUtf8ThatNeedsNoMoreEscaping) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable.
  for (int i = 0; i < 2000; ++i) {
    std::string bytes(random() % 12, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    const std::string printable = Printable(bytes);
    ASSERT_TRUE(IsUtf8(printable));
    ASSERT_EQ(Printable(printable), printable);
  }
}

}  // namespace
}  // namespace mandel::text
