// Other programs' files and pasted texts, through --from and --palette into a picture's record.

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "formats/decimal.h"
#include "formats/location/from_disk.h"
#include "formats/location/messages.h"
#include "formats/schema.h"
#include "formats/transform.h"
#include "gmock/gmock.h"
#include "tests/commands/rig.h"

namespace mandel {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

std::string Input(const std::string& name) {
  return (std::ostringstream() << std::ifstream("tests/formats/inputs/" + name).rdbuf()).str();
}

mpq_class Exactly(const std::string& number) { return ParseDecimal(number).value().value; }

void ExpectView(const Json& expected, const v1::ReadLocationResponse& read) {
  const v1::Options& options = read.frame().options();
  EXPECT_EQ(Exactly(read.centre().re()).get_str(), Exactly(expected["re"]).get_str());
  EXPECT_EQ(Exactly(read.centre().im()).get_str(), Exactly(expected["im"]).get_str());
  EXPECT_EQ(options.iterations(), expected.value("iterations", options.iterations()));
  EXPECT_EQ(read.frame().flip(), expected.value("flip", read.frame().flip()));
  EXPECT_EQ(schema::ToJson(options).value("formula", ""), expected.value("formula", ""));
  EXPECT_EQ(options.power(), expected.value("power", 0U));
  ASSERT_EQ(read.centre().radius().empty(), !expected.contains("radius"));
  if (!expected.contains("radius")) return;
  // Only the product of radius and transform matters.
  const mpq_class scale = Exactly(read.centre().radius()) / Exactly(expected["radius"]);
  const Transform matrix = TransformOf(options).value();
  std::vector<double> product;
  for (const mpq_class& entry : {matrix.a, matrix.b, matrix.c, matrix.d}) {
    product.push_back(mpq_class(entry * scale).get_d());
  }
  EXPECT_THAT(product,
              testing::Pointwise(testing::DoubleNear(1e-12),
                                 expected.value("transform", std::vector{1., 0., 0., 1.})));
}

void ExpectReading(const Json& expected, const absl::StatusOr<v1::ReadLocationResponse>& read) {
  if (expected.contains("refused")) {
    EXPECT_THAT(read.status().message(), HasSubstr(expected.value("refused", "")));
  } else if (!read.ok()) {
    ADD_FAILURE() << read.status();
  } else if (expected.contains("palette")) {
    EXPECT_EQ(read->palette(), absl::StrJoin(std::vector<std::string>(expected["palette"]), ","));
  } else {
    ExpectView(expected, *read);
  }
}

// As other editors and systems would save it.
std::vector<std::string> Resaved(const std::string& file) {
  const std::string text = absl::StrReplaceAll(file, {{"\r\n", "\n"}});
  const std::string windows = absl::StrReplaceAll(text, {{"\n", "\r\n"}});
  std::string low_first = "\xff\xfe";
  std::string high_first = "\xfe\xff";
  for (const char letter : windows) {
    low_first += {letter, 0};
    high_first += {0, letter};
  }
  return {text,
          "\ufeff" + windows,
          low_first,
          high_first,
          absl::StrReplaceAll(text, {{"\n", "\r"}}),
          "\n" + absl::StrReplaceAll(text, {{"\n", " \t\n"}}) + "\n\n",
          text.substr(0, text.find_last_not_of('\n') + 1)};
}

class InputsTest : public CommandTest {
 protected:
  // Renders it, and reads the result's record.
  void ExpectCommandToGive(const Json& expected, const std::string& name) {
    const bool is_palette = expected.contains("palette");
    const Ending ending =
        Run(absl::StrCat("mandel frame --size 4x3 -o out.png ",
                         is_palette ? "--re 0 --im 0 --radius 1 --palette " : "--from ", name));
    if (expected.contains("refused")) {
      EXPECT_EQ(ending.status, 2);
      EXPECT_THAT(ending.err, HasSubstr(expected.value("refused", "")));
    } else if (!is_palette && !expected.contains("radius")) {
      EXPECT_THAT(ending.err, HasSubstr("--radius is missing"));
    } else {
      ASSERT_EQ(ending.status, 0) << ending.err;
      EXPECT_THAT(ending.err, HasSubstr(expected.value("warning", "")));
      ExpectReading(expected, location::ReadAsMessage(folder_.Read("out.png"), ""));
    }
  }
};

TEST_F(InputsTest, EachFileGivesItsValueHoweverItWasSaved) {
  const Json files = Json::parse(Input("expected.json"));
  ASSERT_GT(files.size(), 20U);
  for (const auto& [name, expected] : files.items()) {
    SCOPED_TRACE(name);
    const std::string bytes = Input(name);
    folder_.Write(name, bytes);
    ExpectCommandToGive(expected, name);
    for (const std::string& file : name.ends_with(".png") ? std::vector{bytes} : Resaved(bytes)) {
      ExpectReading(expected, location::ReadAsMessage(file, absl::AsciiStrToUpper(name)));
      ExpectReading(expected, location::ReadAsMessage(file, ""));
    }
  }
}

TEST_F(InputsTest, EachPastedTextGivesItsValueAndSaysWhatIsUnused) {
  const Json texts = Json::parse(Input("pasted.json"));
  ASSERT_GT(texts.size(), 60U);
  for (const Json& expected : texts) {
    const std::string text = expected["text"];
    SCOPED_TRACE(text);
    const absl::StatusOr<v1::ReadLocationResponse> read = location::ReadAsMessage(text, "");
    ExpectReading(expected, read);
    if (read.ok() && !expected.contains("warning")) {
      EXPECT_THAT(read->warnings(), testing::IsEmpty());
    }
    folder_.Write("pasted.txt", text);
    ExpectCommandToGive(expected, "pasted.txt");
  }
}

TEST_F(InputsTest, FromTakesTextButNotAMissingFileOrAPalette) {
  const std::string frame = "mandel frame --size 4x3 ";
  EXPECT_EQ(Run(frame + "--from '-0.75 + 0.1i' --radius 0.25 -o a.png").status, 0);
  EXPECT_EQ(location::LoadLocation(folder_.Path("a.png"))->centre.im, "0.1");
  EXPECT_THAT(Run(frame + "--from '-0.75 0.1 2.txt' -o a.png").err, HasSubstr("No such file"));
  folder_.Write("a.gpl", Input("gimp.gpl"));
  EXPECT_THAT(Run(frame + "--from a.gpl -o a.png").err, HasSubstr("Give it to --palette"));
}

TEST_F(InputsTest, AKfrGivesItsColoursOnlyToPalette) {
  folder_.Write("a.kfr", Input("kf-rotate.kfr"));
  const auto palette_with = [this](const std::string& flags) {
    EXPECT_EQ(Run("mandel frame --size 4x3 --from a.kfr -o a.png " + flags).status, 0);
    return location::LoadPalette(folder_.Path("a.png")).value().palette;
  };
  EXPECT_EQ(palette_with(""), "dusk");
  EXPECT_EQ(palette_with("--palette a.kfr"), "06163a,126094,e9f1e2,f49e26,701e0c");
}

TEST_F(InputsTest, AnotherProgramsPictureIsNotReplaced) {
  folder_.Write("a.png", Input("kalles-fraktaler.png"));
  EXPECT_THAT(Run("mandel frame --from a.png -o a.png").err, HasSubstr("would replace"));
  EXPECT_EQ(folder_.Read("a.png"), Input("kalles-fraktaler.png"));
}

}  // namespace
}  // namespace mandel
