#include "tests/oracle/reference_cases.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/log/absl_check.h"

extern "C" const char shallow_cases_start[], shallow_cases_end[], deep_cases_start[],
    deep_cases_end[], hard_cases_start[], hard_cases_end[], distance_cases_start[],
    distance_cases_end[];

namespace mandel::oracle {
namespace {

ReferenceCase ReadCase(const nlohmann::json& json) {
  ReferenceCase result = {.name = json["name"]};
  const RenderOptions options = {.iterations = json["max_iterations"].get<int64_t>(),
                                 .format = Format::kCounts};
  if (json.contains("z")) {
    result.width = json["size"];
    result.request = TileSpec{json["z"], json["x"], json["y"], result.width, options};
  } else {
    result.width = json["width"];
    result.request = FrameSpec{.view = FrameSpec::Centre{json["re"], json["im"], json["radius"]},
                               .width = result.width,
                               .height = json["height"],
                               .options = options};
  }
  for (const nlohmann::json& pixel : json["pixels"]) {
    result.pixels.push_back(
        {pixel[0], pixel[1], pixel[2], std::vector<double>(pixel.begin() + 3, pixel.end())});
  }
  return result;
}

std::vector<ReferenceCase> ReadCases(std::initializer_list<std::string_view> files) {
  std::vector<ReferenceCase> cases;
  for (const std::string_view file : files) {
    for (const auto& json : nlohmann::json::parse(file)) cases.push_back(ReadCase(json));
  }
  return cases;
}

}  // namespace

int ReferenceCase::Mismatches(std::span<const uint32_t> counts) const {
  return static_cast<int>(std::ranges::count_if(pixels, [&](const Pixel& pixel) {
    const size_t index = pixel.row * width + pixel.column;
    return index >= counts.size() || counts[index] != pixel.count;
  }));
}

const std::vector<ReferenceCase>& ReferenceCases() {
  static const std::vector<ReferenceCase> cases =
      ReadCases({{shallow_cases_start, shallow_cases_end}, {deep_cases_start, deep_cases_end}});
  return cases;
}

const std::vector<ReferenceCase>& HardCases() {
  static const std::vector<ReferenceCase> cases =
      ReadCases({std::string_view(hard_cases_start, hard_cases_end)});
  return cases;
}

const std::vector<ReferenceCase>& DistanceCases() {
  static const std::vector<ReferenceCase> cases =
      ReadCases({std::string_view(distance_cases_start, distance_cases_end)});
  return cases;
}

const ReferenceCase& FindCase(std::string_view name) {
  const auto found = std::ranges::find(ReferenceCases(), name, &ReferenceCase::name);
  ABSL_CHECK(found != ReferenceCases().end()) << name;
  return *found;
}

}  // namespace mandel::oracle
