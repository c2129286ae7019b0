// The formulas and transforms in other programs' files.

#include <cmath>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "formats/decimal.h"
#include "formats/location/text_formats.h"
#include "formats/transform.h"
#include "gmock/gmock.h"

namespace mandel::location {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

absl::StatusOr<Location> Kfr(const std::string& keys) {
  return ReadKfr("Re: 0\nIm: 0\nZoom: 2\nIterations: 9\n" + keys);
}

absl::StatusOr<Location> Toml(const std::string& keys) {
  return ReadToml("location.zoom = '2'\n" + keys);
}

std::string Opcodes(const std::string& opcodes) {
  return "[[formula]]\nopcodes = '" + opcodes + "'\n";
}

// Its options but the limit, or its error.
std::string Shown(absl::StatusOr<Location> place) {
  if (!place.ok()) return std::string(place.status().message());
  place->options.erase("iterations");
  return absl::StrJoin(place->options, " ", absl::PairFormatter("="));
}

// From offsets to the right and up, in half heights, to the plane.
Transform ViewOf(Location place) {
  v1::Options options;
  options.set_transform(place.options["transform"]);
  if (place.options.contains("rotate")) options.set_rotate(std::stod(place.options["rotate"]));
  const mpq_class radius = ParseDecimal(place.centre.radius)->value;
  return TransformOf(options).value() * Transform{radius, 0, 0, radius * (place.flip ? -1 : 1)};
}

// How far a point of one view is from its place in the other, in half heights.
double Misfit(const Transform& view, const Transform& other) {
  const auto& [a, b, c, d] = view;
  const mpq_class area = a * d - b * c;
  const Transform back = Transform{d / area, -b / area, -c / area, a / area} * other;
  return mpq_class(abs(back.a - 1) + abs(back.b) + abs(back.c) + abs(back.d - 1)).get_d();
}

TEST(KfrFormulaTest, OnlyWhatIsNotTheDefaultBecomesAnOption) {
  for (const auto& [keys, options] :
       Cases{{"FractalType: 0\nPower: 2\nRotateAngle: 360\nStretchAngle: 17\nStretchAmount: 0", ""},
             {"Rotate: 0.000000\nRatio: 360.000000\nSlopeRatio: 20", ""},
             {"Power: 8", "power=8"},
             {"FractalType: 1", "formula=burning-ship"},
             {"FractalType: 2", "formula=buffalo"},
             {"FractalType: 3\nPower: 3", "formula=celtic power=3"},
             {"FractalType: 4", "formula=tricorn"},
             {"RotateAngle: 37.123456789\nStretchAngle: 24", "rotate=37.123456789"},
             {"Rotate: 1\nRatio: 360", "rotate=-57.2957795130823"},
             {"Ratio: 225", "transform=1.6,0,0,1"},
             {"Rotate: 1\nRatio: 225\nRotateAngle: 0", ""},
             {"RotateAngle: 30\nStretchAmount: 1", "rotate=30 transform=2,0,0,0.5"}}) {
    EXPECT_EQ(Shown(Kfr(keys)), options) << keys;
  }
}

TEST(KfrFormulaTest, WhatCannotBeDrawnIsRefusedWithTheCause) {
  for (const auto& [keys, message] :
       Cases{{"FractalType: 5", "its formula is FractalType 5"},
             {"FractalType: -1", "FractalType must be"},
             {"Power: 9", "the power 9, and Mandel renders whole ones from 2 to 8"},
             {"Power: 2.5", "the power 2.5"},
             {"Power: two", "Power must be"},
             {"FractalType: 1\nUseHybridFormula: 1", "its formula is a hybrid"},
             {"FractalType: 1\nSeedI: 0.2", "its formula is one with a seed"},
             {"RotateAngle: 37,5", "RotateAngle must be"},
             {"StretchAmount: 15", "it stretches its view more"},
             {"StretchAmount: -1e300", "it stretches its view more"},
             {"Rotate: 1e308\nRatio: 0", "Ratio must be greater than 0"}}) {
    EXPECT_THAT(Shown(Kfr(keys)), HasSubstr(message)) << keys;
  }
}

TEST(F3FormulaTest, EverySpellingOfOurFormulasIsUnderstood) {
  const std::string block = "[[formula]]\n";
  const std::string ship = block + "abs_x = true\nabs_y = true\n";
  for (const auto& [keys, options] :
       Cases{{block + block + Opcodes("store mul add") + Opcodes(""), ""},
             {block + "neg_x = true\nneg_y = true", ""},
             {ship + Opcodes("absy absx store sqr add"), "formula=burning-ship"},
             {ship + "neg_x = true\nneg_y = true\npower = 4", "formula=burning-ship power=4"},
             {block + "neg_x = true", "formula=tricorn"},
             {block + "neg_y = true\npower = 7", "formula=tricorn power=7"},
             {Opcodes(" negy  SQR add "), "formula=tricorn"},
             {Opcodes("store sqr mul negy add"), "formula=tricorn power=3"},
             {Opcodes("sqr absx absy add"), "formula=buffalo"},
             {Opcodes("absx sqr absx absy add"), "formula=buffalo"},
             {Opcodes("sqr absx add"), "formula=celtic"},
             {Opcodes("store sqr sqr mul absx add"), "formula=celtic power=5"},
             {Opcodes("sqr store sqr mul add"), "power=6"},
             {Opcodes("sqr sqr sqr add"), "power=8"}}) {
    EXPECT_EQ(Shown(Toml(keys)), options) << keys;
  }
}

TEST(F3FormulaTest, WhatCannotBeDrawnIsRefusedWithTheCause) {
  const std::string block = "[[formula]]\n";
  for (const auto& [keys, message] :
       Cases{{block + block + "abs_y = true", "its formula is a hybrid"},
             {block + "power = 9\n[[formula]]", "its formula is a hybrid"},
             {block + "abs_y = true\n[[formula]]\nabs_y = true", "one with abs_y, power 2, which"},
             {block + "neg_x = true\npower = 3", "one with neg_x, power 3"},
             {block + "abs_x = true\nabs_y = true\nneg_y = true", "one with abs_x, abs_y, neg_y"},
             {block + "power = 9", "the power 9"},
             {block + "power = 2.5", "power must be a whole"},
             {block + "abs_x = 'yes'", "abs_x must be"},
             {Opcodes("sqr sqr sqr sqr add"), "the power 16"},
             {Opcodes("sqr absx sqr add"), R"(one with opcodes "sqr absx sqr add")"},
             {Opcodes("store absx absy mul add"), "one with opcodes"},
             {Opcodes("sqr add sqr add"), "one with opcodes"},
             {Opcodes("sqr rot{30} add"), "one with opcodes"},
             {Opcodes("mul add"), "one with opcodes"},
             {Opcodes("sqr"), "one with opcodes"},
             {"formula = 'burning-ship'", "formula must be a [[formula]] block"}}) {
    EXPECT_THAT(Shown(Toml(keys)), HasSubstr(message)) << keys;
  }
}

TEST(FileTransformTest, EachProgramsKeysGiveItsMatrix) {
  const Transform down = {.d = -1};
  const std::string f3 = "[transform]\nstretch_angle = -18.25\nstretch_amount = 65.0\n";
  const Transform f3_matrix = {1.119494436826612, -0.7468150917029881, 1.003678203452272,
                               0.2237063108222392};
  const std::pair<absl::StatusOr<Location>, Transform> cases[] = {
      {Kfr("Rotate: 0.65\nRatio: 480"),
       Transform{0.597062848911792, 0.6051864057360395, -0.4538898043020296, 0.7960837985490559} *
           down},
      {Kfr("StretchAngle: 24\nStretchAmount: 0.75\nRotateAngle: 90"),
       Transform{0.403969541274495, -1.501934002741093, 0.7744623852676963, -0.4039695412744949} *
           down},
      {Toml(f3 + "rotate = 52.5"), f3_matrix},
      {Toml(f3 + "rotate = -52.5\nreflect = true"), f3_matrix * down}};
  for (const auto& [place, view] : cases) {
    EXPECT_LT(Misfit(view, ViewOf(place.value())), 1e-13) << Shown(place);
  }
  EXPECT_EQ(Shown(Toml("transform.rotate = 12.5")), "rotate=12.5");
}

TEST(WriteKfrTest, APlainViewHasTheBytesOfTheFirstRelease) {
  EXPECT_EQ(WriteKfr({"-1.7548776662", "0", "0.04283"}, 2500).value(),
            "Re: -1.7548776662\r\nIm: 0\r\nZoom: 46.6962409526033154331076348354\r\n"
            "Iterations: 2500\r\nIterDiv: 1\r\nColors: 0,0,0,255,255,255,\r\nPower: 2\r\n"
            "FractalType: 0\r\nImagPointsUp: 1\r\n");
}

TEST(WriteKfrTest, AFormulaAndARotationComeBackAsTheyWere) {
  v1::Options options;
  options.set_formula(v1::FORMULA_CELTIC);
  options.set_power(5);
  options.set_transform(FormatTransform(Transform::Rotation(30)));
  const std::string file = WriteKfr({"0", "0", "0.5"}, 9, options).value();
  EXPECT_THAT(file, EndsWith("RotateAngle: 30\r\nStretchAngle: 0\r\nStretchAmount: 0\r\n"));
  EXPECT_EQ(Shown(ReadKfr(file)), "formula=celtic power=5 rotate=30");
  EXPECT_EQ(ReadKfr(file)->centre.radius, "0.5");
  options.set_julia("0,1");
  EXPECT_THAT(WriteKfr({"0", "0", "1"}, 9, options).status().message(), HasSubstr("cannot hold"));
}

TEST(WriteKfrTest, AnyTransformComesBackAsTheSameView) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable.
  std::uniform_real_distribution<double> share(0, 1);
  const auto turn = [&] { return Transform::Rotation(360 * share(random)); };
  for (int i = 0; i < 300; ++i) {
    const double stretch = std::pow(kMaxStretch, i % 3 == 2 ? share(random) : i % 3);
    const mpq_class scale = ParseDecimal(absl::StrCat(1 + share(random), "e", 4 - 3 * i))->value;
    Transform transform = turn() * Transform{scale, 0, 0, scale / stretch * (i % 2 == 0 ? 1 : -1)};
    transform = transform * turn();
    v1::Options options;
    options.set_transform(FormatTransform(transform, 38));
    const absl::StatusOr<Location> place = ReadKfr(WriteKfr({"0", "0", "1"}, 9, options).value());
    ASSERT_TRUE(place.ok()) << options.transform();
    // That is a thirtieth of a pixel in the tallest frame.
    EXPECT_LT(Misfit(transform, ViewOf(*place)), 1e-6) << options.transform();
  }
}

}  // namespace
}  // namespace mandel::location
