#include "formats/decimal.h"

#include <cstdlib>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "kernels/exact/rational.h"

namespace mandel {
namespace {

std::string ValueOf(const std::string& text) {
  const absl::StatusOr<Decimal> decimal = ParseDecimal(text);
  return decimal.ok() ? decimal->value.get_str() : std::string(decimal.status().message());
}

TEST(DecimalTest, ReadsNumbersAsPeopleWriteThem) {
  for (const char* text : {"-0.75", "-.75", "-000.7500", "-75E-2", "-7.5e-01", " -0.75\t\r\n",
                           "\u22120.75", "\u221275e\u22122", "\u00A0-0.75\u202F", "-0.075e+1"}) {
    EXPECT_EQ(ValueOf(text), "-3/4") << text;
  }
  EXPECT_EQ(ValueOf("+.5"), "1/2");
  EXPECT_EQ(ValueOf("010."), "10");
  EXPECT_EQ(ValueOf("-0e30000"), "0");
  EXPECT_EQ(ValueOf("1E-30"), "1/1" + std::string(30, '0'));
  EXPECT_EQ(ParseDecimal(" \u22121E-3 ")->text, "-1E-3");
}

TEST(DecimalTest, RefusesAnythingElse) {
  for (const char* text :
       {"",     " ",   ".",   "-",   "e5",  "1e",    "1e+",   "nan",   "inf",  "0x10",
        "1.5x", "1 5", "--1", "+-1", "- 1", "1.2.3", "1e1.5", "1_000", "\xff", "1\xe2\x88"}) {
    EXPECT_TRUE(ValueOf(text).starts_with("must be a decimal number")) << text;
  }
  EXPECT_TRUE(ValueOf(std::string("1\0", 2)).starts_with("must be a decimal number"));
  EXPECT_TRUE(ValueOf("-0,75").ends_with("with a point and no comma"));
}

TEST(DecimalTest, KeepsItsLimitsExactly) {
  EXPECT_EQ(ValueOf("-1e6"), "-1000000");
  EXPECT_EQ(ValueOf("-1000000.0000000000000000001"), "must have an absolute value of at most 1e6");
  EXPECT_TRUE(ParseDecimal("1e-400000").ok());
  for (const char* text : {"1e-400001", "0e400001", "1e-99999999999999999999999"}) {
    EXPECT_EQ(ValueOf(text), "must have an exponent from -400000 to 400000");
  }
  EXPECT_TRUE(ParseDecimal("." + std::string(399'999, '7')).ok());
  EXPECT_EQ(ValueOf("." + std::string(400'000, '7')), "must have at most 400000 characters");
  EXPECT_TRUE(ParseInteger(std::string(400'000, '7')).ok());
  EXPECT_FALSE(ParseInteger(std::string(400'001, '7')).ok());
}

TEST(DecimalTest, IntegersAreDecimalAndWhole) {
  EXPECT_EQ(ParseInteger(" 010 ")->get_si(), 10);
  EXPECT_EQ(ParseInteger("\u22123")->get_si(), -3);
  for (const char* text : {"", "-", "1.0", "1e3", "0x1", "1 2"})
    EXPECT_FALSE(ParseInteger(text).ok());
}

TEST(DecimalTest, RoundsAsStrtodDoes) {
  std::mt19937_64 random(5);
  for (int i = 0; i < 2000; ++i) {
    const std::string text = absl::StrCat("0.", random(), random(), "e-", random() % 290);
    ASSERT_EQ(RoundToDouble(ParseDecimal(text)->value), std::strtod(text.c_str(), nullptr)) << text;
  }
}

TEST(DecimalTest, FloorLog2IsExactAtPowersOfTwo) {
  const mpq_class power = mpq_class(1) >> 30'000;
  EXPECT_EQ(FloorLog2(power), -30'000);
  EXPECT_EQ(FloorLog2(power - (power >> 500)), -30'001);
  EXPECT_EQ(FloorLog2(7), 2);
}

}  // namespace
}  // namespace mandel
