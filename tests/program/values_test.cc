#include "program/values.h"

#include "gtest/gtest.h"

namespace mandel::cli {
namespace {

TEST(ValuesTest, NumbersAreReadAsPeopleTypeThem) {
  for (const char* text :
       {"-0.75", "-.75", " -0.75\t", "−0.75", "-7.5E−1", "-075e-2", "-.75\u00a0"}) {
    EXPECT_EQ(ParseNumber(text).value_or(0), -0.75) << text;
  }
  EXPECT_EQ(ParseNumber("+.5").value(), 0.5);
}

TEST(ValuesTest, WhatIsNotAFiniteDecimalIsRefused) {
  for (const char* text :
       {"", "-", "-0,75", "nan", "INF", "0x10", "0x1p3", "1e999", "1e", "1.5x", "1 2", "+-1"}) {
    EXPECT_FALSE(ParseNumber(text).ok()) << text;
  }
}

TEST(ValuesTest, WholeNumbersAreDecimalAndMayHaveAnExponent) {
  EXPECT_EQ(ParseWhole("010").value(), 10);
  EXPECT_EQ(ParseWhole("1e6").value(), 1'000'000);
  EXPECT_EQ(ParseWhole("2.5E3").value(), 2500);
  EXPECT_EQ(ParseWhole("4294967295").value(), 4'294'967'295);
  for (const char* text : {"-1", "1.5", "4294967296", "1e30", "1,000", "10k"}) {
    EXPECT_FALSE(ParseWhole(text).ok()) << text;
  }
}

TEST(ValuesTest, LimitsAreIncludedAndNamed) {
  EXPECT_EQ(NumberIn(0.1, 1e6)("0.1").value(), 0.1);
  EXPECT_EQ(WholeIn(2, int64_t{1} << 32)("4294967296").value(), int64_t{1} << 32);
  for (const char* text : {"0.09", "1000001", "nan", ""}) {
    EXPECT_EQ(NumberIn(0.1, 1e6)(text).status().message(), "must be a number from 0.1 to 1000000");
    EXPECT_EQ(WholeIn(2, 9)(text).status().message(), "must be a whole number from 2 to 9");
  }
  EXPECT_FALSE(WholeIn(2, 9)("2.5").ok());
}

TEST(ValuesTest, ASizeTakesAnyTimesSign) {
  for (const char* text : {"1920x1080", "1920X1080", "1920×1080", " 01920 x 1080 "}) {
    EXPECT_EQ(ParseSize(text).value_or(Size()), (Size{1920, 1080})) << text;
  }
  EXPECT_EQ(ParseSize("512").value(), (Size{512, 512}));
  for (const char* text : {"", "x", "1920x", "1x2x3", "-1x2", "1920,1080", "0x100"}) {
    EXPECT_FALSE(ParseSize(text).ok()) << text;
  }
}

TEST(ValuesTest, ADurationHasUnitsOrIsInSeconds) {
  for (const char* text :
       {"90", "90s", "90 S", "1m30s", "1.5 min", "1 min 30 s", "90000ms", "90000 ms"}) {
    EXPECT_EQ(ParseDuration(text).value_or(absl::ZeroDuration()), absl::Seconds(90)) << text;
  }
  for (const char* text : {"", "-1s", "inf", "1e300", "soon", "1,5s", "1 5s"}) {
    EXPECT_FALSE(ParseDuration(text).ok()) << text;
  }
  EXPECT_FALSE(ParsePositiveDuration("0").ok());
}

TEST(ValuesTest, AChoiceIgnoresCaseAndListsTheNames) {
  EXPECT_EQ(ParseChoice<int>(" TWO ", {{"one", 1}, {"two", 2}}).value(), 2);
  EXPECT_EQ(ParseChoice<int>("", {{"one", 1}, {"two", 2}}).status().message(),
            "must be one of one, two");
}

}  // namespace
}  // namespace mandel::cli
