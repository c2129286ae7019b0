// Formulas, Julia sets and transforms, from flags and from files.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "tests/commands/rig.h"

namespace mandel {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kShipKfr =
    "Re: -1.75\nIm: -0.03\nZoom: 40\nIterations: 90\nFractalType: 1\nPower: 2\n"
    "RotateAngle: 30\nStretchAngle: 0\nStretchAmount: 1\n";
const std::string kShipPlace = " --re -1.75 --im -0.03 --radius 0.05 --iterations 90 ";

class FormulasTest : public CommandTest {
 protected:
  // The word after `flag` in what the script prints.
  std::string Printed(const std::string& script, const std::string& flag) {
    const Ending ending = Run(script);
    const std::vector<std::string> words = absl::StrSplit(ending.out, ' ');
    const auto found = std::ranges::find(words, flag);
    if (found != words.end()) return found[1];
    ADD_FAILURE() << script << " printed " << ending.out << ending.err;
    return "";
  }
};

TEST_F(FormulasTest, APngReopensToTheSameFile) {
  for (const char* command :
       {"frame --re 0 --im 0 --radius 1 --size 20 --julia '−0.8 + 0.156i' --rotate 12.345678901",
        "frame --bounds -2,1,-1,1 --size 20 --formula celtic --power 3 --transform -1,.25,0,1",
        "tile 2 1 1 --size 64 --formula burning-ship"}) {
    ExpectSameFile(command, "frame --from a.png");
  }
}

TEST_F(FormulasTest, AFlagReplacesItsOwnOptionAndATransformAlsoTheRotation) {
  folder_.Write("a.kfr", kShipKfr);
  const std::string ship = "--flip --formula burning-ship ";
  for (const auto& [flags, same] : {
           std::pair("", ship + "--transform 2,0,0,0.5 --rotate 30"),
           {"--rotate 0 --power 3", ship + "--transform 2,0,0,0.5 --power 3"},
           {"--transform 1,1,0,1", ship + "--transform 1,1,0,1"},
           {"--transform 1,0,0,1 --rotate 5 --julia 0,-1", ship + "--rotate 5 --julia 0,-1"},
           {"--formula mandelbrot --no-flip", "--transform 2,0,0,0.5 --rotate 30"},
       }) {
    ExpectSameFile(absl::StrCat("frame --size 16 --from a.kfr ", flags),
                   absl::StrCat("frame --size 16", kShipPlace, same));
  }
}

TEST_F(FormulasTest, ATileThatIsTurnedOrChangesItsGridBecomesAFrameOfTheSamePlace) {
  ASSERT_THAT(Run("mandel tile 2 1 1 --size 64 --iterations 90 --julia 0,1 -o tile.png"),
              Exits(0, ""));
  const std::string frame = "frame --re -0.5 --im 0.5 --radius 0.5 --size 64 --iterations 90 ";
  ExpectSameFile("frame --from tile.png --rotate 30", frame + "--julia 0,1 --rotate 30");
  ExpectSameFile("frame --from tile.png --transform 2,0,0,1",
                 frame + "--julia 0,1 --transform 2,0,0,1");
  ExpectSameFile("frame --from tile.png --julia off", frame);
  ExpectSameFile("frame --from tile.png --julia off --power 3 --rotate 0",
                 "tile 2 1 1 --size 64 --iterations 90 --power 3");
  EXPECT_THAT(Run("mandel tile 2 1 1 --rotate 30 -o c.png"), Exits(2, "rotate"));
}

TEST_F(FormulasTest, DepthCountsTheTransformsScale) {
  const std::string frame = "mandel frame --re 0 --im 1 --size 16 -o a.png ";
  ASSERT_THAT(Run(frame + "--radius 1 --transform 1e-9,0,0,1e-13"), Exits(0, ""));
  EXPECT_THAT(Decode("a.png").record, HasSubstr("curve"));
  ASSERT_THAT(Run(frame + "--radius 1e-12 --transform 1e5,0,0,1"), Exits(0, ""));
  EXPECT_THAT(Decode("a.png").record, Not(HasSubstr("curve")));
}

TEST_F(FormulasTest, AZoomSurveysItsOwnFractalAndResumesOnlyAsThat) {
  // This point is deep inside the Mandelbrot set, and on that Julia set.
  const std::string zoom =
      "mandel zoom --re 0 --im 0 --radius 1e-20 --size 16x9 --frames 3 --rotate 30 -o a/ --julia ";
  const Ending first = Run(zoom + "0,1");
  ASSERT_THAT(first, Exits(0, ""));
  EXPECT_THAT(first.err, Not(HasSubstr("inside the set")));
  const auto whole = Files("a");
  EXPECT_THAT(Run(zoom + "0,-1"), Exits(2, "differs in its --julia"));
  EXPECT_THAT(Run(zoom + "0,1 --rotate 0"), Exits(2, "differs in its --rotate"));
  ASSERT_THAT(Run("rm a/frame-000002.png && " + zoom + "i --power 2"), Exits(0, ""));
  EXPECT_TRUE(Files("a") == whole);
}

TEST_F(FormulasTest, FindPrintsAndSavesAViewOfTheCopy) {
  for (const std::string area : {"--formula burning-ship --re -1.62 --im -0.01 --radius 1e-3",
                                 "--formula tricorn --re -1.75 --im 0 --radius 0.02",
                                 "--power 3 --re -0.55 --im 0.66 --radius 0.01"}) {
    const Ending found = Run("mandel find --copies-only -o place.kfr " + area);
    ASSERT_THAT(found, Exits(0, "")) << area;
    const size_t start = found.out.find("mandel frame");
    const std::string printed = found.out.substr(start, found.out.find(" --auto") - start);
    const std::string rest = " --size 32 --iterations 500 -o ";
    ASSERT_THAT(
        Run(absl::StrCat(printed, rest, "a.png && mandel frame --from place.kfr", rest, "b.png")),
        Exits(0, ""));
    const std::vector<oracle::Rgb> shown = Decode("a.png").pixels;
    const std::vector<oracle::Rgb> saved = Decode("b.png").pixels;
    int inside = 0;
    int differing = 0;
    for (size_t i = 0; i < shown.size(); ++i) {
      inside += shown[i] == oracle::Rgb() ? 1 : 0;
      differing += (shown[i] == oracle::Rgb()) != (saved[i] == oracle::Rgb()) ? 1 : 0;
    }
    EXPECT_TRUE(inside > 30 && inside < 600) << area << ": " << inside;
    // The file's angles are rounded, which changes the fate of some chaotic orbits.
    EXPECT_LE(differing, inside / 10) << area;
  }
}

TEST_F(FormulasTest, FindTakesItsFractalFromAFileAndRefusesAJuliaSet) {
  folder_.Write("a.kfr", kShipKfr);
  EXPECT_EQ(Printed("mandel find --from a.kfr", "--formula"), "burning-ship");
  const std::string find = "mandel find --from '#re=-1.75&im=0&radius=0.01&julia=0,1&period=x'";
  EXPECT_THAT(Run(find), Exits(2, "julia"));
  EXPECT_THAT(Run(find + " --julia off").out, HasSubstr("A minibrot of period 3 "));
}

TEST_F(FormulasTest, FindSteersThroughTheTransform) {
  const std::string find = "mandel find --re -0.75 --im 0 --size 400x300 ";
  EXPECT_THAT(Printed(find + "--radius 1.5 --rotate 90 --at 274,212", "--im"),
              testing::StartsWith("0.74486"));
  EXPECT_THAT(Printed(find + "--radius 0.75 --transform 0,2,2,0 --flip --at 125,212", "--im"),
              testing::StartsWith("-0.74486"));
  EXPECT_THAT(Run(find + "--radius 1 --transform 1,0 --at 1,1"), Exits(2, "transform must be"));
}

TEST_F(FormulasTest, PartwayGoesFromTheViewsAreaAndHasTheCopysSkew) {
  const std::string find =
      "mandel find --formula burning-ship --re -1.62 --im -0.01 --radius 5e-4 --transform 8,0,0,2 ";
  EXPECT_EQ(Printed(find + "--partway 0", "--radius"), "0.002");
  EXPECT_EQ(Printed(find + "--partway 0.5", "--transform"), Printed(find, "--transform"));
}

}  // namespace
}  // namespace mandel
