// No release changes a pixel without raising `pixel_version`: caches keep tiles for a year on the
// strength of it, and clients join parts from different replicas.

#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/engine/rig.h"
#include "tests/oracle/picture.h"

namespace mandel {
namespace {

// A line for each render: the checksum of its pixels, then its record. Never edit a version's file:
// raise kPixelVersion, and replace it.
const std::string kFile = absl::StrCat("pixels-", kPixelVersion, ".txt");

std::vector<RenderOptions> Looks() {
  std::vector<RenderOptions> looks = {
      kCounts,
      {},
      {.format = Format::kPng8},
      {.palette = "001f3f,ffffff,ff851b", .period = 7.5, .offset = 0.3},
      {.palette = "cosine", .shading = Shading::kBanded},
      {.shading = Shading::kRelief},
      {.antialias = 2},
      {.shading = Shading::kRelief, .antialias = 3}};
  for (const char* name : {"ember", "glacier", "moss", "orchid", "ink", "cosine", "gray"}) {
    looks.push_back({.palette = name, .period = 20});
  }
  looks.insert(looks.end(), {{.format = Format::kSamples},
                             {.shading = Shading::kDistance, .curve = "0:0,50:1,9000:3"},
                             {.format = Format::kPng16, .shading = Shading::kSlope}});
  return looks;
}

// Every number type, with chaotic orbits that show any change in rounding, and default limits.
std::vector<Request> Requests(const RenderOptions& look) {
  std::vector<Request> requests = {
      View("-0.75", "0", "1.5", 40, 30, look), View("-0.7453", "0.1127", "0.003", 40, 30, look),
      View("-0.743643887037158", "0.131825904205311", "1e-9", 24, 16, look),
      View("-0.743643887037158704752191506", "0.131825904205311970493132056", "1e-15", 16, 12,
           look),
      View("0", "1", "1e-400", 16, 12, look)};
  const auto add = [&](const char* re, const char* im, const char* radius, const Fractal& fractal) {
    FrameSpec frame = View(re, im, radius, 16, 12, look);
    frame.options.fractal = fractal;
    frame.options.rotate = 30;
    requests.emplace_back(frame);
  };
  if (look.format != Format::kPng && look.format != Format::kPng8) {
    add("-0.9383716211", "-0.590844579", "1e-7", {v1::FORMULA_BURNING_SHIP});
    add("-0.9383716211", "-0.590844579", "1e-14", {v1::FORMULA_BURNING_SHIP});
    add("0", "0", "1.2", {v1::FORMULA_CELTIC, 7});
    add("0", "0", "1e-400", {.julia = "0,1"});
    FrameSpec map = View("-0.743643887037158704752", "0.131825904205311970493", "2", 12, 70, look);
    map.options.exponential = true;
    requests.emplace_back(map);
  }
  for (const int z : {5, 30, 60}) {
    TileSpec tile = DeepTile(z, -1, 0);
    tile.options = look;
    requests.emplace_back(tile);
  }
  return requests;
}

std::string PixelsOf(const std::string& file, Format format) {
  if (format == Format::kCounts || format == Format::kSamples) return file;
  const oracle::Picture picture = oracle::DecodePng(file);
  std::string pixels(reinterpret_cast<const char*>(picture.words.data()), 2 * picture.words.size());
  for (const oracle::Rgb& rgb : picture.pixels) pixels.append(rgb.begin(), rgb.end());
  return pixels;
}

TEST(PixelVersionTest, PixelsChangeOnlyWithTheVersion) {
  const auto engine = CpuEngine();
  std::ifstream known("tests/engine/" + kFile);
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  std::ofstream made(
      absl::StrCat(absl::NullSafeStringView(getenv("TEST_UNDECLARED_OUTPUTS_DIR")), "/", kFile));
  for (const RenderOptions& look : Looks()) {
    for (const Request& request : Requests(look)) {
      const std::string pixels = PixelsOf(RenderOn(*engine, request).value().bytes, look.format);
      const std::string line =
          absl::StrCat(absl::ComputeCrc32c(pixels), " ", MustPlan(request).record);
      made << line << "\n";
      std::string expected;
      std::getline(known, expected);
      EXPECT_EQ(line, expected)
          << "If these pixels were meant to change, raise kPixelVersion, and take " << kFile
          << " from this test's outputs";
    }
  }
}

}  // namespace
}  // namespace mandel
