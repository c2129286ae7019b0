#include "server/http/documents.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/http/specs.h"
#include "program/status_macros.h"
#include "program/version.h"

namespace mandel::http {
namespace {

using Json = nlohmann::ordered_json;

// The greatest that TileJSON allows. Deeper tiles are served all the same.
constexpr int kTileJsonMaxZoom = 30;

}  // namespace

absl::StatusOr<std::string> TileJson(std::string_view public_url, const Target& target,
                                     const PlanLimits& limits) {
  ASSIGN_OR_RETURN(TileSpec root, ReadTile("0/0/0.png", target));
  ASSIGN_OR_RETURN(const Plan plan, PlanTile(std::move(root), limits));
  std::string url = absl::StrCat(public_url, "/tiles/{z}/{x}/{y}",
                                 plan.options.format == Format::kCounts ? ".u32?" : ".png?");
  for (const std::string_view key : kTileKeys) {
    if (const auto value = target.Find(key)) {
      absl::StrAppend(&url, key, "=", EscapeValue(*value), "&");
    }
  }
  absl::StrAppend(&url, "v=", kPixelVersion);
  // Never a token from a header, which a proxy may have added and must keep from its clients.
  if (const std::string token = target.token(); !token.empty()) {
    absl::StrAppend(&url, "&token=", EscapeValue(token));
  }

  Json json;
  json["tilejson"] = "3.0.0";
  json["name"] = "Mandel";
  json["scheme"] = "xyz";
  json["tiles"].push_back(url);
  json["minzoom"] = 0;
  json["maxzoom"] = kTileJsonMaxZoom;
  json["tileSize"] = plan.rect().width;
  return json.dump(2) + "\n";
}

std::string MinibrotJson(const Minibrot& minibrot) {
  const Json json = {{"period", minibrot.period},      {"re", minibrot.view.re},
                     {"im", minibrot.view.im},         {"size", minibrot.size},
                     {"radius", minibrot.view.radius}, {"iterations", minibrot.iterations},
                     {"bulb", minibrot.bulb}};
  return json.dump(2) + "\n";
}

std::string InfoJson(const Engine& engine, const PlanLimits& limits) {
  Json json;
  json["version"] = kVersion;
  json["pixel_version"] = kPixelVersion;
  for (const DeviceInfo& device : engine.devices()) {
    json["devices"].push_back({{"name", device.name},
                               {"description", device.description},
                               {"streams", device.streams},
                               {"threads", device.threads}});
  }
  json["limits"] = {
      {"max_iterations", limits.max_iterations}, {"max_frame_pixels", limits.max_frame_pixels},
      {"max_frame_side", kMaxFrameSide},         {"tile_sizes", kTileSizes},
      {"max_depth_bits", kMaxDepthBits},         {"max_queued", engine.options().max_queued}};
  json["palettes"] = PaletteNames();
  const Engine::Activity activity = engine.activity();
  json["activity"] = {{"requests", activity.requests},
                      {"renders", activity.renders},
                      {"open_requests", activity.open_requests},
                      {"cache_bytes", activity.cache_bytes}};
  return json.dump(2) + "\n";
}

}  // namespace mandel::http
