#include "formats/location/png_record.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/str_cat.h"
#include "formats/decimal.h"
#include "formats/formula.h"
#include "formats/location/fields.h"
#include "formats/location/plain_text.h"
#include "formats/png/chunks.h"
#include "formats/png/texts.h"
#include "formats/record.h"
#include "kernels/exact/rational.h"
#include "kernels/tile_grid.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

using Json = nlohmann::ordered_json;

// A record has five objects. The limit bounds the recursion.
constexpr int kMaxObjects = 64;
// Digits of a view's middle beyond those that its depth needs. They make a shallow tile's exact.
constexpr int kSpareDigits = 40;

absl::StatusOr<Json> ParseJson(std::string_view text) {
  if (text.size() <= kPngHeadBytes &&
      std::ranges::count(text, '{') + std::ranges::count(text, '[') <= kMaxObjects) {
    Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (json.is_object()) return json;
  }
  return absl::InvalidArgumentError("its record is damaged");
}

// Names each value by its path, such as "frame.centre.re".
void Flatten(const Json& object, const std::string& prefix, Fields& fields) {
  for (const auto& [key, value] : object.items()) {
    fields.Add(prefix + key, value.is_string()   ? value.get<std::string>()
                             : value.is_object() ? ""
                                                 : value.dump());
    if (!value.is_object()) continue;
    // Its members stand for it.
    if (!value.empty() || prefix + key == "options") fields.Text(prefix + key);
    Flatten(value, prefix + key + ".", fields);
  }
}

Centre RoundedCentre(const mpq_class& re, const mpq_class& im, const mpq_class& radius) {
  const int64_t depth = std::clamp<int64_t>(-FloorLog2(radius), 0, kMaxTileZoom);
  const int digits = static_cast<int>(depth / 3) + kSpareDigits;
  return {FormatDecimal(re, digits), FormatDecimal(im, digits),
          FormatDecimal(radius, kSpareDigits)};
}

void ReadBounds(Fields& fields, Location& location) {
  v1::Bounds& bounds = location.bounds.emplace();
  bounds.set_left(fields.Coordinate("frame.bounds.left"));
  bounds.set_right(fields.Coordinate("frame.bounds.right"));
  bounds.set_bottom(fields.Coordinate("frame.bounds.bottom"));
  bounds.set_top(fields.Coordinate("frame.bounds.top"));
  const auto value = [](const std::string& text) { return ParseDecimal(text)->value; };
  const mpq_class radius = (value(bounds.top()) - value(bounds.bottom())) / 2;
  if (radius <= 0) return fields.Refuse("frame.bounds.bottom", "must be less than the top");
  location.centre = RoundedCentre((value(bounds.left()) + value(bounds.right())) / 2,
                                  value(bounds.bottom()) + radius, radius);
  const Centre& centre = location.centre;
  if (!ParseDecimal(centre.re).ok() || !ParseDecimal(centre.im).ok() ||
      !ParseDecimal(centre.radius).ok()) {
    fields.Refuse("frame.bounds.top", "and the other bounds must be further apart");
  }
}

void ReadFrame(Fields& fields, Location& location) {
  if (fields.Has("frame.bounds")) {
    ReadBounds(fields, location);
  } else {
    location.centre = {fields.Coordinate("frame.centre.re"), fields.Coordinate("frame.centre.im"),
                       fields.Radius("frame.centre.radius")};
  }
  location.size = {fields.Whole("frame.width"), fields.Whole("frame.height")};
  location.flip = fields.IsOn("frame.flip");
  if (fields.Has("frame.region")) {
    v1::Region& region = location.region.emplace();
    region.set_x(fields.Whole("frame.region.x"));
    region.set_y(fields.Whole("frame.region.y"));
    region.set_width(fields.Whole("frame.region.width"));
    region.set_height(fields.Whole("frame.region.height"));
  }
}

