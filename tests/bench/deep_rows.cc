#include <algorithm>
#include <cmath>
#include <functional>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "formats/decimal.h"
#include "kernels/exact/rational.h"
#include "server/devices/open_devices.h"
#include "tests/bench/rows.h"
#include "tests/bench/views.h"
#include "tests/engine/rig.h"

namespace mandel::bench {
namespace {

// What Imagina, the fastest CPU renderer that we know of, costs on each view, in units a pixel.
constexpr std::pair<const char*, double> kImagina[] = {
    {"e14", 303},        {"e28", 177},  {"e39", 285},  {"e50", 4019}, {"e113", 559},
    {"flake_e157", 203}, {"e318", 451}, {"e533", 299}, {"e1000", 158}};
constexpr double kImaginaMean = 376;

// Each has a new engine, and so pays for its reference orbit.
double CpuTime(const FrameSpec& view) {
  const auto engine = CpuEngine();
  return CpuMilliseconds([&] { Drain(*engine, view); });
}

double GeometricMean(const std::function<double(const FrameSpec&)>& measure) {
  double logs = 0;
  for (const auto& [name, units] : kImagina)
    logs += std::log(measure(NamedView(name, Format::kCounts)));
  return std::exp(logs / std::size(kImagina));
}

// The same view on each side of the last spacing that doubles serve.
Row CliffRow(const std::string& name) {
  const auto pixel_time = [&name](int side, NumberType type) {
    FrameSpec view = NamedView(name, Format::kCounts);
    std::get<FrameSpec::Centre>(view.view).radius = FormatDecimal(ScaleByPowerOfTwo(1, -35), 30);
    view.width = view.height = side;
    view.options.iterations = 20'000;
    ABSL_CHECK(MustPlan(view).whole.sampling.number_type == type);
    return Measurement{absl::StrCat(name, " at ", side), "ns", 11,
                       [=] { return 1e6 * CpuTime(view) / side / side; }};
  };
  return {.title = "A pixel at the centre of `" + name + "`: just past 2⁻⁴⁴ / just before",
          .value = pixel_time(1048, NumberType::kPerturbation),
          .over = pixel_time(1000, NumberType::kFp64),
          .at_most = 3};
}

Row BlockRow() {
  const auto tile = std::get<TileSpec>(oracle::FindCase("tile_flake").request);
  const mpz_class x = mpz_class(tile.x) / 4 * 4;
  const mpz_class y = mpz_class(tile.y) / 4 * 4;
  const auto tiles = [=] {
    const auto engine = CpuEngine();
    return CpuMilliseconds([&] {
      for (int i = 0; i < 16; ++i) {
        const TileSpec one = {tile.z, mpz_class(x + i % 4).get_str(),
                              mpz_class(y + i / 4).get_str(), 256, tile.options};
        ABSL_CHECK_OK(RenderOn(*engine, one));
      }
    });
  };
  const mpq_class side = ScaleByPowerOfTwo(4, -tile.z);
  const auto text = [](const mpq_class& value) { return FormatDecimal(value, 200); };
  const FrameSpec frame = View(text(mpq_class(-11, 4) + side * (x + 2)), text(2 - side * (y + 2)),
                               text(2 * side), 1024, 1024, tile.options);
  return {.title = "Deep: 16 tiles at `flake_e157` / one frame of their pixels",
          .value = {"deep tiles", "ms", 3, tiles},
          .over = {{"deep frame", "ms", 3, [frame] { return CpuTime(frame); }}},
          .at_most = 1.5};
}

}  // namespace

Rows DeepRows() {
  const Measurement unit = {"a unit for each pixel", "ms", 5,
                            [] { return UnitMilliseconds(int64_t{1024} * 1024); }};
  Rows rows = {CliffRow("e14"), CliffRow("e28"), CliffRow("e39")};
  for (const auto& [name, units] : kImagina) {
    const FrameSpec view = NamedView(name, Format::kCounts);
    rows.push_back(
        {.title = std::string("Deep: `") + name + "` counts / one plain iteration a pixel",
         .value = {name, "ms", 3, [view] { return CpuTime(view); }},
         .over = unit,
         .at_most = 2 * units});
  }
  rows.push_back({.title = "Deep: geometric mean of the nine",
                  .value = {"deep mean", "ms", 1, [] { return GeometricMean(CpuTime); }},
                  .over = unit,
                  .at_most = kImaginaMean});
  rows.push_back(BlockRow());
  return rows;
}

// One core would take minutes at 4,096 a side, so the short form gives it fewer pixels, and
// compares the times for a pixel.
Row DeepGpuRow(const Setup& setup) {
  const auto per_pixel = [](int side, const std::function<double(const FrameSpec&)>& measure) {
    return GeometricMean([&](FrameSpec view) {
      view.width = view.height = side;
      return 1e6 * measure(view) / side / side;
    });
  };
  const auto on_gpu = [setup](const FrameSpec& view) {
    Engine engine({.threads = setup.cores}, OpenDevices("cuda:0", {}).value().devices);
    return WallMilliseconds([&] { Drain(engine, view); });
  };
  const int cpu_side = setup.full ? setup.gpu_side : std::min(setup.gpu_side, 1024);
  return {"Deep views, a pixel, geometric mean: one CPU core / the GPU",
          {"deep on a core", "ns", 1, [=] { return per_pixel(cpu_side, CpuTime); }},
          {{"deep on the GPU", "ns", 1, [=] { return per_pixel(setup.gpu_side, on_gpu); }}},
          100};
}

}  // namespace mandel::bench
