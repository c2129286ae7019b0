#include <zlib.h>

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
  if (place->centre.re.empty()) text = place->palette;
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
  files.insert(files.end(),
               {absl::AsciiStrToUpper(kKfr), absl::AsciiStrToLower(kKfr),
                Replaced(kKfr, ": ", " :\t"), Replaced(kKfr, "-", "−"), kKfr + kKfr,
                "IterDiv: 1\nNote: a: b\nNote: c\nimag: 1\nRotate: 0.000\n" + kKfr + "Power: 2",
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
                {std::string("R\0e\0", 4), "it is not text"},
                {kKfr + "Period: 3\n", R"(; this is not used: "Period 3")"},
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
    EXPECT_EQ(Summary(ReadToml(file)), "-0.750000000000000000001 0.25 2e-400 iterations=5000")
        << file;
  }
}

TEST(F3TomlTest, HasDefaultsAndSaysWhatItIgnoresOrRefuses) {
  ExpectSummariesToHold(
      ReadToml, {{kToml, "0 0 2 iterations=1024"},
                 {kToml + "transform.reflect = true", "0 0 2 flip"},
                 {kToml + "transform.exponential_map = true", "; its exponential map is ignored"},
                 {kToml + "location.real = [1]", "location.real must be"},
                 {kToml + "location.real = \"-0.7", "it is cut short or is not TOML. Line 2"},
                 {kToml + "[&]", "it is cut short or is not TOML. Line 2"},
                 {kToml + "\u00e9 = 1", "it is cut short or is not TOML. Line 2"},
                 {"# Caf\xe9\nlocation = {by = '\u00c9mile \u2603', real = 0.25, imag = '\u22121'}",
                  "0.25 -1 2"},
                 {"[package]\nname = 'x'", "it has no location of Fraktaler 3"},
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
       {"#re=1&im=0", "1 0 "},
       {"/frame.png?re=1&im=0&radius=2&size=3x4&flip&v=7",
        R"(1 0 2 3x4 flip; these keys are not used: "v")"},
       {"#re=1&im=0&radius=-1", "radius must be greater than 0"},
       {"#re=%1B%5B2J&im=0&radius=1", R"(not "\x1b[2J")"}});
}

TEST(PaletteMapTest, GivesItsColoursHoweverItWasSaved) {
  std::vector<std::string> files = Resaved("0 31 63\n255 255 255\n255 133 27\n");
  files.emplace_back("; Sea\n  0\t31  63 navy 1 2 \xb0\r\n255,255,255\n255 133 027;orange\x1a 1");
  for (const std::string& file : files) {
    EXPECT_EQ(Summary(ReadPaletteMap(file)), "001f3f,ffffff,ff851b") << file;
  }
}

TEST(PaletteTest, SaysWhatItIgnoresOrRefuses) {
  const auto lines = [](int colours) {
    return absl::StrJoin(std::vector<std::string>(colours, "1 2 3"), "\n");
  };
  ExpectSummariesToHold(ReadPaletteMap,
                        {{lines(1), "2 to 1024 colours, not 1"},
                         {lines(256) + "\n4 5 6", R"(03; this is not used: "4 5 6")"},
                         {lines(2) + "\nThe end", R"(03; this is not used: "The end")"},
                         {lines(2) + "\nred\n" + lines(2), "line 3 must begin"},
                         {lines(2) + "\n\n1 2 257", "line 4 must begin"},
                         {lines(2) + "\n1 2", "line 3 must begin"},
                         {"0.1 0.2 0.3", "line 1 must begin"},
                         {"", "it is empty"}});
  EXPECT_EQ(ReadGimpPalette("GIMP Palette\n" + lines(1024))->palette.size(), 1024U * 7 - 1);
  ExpectSummariesToHold(ReadGimpPalette, {{"GIMP Palette\n" + lines(1025), "colours, not 1025"}});
  ExpectSummariesToHold(ReadKfp, {{"Colors: 1,2,3,\n4,5,6\nSmooth: 1", "030201,060504"},
                                  {"Colors: 1,2,3,4,5,6,7,", R"(in threes, not "7,")"},
                                  {kKfr, "it has no Colors"}});
}

TEST(OtherProgramsTest, DefaultsTrapsAndOtherFractals) {
  ExpectSummariesToHold(ReadToml, {{"real='1'\nimag='0'\nzoom='4'", "1 0 0.5 flip iterations=1000"},
                                   {"real='1'\nimag='0'", "zoom must be"}});
  ExpectSummariesToHold(ReadDeepDrill,
                        {{"[Image]\ndepth=1\n[LOCATION]\nzoom = 1 000", "0 0 0.002 iterations=800"},
                         {"[location]\nreal=0.5\n3-4: real=1", "0.5 0 2"},
                         {"[location]\nreal=0.12\n34", R"("34" where name=value)"},
                         {"[image]\nwidth=9", "it has no [location]"}});
  const std::string view = "(initstate)\n(view 1 0 4 2) ; caf\xe9 (view 0 0 1 1)\n";
  ExpectSummariesToHold(
      ReadXaos, {{view + "(text \"(view 9 9 9 9);\")(juliaseed 1 2)", "1 0 1 flip iterations=170"},
                 {view + "(julia #t)(juliaseed 0.25 -1)", "julia=0.25,-1"},
                 {view + "(formula 'mbar)", "formula=tricorn"},
                 {view + "(plane 1)", "another plane"},
                 {view + "(perturbation 0 0.5)", "a perturbation"},
                 {view + "(maxiter 14", "it is cut short"}});
  ExpectSummariesToHold(
      ReadFractint, {{"frm:a { z=0 }\n; }{\nb { center-mag=1/0/4/1.015/3e-016/-2e-016 }",
                      "1 0 0.25 iterations=150"},
                     {"b { center-mag=1/0/4/-1 }", "transform=-1,0,0,1"},
                     {"b { corners=0/3/4/0/3/0 }", "1.5 2 1.5 iterations=150 transform=0,-1,1,0"},
                     {"b { type=mandel }", "-0.5 0 1.5"},
                     {"b { center-mag=0.12\n34/0/4 }", "0.1234 0 0.25"},
                     {"b { center-mag=1/0/4 params=0/0.5 }", "a perturbation"},
                     {"b { center-mag=1/0/4 invert=1/0/0 }", "an inversion"},
                     {"b { corners=1/1/1/1 }", "enclose nothing"},
                     {"b { center-mag=1/0/4", "it is cut short"}});
}

TEST(TypedTest, KeepsEveryDigitAndTheOptionsThatSayWhatIsShown) {
  const std::string re = "-1." + std::string(9800, '7');
  ExpectSummariesToHold(
      ReadTyped,
      {{re + " + 0i, 1.5e-9800", re + " 0 1.5e-9800"},
       {"re = 0\nim = 1\ntransform = 1,0,0,-1\nrotate = -30", "0 1  rotate=-30 transform=1,0,0,-1"},
       {"--re 0 --im 1 --radius 2 --flip --palette=ink", "0 1 2 flip palette=ink"},
       {"re=0, im=1, julia: -0.8, 0.156, power = 3.", "julia=-0.8, 0.156 power=3"},
       {"0, 1 --palette '#f00 #00f' --julia -0.8 + 0.2i", "julia=-0.8 + 0.2i palette=#f00 #00f"},
       {"0, 1 --transform 1, 0, 0, -1", "transform=1, 0, 0, -1"},
       {"Re: 0 Im: 1 Zoom: 1 Rotate: 0.5", R"(0 1 2; this is not used: "rotate: 0.5")"},
       {"-0.743... + 0.131i", "-0.743 0.131 ; re ends in dots"},
       {"-0.743 plus 0.131i", "it has no place"},
       {"0.5 0.25 --token secret http://a/?token=secret", "this is not used: \"--token\""},
       {"0." + std::string(500'000, '1'), "at most 400000 characters"},
       {std::string(1 << 20, '-'), "20000 words and signs"},
       {absl::StrJoin(std::vector<int>(300), " a "), "more than 200 numbers"}});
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
  EXPECT_EQ(Summary(Load("a.kfr.txt", kKfr)), Summary(ReadKfr(kKfr)));
  EXPECT_EQ(Summary(LoadLocation("localhost:8080/#re=1&im=2&radius=3")), "1 2 3");
}

TEST_F(LoadTest, NamesTheCause) {
  std::string damaged = png_;
  damaged[damaged.find("radius")] ^= 1;
  EXPECT_THAT(Summary(Load("a.png", damaged)), HasSubstr("a checksum is wrong"));
  EXPECT_THAT(Summary(Load("a.png", png_.substr(0, 33) + png_.substr(png_.find("IDAT") - 4))),
              HasSubstr("Mandel did not make it"));
  EXPECT_THAT(Summary(Load("a.png", kKfr)), HasSubstr("it is not a PNG"));
  EXPECT_THAT(Summary(Load("a.jpg", std::string("\xff\xd8\xff\0", 4))),
              HasSubstr("it is not text, a PNG"));
  EXPECT_EQ(Summary(LoadLocation("absent.kfr")),
            R"(cannot read "absent.kfr": No such file or directory)");
  EXPECT_THAT(Summary(LoadLocation(folder_.Path(""))), HasSubstr("Is a directory"));
  EXPECT_THAT(Summary(LoadLocation("http://example.org/?token=secret")),
              testing::Not(HasSubstr("secret")));
}

TEST_F(LoadTest, FindsACommentHoweverAnEditorHasStoredIt) {
  std::string packed(256, '\0');
  uLongf size = packed.size();
  ASSERT_EQ(compress(reinterpret_cast<Bytef*>(packed.data()), &size,
                     reinterpret_cast<const Bytef*>(kKfr.data()), kKfr.size()),
            Z_OK);
  packed.resize(size);
  using std::string_literals::operator""s;
  const std::string head = png_.substr(0, 33);
  const std::string pixels = png::MakeChunk("IDAT", std::string(5 << 20, 'x'));
  const std::string end = png::MakeChunk("IEND", "");
  for (const std::string& comment :
       {png::MakeChunk("tEXt", "Comment\0Mine"s) + png::MakeChunk("tEXt", "comment\0"s + kKfr),
        png::MakeChunk("zTXt", "Comment\0\0"s + packed),
        png::MakeChunk("iTXt", "Comment\0\0\0en\0\0"s + kKfr),
        png::MakeChunk("iTXt", "COMMENT\0\1\0\0\0"s + packed)}) {
    EXPECT_EQ(Summary(Load("a.png", absl::StrCat(head, comment, pixels, end))),
              Summary(ReadKfr(kKfr)));
    EXPECT_EQ(Summary(Load("a.png", absl::StrCat(head, pixels, comment, end))),
              Summary(ReadKfr(kKfr)));
  }
  EXPECT_THAT(Summary(Load("a.png", head + png::MakeChunk("tEXt", "Comment\0"s + "1.5, 2.5") +
                                        pixels + end)),
              HasSubstr("it has no record"));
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