v1::Options GridOptions(Fields& fields) {
  v1::Options options;
  for (const char* name : {"formula", "power", "julia"}) {
    const std::string key = absl::StrCat("options.", name);
    if (!fields.Has(key)) continue;
    const absl::Status status = schema::SetField(
        options, *v1::Options::descriptor()->FindFieldByName(name), fields.Text(key));
    if (!status.ok()) fields.Refuse(key, status.message());
  }
  return options;
}

void ReadTile(Fields& fields, Location& location) {
  const uint32_t z = fields.Whole("tile.z");
  if (z > kMaxTileZoom) return fields.Refuse("tile.z", "must be at most 32768");
  const auto index = [&](std::string_view name) {
    const absl::StatusOr<mpz_class> number = ParseInteger(fields.Text(name));
    if (number.ok() && *number >= 0 && (*number >> z) == 0) return *number;
    fields.Refuse(name, "must be a whole number from 0 to 2^z - 1");
    return mpz_class(0);
  };
  const mpz_class x = index("tile.x");
  const mpz_class y = index("tile.y");
  v1::RenderTileRequest& tile = location.tile.emplace();
  *tile.mutable_options() = GridOptions(fields);
  tile.set_z(z);
  tile.set_x(x.get_str());
  tile.set_y(y.get_str());
  tile.set_size(fields.Whole("tile.size"));
  location.centre = CentreOf(tile);
  location.size = {tile.size(), tile.size()};
}

}  // namespace

Centre CentreOf(const v1::RenderTileRequest& tile) {
  const mpq_class radius = mpq_class(kGridSide / 2) >> tile.z();
  return RoundedCentre(GridLeft(tile.options()) + radius * (2 * mpz_class(tile.x()) + 1),
                       kGridTop - radius * (2 * mpz_class(tile.y()) + 1), radius);
}

absl::StatusOr<Location> ReadPng(std::string_view bytes) {
  const std::string_view file = bytes;
  const bool only_head = bytes.size() >= kMaxTextBytes;
  RETURN_IF_ERROR(png::TakeSignature(bytes));
  for (bool past_head = false;;) {
    const absl::StatusOr<png::Chunk> chunk = png::TakeChunk(bytes);
    if (!chunk.ok() && (past_head || only_head)) break;
    if (!chunk.ok()) return chunk.status();
    if (chunk->type == "tEXt" && chunk->data.starts_with(png::kRecordKeyword)) {
      return ReadRecord(chunk->data.substr(png::kRecordKeyword.size()));
    }
    past_head = past_head || chunk->type == "IDAT";
  }
  // An editor may have packed it, or moved it behind the pixels.
  const std::vector<std::string> moved = png::FindTexts(file, "mandel");
  return moved.empty() ? NoRecordError() : ReadRecord(moved.front());
}

absl::Status NoRecordError() {
  return absl::InvalidArgumentError(
      "it has no record of its view: Mandel did not make it, or an editor has saved it since");
}

absl::StatusOr<Location> ReadRecord(std::string_view json) {
  ASSIGN_OR_RETURN(const Json record, ParseJson(json));
  Fields fields;
  Flatten(record, "", fields);
  const uint32_t version = fields.Whole("version");
  if (version > kRecordVersion) {
    return absl::InvalidArgumentError(
        absl::StrCat("a newer Mandel made it. Its record has version ", version,
                     ", and this program reads up to version ", kRecordVersion));
  }
  if (version == 0) fields.Refuse("version", "must be at least 1");

  Location location = {.pixel_version = fields.Whole("pixel_version")};
  fields.Has("tile") ? ReadTile(fields, location) : ReadFrame(fields, location);
  location.options = fields.Options("options.");
  // To pass over a key would be to show another picture.
  if (const auto keys = fields.Unread(); fields.status().ok() && !keys.empty()) {
    return absl::InvalidArgumentError(absl::StrCat("a newer Mandel made it. Its record has ",
                                                   text::Quote(keys.front()),
                                                   ", which this program does not know"));
  }
  return fields.Finish(std::move(location));
}

}  // namespace mandel::location
