#include "formats/formula.h"

#include <string>
#include <utility>

#include "formats/schema.h"
#include "gmock/gmock.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using testing::HasSubstr;

v1::Options With(const std::string& name, const std::string& value) {
  v1::Options options;
  EXPECT_THAT(schema::SetField(options, *v1::Options::descriptor()->FindFieldByName(name), value),
              IsOk());
  return options;
}

TEST(FormulaTest, EachNameAndPowerGivesItsStep) {
  for (auto [name, formula] : {std::pair("mandelbrot", Formula()),
                               {"burning-ship", kBurningShip},
                               {"buffalo", kBuffalo},
                               {"celtic", kCeltic},
                               {"tricorn", kTricorn}}) {
    v1::Options options = With("formula", name);
    EXPECT_EQ(FormulaName(options.formula()), name);
    EXPECT_TRUE(FormulaOf(options) == formula) << name;
    options.set_power(formula.power = 5);
    EXPECT_TRUE(FormulaOf(options) == formula) << name;
  }
}

TEST(FormulaTest, OnlyTheMandelbrotSetItselfHasTheGridThatIsOffCentre) {
  for (const v1::Options& plain : {v1::Options(), With("formula", "mandelbrot"), With("power", "2"),
                                   With("julia", " OFF "), With("rotate", "30")}) {
    EXPECT_EQ(GridLeft(plain), -2.75) << plain.ShortDebugString();
  }
  for (const v1::Options& other :
       {With("formula", "tricorn"), With("power", "3"), With("julia", "0,0")}) {
    EXPECT_EQ(GridLeft(other), -2) << other.ShortDebugString();
  }
}

TEST(FormulaTest, WhatIsShownKeepsJustTheOptionsThatSayIt) {
  int kept = 0;
  for (const schema::Field* field : schema::OptionFields()) {
    const std::string name(field->name());
    const v1::Options options = With(name, field->enum_type() ? schema::Choices(*field)[1] : "3");
    EXPECT_EQ(WhatIsShown(options).SerializeAsString(),
              SaysWhatIsShown(name) ? options.SerializeAsString() : "");
    kept += SaysWhatIsShown(name) ? 1 : 0;
  }
  EXPECT_EQ(kept, 6);
}

TEST(JuliaTest, ReadsAComplexNumberAsPeopleWriteIt) {
  for (const auto& [typed, text] : {std::pair("-0.8,0.156", "-0.8,0.156"),
                                    {" ( −0.8 , 0.156 ) ", "-0.8,0.156"},
                                    {"-0.8, 0.156i", "-0.8,0.156"},
                                    {"-0.8 + 0.156i", "-0.8,0.156"},
                                    {"(-0.8+0.156j)", "-0.8,0.156"},
                                    {"1E-3-2.5E-1I", "1e-3,-2.5e-1"},
                                    {"1e-3i", "0,1e-3"},
                                    {"i", "0,1"},
                                    {"-i", "0,-1"},
                                    {"1-i", "1,-1"}}) {
    EXPECT_EQ(ParseJulia(typed).value_or(JuliaParameter()).text, text) << typed;
  }
  const JuliaParameter c = ParseJulia("-1.2,1.6").value();
  EXPECT_TRUE(c.re == mpq_class(-6, 5) && c.im == mpq_class(8, 5));
}

TEST(JuliaTest, NamesWhatIsWrong) {
  for (const auto& [typed, message] : {std::pair("-0.8", "must be two numbers"),
                                       {"", "must be two numbers"},
                                       {"-0.8 0.156", "must be two numbers"},
                                       {"-0,8,0,156", "with a point and no comma"},
                                       {"-0,8+0,156i", "with a point and no comma"},
                                       {"nan,0", "each part must be a decimal number"},
                                       {"0,", "each part must be a decimal number"},
                                       {"-1.2,1.600000000000000000000001", "at most 2"}}) {
    EXPECT_THAT(ParseJulia(typed).status().message(), HasSubstr(message)) << typed;
  }
}

}  // namespace
}  // namespace mandel
