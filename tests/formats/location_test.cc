#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "formats/location/from_disk.h"
#include "formats/location/png_record.h"
#include "formats/location/text_formats.h"
#include "formats/png/chunks.h"
#include "formats/png/dpi_stamp.h"
#include "formats/png/joiner.h"
#include "formats/schema.h"
#include "gmock/gmock.h"
#include "tests/rig/scratch_folder.h"
#include "tests/rig/status_matchers.h"

namespace mandel::location {
namespace {

using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

const std::string kKfr = "Re: -0.75\nIm: 0.1000000000000000000001\nZoom: 5E113\nIterations: 900\n";
const std::string kToml = "program = \"fraktaler-3\"\n";
const std::string kFrameRecord =
    R"({"version":1,"pixel_version":7,"frame":{"centre":{"re":"1","im":"2","radius":"3"},)"
    R"("width":4,"height":5,"flip":false},"options":{"period":512.0,"offset":0.1}})";

// A location in one line, or its error.
std::string Summary(const absl::StatusOr<Location>& place) {
  if (!place.ok()) return std::string(place.status().message());
  std::string text =
      absl::StrCat(place->centre.re, " ", place->centre.im, " ", place->centre.radius);
  if (place->size) absl::StrAppend(&text, " ", place->size->width, "x", place->size->height);
  if (place->flip) text += " flip";
  for (const auto& [name, value] : place->options) absl::StrAppend(&text, " ", name, "=", value);
  for (const std::string& warning : place->warnings) absl::StrAppend(&text, "; ", warning);
  return text;
}

void ExpectSummariesToHold(absl::StatusOr<Location> (*read)(std::string_view), const Cases& cases) {
  for (const auto& [bytes, part] : cases) {
    EXPECT_THAT(Summary(read(bytes)), HasSubstr(part)) << bytes.substr(0, 200);
  }
}

std::string Replaced(const std::string& text, std::string_view before, std::string_view after) {
  return absl::StrReplaceAll(text, {{before, after}});
}

// As other editors and systems would save the same text.
std::vector<std::string> Resaved(const std::string& text) {
  return {text, Replaced(text, "\n", "\r\n"), "\ufeff" + text, "\n" + text + "\n \n"};
}

std::string VersionOnePng() {
  return (std::ostringstream() << std::ifstream("tests/formats/version-1.png").rdbuf()).str();
}

TEST(KfrTest, GivesItsPlaceHoweverItWasSaved) {
  std::vector<std::string> files = Resaved(kKfr);
  files.insert(files.end(), {absl::AsciiStrToUpper(kKfr), absl::AsciiStrToLower(kKfr),
                             Replaced(kKfr, ": ", " :\t"), Replaced(kKfr, "-", "−"), kKfr + kKfr,
                             "Note: a: b\nNote: c\nimag: 1\nRotate: 0.000\n" + kKfr + "Power: 2",
                             Replaced(kKfr, "5E113", "5" + std::string(113, '0'))});
  for (const std::string& file : files) {
    EXPECT_EQ(Summary(ReadKfr(file)), "-0.75 0.1000000000000000000001 4e-114 flip iterations=900")
        << file;
  }
}

TEST(KfrTest, SaysWhatItIgnoresOrRefuses) {
  ExpectSummariesToHold(
      ReadKfr, {{kKfr + "ImagPointsUp: 1\n", "4e-114 iterations"},
                {kKfr.substr(0, kKfr.size() - 2), "; it ends without a line break, so Iterations"},
                {kKfr + "Re: 1\n", "it gives Re two different values"},
                {Replaced(kKfr, "-0.75", "-0,75"), R"(with a point and no comma, not "-0,75")"},
                {kKfr.substr(0, 20), "it has no Zoom, so it is cut short"},
                {"\ufeff\r\n", "it is empty"},
                {std::string("R\0e\0", 4), "it is not UTF-8 text"},
                {kKfr + std::string(1 << 20, ' '), "larger than the limit of 1 MiB"}});
  for (const char* zoom :
       {"0", "-1", "nan", "inf", "1,5", "1e-7", "1e400001", "1e99999999999", ""}) {
    EXPECT_THAT(Summary(ReadKfr(Replaced(kKfr, "5E113", zoom))), HasSubstr("Zoom must be")) << zoom;
  }
}

TEST(KfrTest, WhatIsWrittenReadsBackTheSame) {
  for (const std::string radius : {"1.5", "3.07e-200", "7e-9860"}) {
    EXPECT_EQ(Summary(ReadKfr(WriteKfr({"-1.25", "0.5", radius}, 123).value())),
              "-1.25 0.5 " + radius + " iterations=123");
  }
}

TEST(F3TomlTest, GivesItsPlaceHoweverItWasSaved) {
  std::vector<std::string> files = Resaved(
      "location.real = \"\"\"\n-0.7500000000\\\n00000000001\\\n\"\"\"\nlocation.imag = \"0.25\"\n"
      "location.zoom = \"1e400\"\nbailout.iterations = 5000\nimage.width = 9\n[[formula]]\n");
  files.emplace_back(
      "[location]\nreal = -0.750_000000000000000001 # Digits\nimag=0.25\nzoom = '1E400'\n"
      "[bailout]\niterations = 5_000\n[[formula]]\npower = 2\nabs_x = false");
  for (const std::string& file : files) {
    EXPECT_EQ(Summary(ReadF3Toml(file)), "-0.750000000000000000001 0.25 2e-400 iterations=5000")
        << file;
  }
}

TEST(F3TomlTest, HasDefaultsAndSaysWhatItIgnoresOrRefuses) {
  ExpectSummariesToHold(
      ReadF3Toml,
      {{kToml, "0 0 2 iterations=1024"},
       {kToml + "transform.reflect = true", "0 0 2 flip"},
       {kToml + "transform.exponential_map = true", "; its exponential map is ignored"},
       {kToml + "location.real = [1]", "location.real must be"},
       {kToml + "location.real = \"-0.7", "it is cut short or is not TOML. Line 2"},
       {kToml + "[&]", "it is cut short or is not TOML. Line 2"},
       {kToml + "\u00e9 = 1", "it is cut short or is not TOML. Line 2"},
       {"# Caf\xe9\nlocation = {by = '\u00c9mile \u2603', real = 0.25, imag = '\u22121'}",
        "0.25 -1 2"},
       {"[package]\nname = 'x'", "it is not a file of Fraktaler 3"},
       {absl::StrJoin(std::vector<std::string>(100'000, "a"), ".") + "=1", "dots"},
       {"", "it is empty"}});
}

TEST(LinkTest, GivesTheViewAndOptionsOfItsFragment) {
  ExpectSummariesToHold(
      ReadLink,
      {{"https://example.org/map/?re=9#re=%E2%88%920.5&im=1.50e+00&radius=1e-30&iterations=70"
        "&palette=001f3f%2Cffffff&shading=relief&antialias=2&auto=1 ",
        "-0.5 1.50e+00 1e-30 antialias=2 iterations=70 palette=001f3f,ffffff shading=relief"},
       {"#radius=1&im=0&re=2", "2 0 1"},
       {"http://example.org/", "it has no view"},
       {"http://example.org/#re=1", "Put it in quotes"},
       {"#re=1&im=0", "it has no radius"},
       {"#re=1&im=0&radius=-1", "radius must be greater than 0"},
       {"#re=%1B%5B2J&im=0&radius=1", R"(not "\x1b[2J")"}});
}

TEST(PaletteMapTest, GivesItsColoursHoweverItWasSaved) {
  std::vector<std::string> files = Resaved("0 31 63\n255 255 255\n255 133 27\n");
  files.emplace_back("; Sea\n  0\t31  63 navy 1 2 \xb0\r\n255,255,255\n255 133 027;orange\x1a 1");
  for (const std::string& file : files) {
    EXPECT_EQ(ReadPaletteMap(file).value_or("error"), "001f3f,ffffff,ff851b") << file;
  }
}

TEST(PaletteMapTest, RefusesWhatIsNotTwoTo256Colours) {
  const auto map = [](int colours) {
    return absl::StrJoin(std::vector<std::string>(colours, "1 2 3"), "\n");
  };
  EXPECT_THAT(ReadPaletteMap(map(256)), IsOk());
  for (const auto& [file, message] : Cases{{map(1), "2 to 256 colours, not 1"},
                                           {map(257), "2 to 256 colours, not 257"},
                                           {map(2) + "\n\n1 2 256", "line 4 must begin"},
                                           {map(2) + "\n1 2", "line 3 must begin"},
                                           {"0.1 0.2 0.3", "line 1 must begin"},
                                           {"", "it is empty"}}) {
    EXPECT_THAT(ReadPaletteMap(file).status().message(), HasSubstr(message));
  }
}

TEST(PngRecordTest, VersionOneStillOpens) {
  EXPECT_EQ(Summary(ReadPng(VersionOnePng())),
            "-0.75 0.25 1.25 24x16 flip antialias=1 format=png iterations=20 palette=gray "
            "shading=banded");
}

TEST(PngRecordTest, BoundsAndTilesAlsoGiveACentreAndBadRecordsACause) {
  const std::string tile =
      R"({"version":1,"pixel_version":1,"tile":{"z":3,"x":"5","y":"2","size":64}})";
  const std::string centre = R"("centre":{"re":"1","im":"2","radius":"3"})";
  ExpectSummariesToHold(
      ReadRecord,
      {{kFrameRecord, "1 2 3 4x5 offset=0.1 period=512.0"},
       {Replaced(kFrameRecord, centre,
                 R"("bounds":{"left":"-2","right":"0.47","bottom":"0","top":"1.12"})"),
        "-0.765 0.56 0.56 4x5"},
       {Replaced(kFrameRecord, centre,
                 R"("bounds":{"left":"0","right":"1","bottom":"0","top":"1e-400000"})"),
        "bounds must be further apart"},
       {tile, "0 0.75 0.25 64x64"},
       {Replaced(tile, "}}", R"(},"options":{"power":3}})"), "0.75 0.75 0.25 64x64 power=3"},
       {Replaced(tile, "}}", R"(},"options":{"julia":"0,1"}})"), "0.75 0.75 0.25 64x64 julia"},
       {Replaced(tile, "}}", R"(},"options":{"formula":"nova"}})"), "options.formula must be"},
       {Replaced(tile, R"("5")", R"("8")"), "tile.x must be"},
       {Replaced(tile, ":3,", ":4000000000,"), "tile.z must be"},
       {Replaced(kFrameRecord, ":4,", ":-4,"), "frame.width must be"},
       {R"({"version":3,"scene":[]})", "a newer Mandel made it. Its record has version 3"},
       {Replaced(kFrameRecord, R"("offset")", R"("glow")"), R"(has "options.glow", which)"},
       {Replaced(kFrameRecord, R"("flip")", R"("turn":{"by":3},"flip")"), "frame.turn.by"},
       {Replaced(kFrameRecord, R"("flip")", R"("turn":{},"flip")"), "frame.turn"},
       {Replaced(tile, R"("tile")", R"("layers":[],"tile")"), "a newer Mandel made it"},
       {"{}", "it has no version"},
       {kFrameRecord.substr(0, 50), "its record is damaged"},
       {R"({"a":)" + std::string(50'000, '[') + std::string(50'000, ']') + "}", "damaged"}});
}

TEST(PngRecordTest, ARegionComesAndGoesAndChangesNothingElse) {
  v1::Region region;
  ASSERT_THAT(schema::ReadRegion("0,1,4,2", region), IsOk());
  const std::string part = WithRegion(kFrameRecord, region).value();
  EXPECT_EQ(part, Replaced(kFrameRecord, "false",
                           R"(false,"region":{"x":0,"y":1,"width":4,"height":2})"));
  EXPECT_EQ(WithRegion(part, std::nullopt).value(), kFrameRecord);
}

// The code that walks a request, to check its text or to find unknown fields, relies on this.
TEST(SchemaTest, NoRequestHasARepeatedField) {
  const auto& service = *v1::Options::descriptor()->file()->service(0);
  std::vector<const google::protobuf::Descriptor*> types(service.method_count());
  for (int i = 0; i < service.method_count(); ++i) types[i] = service.method(i)->input_type();
  for (size_t next = 0; next < types.size(); ++next) {
    for (int i = 0; i < types[next]->field_count(); ++i) {
      const schema::Field& field = *types[next]->field(i);
      EXPECT_FALSE(field.is_repeated()) << field.full_name();
      if (field.message_type() != nullptr) types.push_back(field.message_type());
    }
  }
  EXPECT_GT(types.size(), 7U);
}

TEST(DpiStampTest, PutsOneChunkAfterTheHeaderWhereverTheFileIsCut) {
  const std::string file = VersionOnePng();
  // 300 to the inch is 11,811 to the metre.
  const std::string expected = std::string(file).insert(
      33, png::MakeChunk("pHYs", std::string("\0\0\x2e\x23\0\0\x2e\x23\1", 9)));
  for (size_t step = 1; step < 40; ++step) {
    png::DpiStamp stamp(300);
    std::string out;
    const auto write = [&](std::string_view bytes) { return out += bytes, absl::OkStatus(); };
    for (size_t at = 0; at < file.size(); at += step) {
      ASSERT_THAT(stamp.Pass(file.substr(at, step), write), IsOk());
    }
    EXPECT_EQ(out, expected) << step;
  }
}

class LoadTest : public testing::Test {
 protected:
  absl::StatusOr<Location> Load(const std::string& name, const std::string& bytes) {
    folder_.Write(name, bytes);
    return LoadLocation(folder_.Path(name));
  }

  const ScratchFolder folder_;
  const std::string png_ = VersionOnePng();
};

TEST_F(LoadTest, TellsKindsApartInAnyLetterCase) {
  EXPECT_THAT(Load("a.KFR", kKfr), IsOk());
  EXPECT_THAT(Load("#re=1.kfr", kKfr), IsOk());
  EXPECT_THAT(Load("a.F3.Toml", kToml), IsOk());
  EXPECT_THAT(Load("download", png_), IsOk());
  EXPECT_EQ(Summary(LoadLocation("localhost:8080/#re=1&im=2&radius=3")), "1 2 3");
}

TEST_F(LoadTest, NamesTheCause) {
  std::string damaged = png_;
  damaged[damaged.find("radius")] ^= 1;
  EXPECT_THAT(Summary(Load("a.png", damaged)), HasSubstr("a checksum is wrong"));
  EXPECT_THAT(Summary(Load("a.png", png_.substr(0, 33) + png_.substr(png_.find("IDAT") - 4))),
              HasSubstr("Mandel did not make it"));
  EXPECT_THAT(Summary(Load("a.png", kKfr)), HasSubstr("it is not a PNG"));
  EXPECT_THAT(Summary(Load("a.txt", kKfr)),
              HasSubstr("it is not a .kfr, a .f3.toml, an .exr or a PNG"));
  EXPECT_EQ(Summary(LoadLocation("absent.kfr")),
            R"(cannot read "absent.kfr": No such file or directory)");
  EXPECT_THAT(Summary(LoadLocation(folder_.Path(""))), HasSubstr("Is a directory"));
  EXPECT_THAT(Summary(LoadLocation("http://example.org/?token=secret")),
              testing::Not(HasSubstr("secret")));
}

TEST_F(LoadTest, APngCutAnywhereIsCutShort) {
  for (size_t size = 0; size < png_.size(); ++size) {
    EXPECT_THAT(Load("a.png", png_.substr(0, size)),
                StatusIs(absl::StatusCode::kDataLoss, HasSubstr(size > 0 ? "cut short" : "empty")));
  }
}

TEST_F(LoadTest, ReadsOnlyTheEndsOfAHugeFile) {
  const auto load_huge = [&](const std::string& name, const std::string& head,
                             const std::string& tail) {
    folder_.Write(name, head);
    std::filesystem::resize_file(folder_.Path(name), int64_t{1} << 40);
    std::ofstream(folder_.Path(name), std::ios::app) << tail;
    return Summary(LoadLocation(folder_.Path(name)));
  };
  const size_t end = png_.size() - 12;
  EXPECT_EQ(load_huge("a.png", png_.substr(0, end), png_.substr(end)), Summary(ReadPng(png_)));
  EXPECT_THAT(load_huge("a.png", png_.substr(0, end), ""), HasSubstr("cut short"));
  EXPECT_THAT(load_huge("a.kfr", kKfr, ""), HasSubstr("larger than the limit"));
}

}  // namespace
}  // namespace mandel::location
