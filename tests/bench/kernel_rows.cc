#include <benchmark/benchmark.h>

#include <memory>
#include <numeric>

#include "server/engine/banding.h"
#include "server/engine/picture_encoder.h"
#include "tests/bench/fma_rate.h"
#include "tests/bench/plain.h"
#include "tests/bench/rows.h"
#include "tests/bench/views.h"
#include "tests/engine/rig.h"
#include "tests/oracle/picture.h"

namespace mandel::bench {
namespace {

Row CountsRow(const std::string& name, std::optional<double> at_least) {
  const FrameSpec view = NamedView(name, Format::kCounts);
  const auto plain = [view] {
    return CpuMilliseconds(
        [&] { benchmark::DoNotOptimize(PlainCounts(MustPlan(view).whole.sampling)); });
  };
  const auto ours = [view] {
    const auto engine = CpuEngine();
    return CpuMilliseconds([&] { Drain(*engine, view); });
  };
  return {"`" + name + "` counts: plain / ours",
          {"plain " + name, "ms", 3, plain},
          {{name, "ms", 9, ours}},
          at_least};
}

// A step is three FMAs and an addition, so a quarter of the FMA rate is the limit of a core whose
// additions share their ports. One that has ports for them can reach 133% of it.
Row FmaLimitRow() {
  const FrameSpec view = NamedView("spiral_e10", Format::kCounts);
  const auto ours = [view] {
    static const std::vector<uint32_t> counts = oracle::DecodeCounts(RenderOnCpu(view).bytes);
    const auto engine = CpuEngine();
    return std::accumulate(counts.begin(), counts.end(), 0.0) / 1e6 /
           CpuMilliseconds([&] { Drain(*engine, view); });
  };
  const auto limit = [] {
    double fmas = 0;
    const double milliseconds = CpuMilliseconds([&] { fmas = RunFmas(); });
    return fmas / 4 / 1e6 / milliseconds;
  };
  return {"`spiral_e10` counts: our rate / the core's FMA rate over four",
          {"our rate", "G/s", 9, ours},
          {{"FMA limit", "G/s", 9, limit}},
          0.75};
}

struct Subject {
  Plan plan;
  std::vector<uint8_t> rgb;
};

const std::vector<Subject>& Subjects() {
  static const std::vector<Subject> subjects = [] {
    std::vector<Subject> all;
    for (const char* name : {"home", "spiral", "seahorse_e4"}) {
      const FrameSpec view = NamedView(name, Format::kPng);
      Subject& subject = all.emplace_back(MustPlan(view));
      for (const oracle::Rgb& pixel : oracle::DecodePng(RenderOnCpu(view).bytes).pixels) {
        subject.rgb.insert(subject.rgb.end(), pixel.begin(), pixel.end());
      }
    }
    return all;
  }();
  return subjects;
}

size_t LibpngBytes(const Subject& subject) {
  return PlainPng(subject.rgb, subject.plan.rect().width).size();
}

// Band by band, as the engine does.
size_t OurBytes(const Subject& subject) {
  const Banding banding(subject.plan, 0);
  PictureEncoder writer(subject.plan);
  size_t bytes = 0;
  for (int band = 0; band < banding.count; ++band) {
    const std::span rest = std::span(subject.rgb).subspan(band * banding.bytes);
    const std::span pixels = rest.first(std::min<size_t>(rest.size(), banding.bytes));
    PictureEncoder::Result encoded;
    while (!encoded) encoded = writer.Encode(pixels, band * banding.rows);
    bytes += writer.Append(std::move(encoded)->value(), band + 1 == banding.count).size();
  }
  return bytes;
}

double TotalKilobytes(size_t (*encode)(const Subject&)) {
  size_t bytes = 0;
  for (const Subject& subject : Subjects()) bytes += encode(subject);
  return bytes / 1e3;
}

Measurement EncodingTime(const std::string& name, size_t (*encode)(const Subject&)) {
  return {name, "ms", 9, [encode] {
            Subjects();
            return CpuMilliseconds([&] { TotalKilobytes(encode); });
          }};
}

Measurement EncodedSize(const std::string& name, size_t (*encode)(const Subject&)) {
  return {name, "kB", 1, [encode] { return TotalKilobytes(encode); }};
}

}  // namespace

double UnitMilliseconds(int64_t units) {
  FrameSpec view = NamedView("spiral_e10", Format::kCounts);
  view.width = view.height = 128;
  std::vector<uint32_t> counts;
  const double time = CpuMilliseconds([&] { counts = PlainCounts(MustPlan(view).whole.sampling); });
  return time * units / std::accumulate(counts.begin(), counts.end(), 0.0);
}

Rows KernelRows() {
  return {
      CountsRow("spiral_e10", 17),
      FmaLimitRow(),
      CountsRow("home", 90),
      // Never used in tuning, to show that the gains are not particular to the two above.
      CountsRow("seahorse_e7", std::nullopt),
      CountsRow("top_bulb", std::nullopt),
      {"PNG time: libpng / ours", EncodingTime("libpng time", LibpngBytes),
       EncodingTime("PNG time", OurBytes), 18},
      {.title = "PNG size: ours / libpng",
       .value = EncodedSize("PNG size", OurBytes),
       .over = EncodedSize("libpng size", LibpngBytes),
       .at_most = 1.2},
  };
}

}  // namespace mandel::bench
