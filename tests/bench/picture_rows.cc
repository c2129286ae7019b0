// The survey, the looks that need distances, and a tile in another style.

#include <cmath>
#include <functional>
#include <vector>

#include "absl/log/absl_check.h"
#include "formats/schema.h"
#include "tests/bench/rows.h"
#include "tests/bench/views.h"
#include "tests/engine/rig.h"

namespace mandel::bench {
namespace {

using Names = std::vector<const char*>;

const Names kShallowNames = {"home", "seahorse_e4", "spiral_e10"};
const Names kDeepNames = {"e14",        "e28",  "e39",  "e50",  "e113",
                          "flake_e157", "e318", "e533", "e1000"};

// The geometric mean of the time that `work` takes on an engine that has just surveyed each view.
Measurement OverViews(const std::string& name, const Names& views,
                      const std::function<void(Engine&, FrameSpec)>& work) {
  return {name, "ms", 1, [=] {
            double logs = 0;
            for (const char* view : views) {
              FrameSpec frame = NamedView(view, Format::kPng);
              frame.options = {};
              frame.width = 1920;
              frame.height = 1080;
              const auto engine = CpuEngine();
              const v1::SurveyResponse survey = SurveyOn(*engine, frame).value();
              frame.options.iterations = schema::IterationsOf(survey);
              frame.options.curve = survey.curve();
              logs += std::log(CpuMilliseconds([&] { work(*engine, frame); }));
            }
            return std::exp(logs / static_cast<double>(views.size()));
          }};
}

Row DistanceRow(const std::string& kind, const Names& views) {
  const auto with_distance = [](Engine& engine, FrameSpec frame) {
    frame.options.shading = Shading::kDistance;
    Drain(engine, frame);
  };
  return {.title = "Pictures: " + kind + " views, `shading=distance` / `smooth`",
          .value = OverViews(kind + " with distance", views, with_distance),
          .over = OverViews(kind + " smooth", views, Drain),
          .at_most = 1.8};
}

Row RestyleRow() {
  const auto time = [](bool again) {
    return [again] {
      // On the shore of Seahorse Valley.
      TileSpec tile = {14, "8192", "8130", 256, {.iterations = 1'000'000}};
      const auto engine = CpuEngine();
      if (again) ABSL_CHECK_OK(RenderOn(*engine, tile));
      tile.options.palette = "ember";
      tile.options.curve = "0:0,9000:1,60000:2";
      return CpuMilliseconds([&] { ABSL_CHECK_OK(RenderOn(*engine, tile)); });
    };
  };
  return {.title = "Pictures: a costly tile, again in another style / the first time",
          .value = {"restyled", "ms", 3, time(true)},
          .over = {{"first style", "ms", 3, time(false)}},
          .at_most = 0.1};
}

}  // namespace

Rows PictureRows() {
  const auto survey = [](Engine& engine, FrameSpec frame) {
    frame.options = {};
    ABSL_CHECK_OK(SurveyOn(engine, frame));
  };
  return {{.title = "Pictures: deep views, the survey / the 1920×1080 frame",
           .value = OverViews("survey", kDeepNames, survey),
           .over = OverViews("surveyed frame", kDeepNames, Drain),
           .at_most = 0.1},
          DistanceRow("shallow", kShallowNames),
          DistanceRow("deep", kDeepNames),
          RestyleRow()};
}

}  // namespace mandel::bench
