// The record in a PNG, as the client reads it. An input is the JSON alone, or a whole file.

#include "formats/location/png_record.h"
#include "formats/png/chunks.h"
#include "formats/png/joiner.h"
#include "program/status_macros.h"
#include "server/http/specs.h"
#include "server/http/target.h"
#include "server/plan/plan.h"
#include "tests/fuzz/reading.h"
#include "tests/fuzz/subject.h"

namespace mandel::fuzz {
namespace {

using location::Location;

// A file up to the end of its record.
std::string HeadOf(std::string_view record) {
  return absl::StrCat(png::kSignature, png::MakeChunk("IHDR", std::string(13, '\1')),
                      png::MakeChunk("tEXt", absl::StrCat(png::kRecordKeyword, record)));
}

std::string QueryOf(const Location& place) {
  std::string query = absl::StrCat("flip=", place.flip, "&size=", place.size->width);
  if (!place.tile) absl::StrAppend(&query, "x", place.size->height);
  if (place.bounds) {
    const v1::Bounds& bounds = *place.bounds;
    absl::StrAppend(&query, "&bounds=", bounds.left(), ",", bounds.right(), ",", bounds.bottom(),
                    ",", bounds.top());
  } else {
    const auto& [re, im, radius] = place.centre;
    absl::StrAppend(&query, "&re=", re, "&im=", im, "&radius=", radius);
  }
  if (place.region) {
    const v1::Region& region = *place.region;
    absl::StrAppend(&query, "&region=", region.x(), ",", region.y(), ",", region.width(), ",",
                    region.height());
  }
  for (const auto& [name, value] : place.options) {
    absl::StrAppend(&query, "&", name, "=", http::EscapeValue(value));
  }
  return query;
}

// What a server makes of a request for the place.
absl::StatusOr<Plan> PlanOf(const Location& place) {
  ASSIGN_OR_RETURN(const http::Target target, http::Target::Parse("/?" + QueryOf(place)));
  if (place.tile) {
    const std::string path =
        absl::StrCat(place.tile->z(), "/", place.tile->x(), "/", place.tile->y(), ".png");
    ASSIGN_OR_RETURN(v1::RenderTileRequest tile, http::ReadTile(path, target));
    return PlanTile(std::move(tile), {});
  }
  ASSIGN_OR_RETURN(v1::RenderFrameRequest frame, http::ReadFrame(target));
  return PlanFrame(std::move(frame), {});
}

// Any record that a server writes reopens to the same picture.
absl::Status CheckReopening(const std::string& record) {
  Reading reopened = location::ReadRecord(record);
  REQUIRE(reopened.ok() && reopened->pixel_version == kPixelVersion);
  const absl::StatusOr<Plan> again = PlanOf(*reopened);
  REQUIRE(again.ok() && again->record == record);
  if (reopened->tile) return absl::OkStatus();

  reopened->region.emplace().set_width(1);
  reopened->region->set_height(1);
  const absl::StatusOr<Plan> corner = PlanOf(*reopened);
  REQUIRE(corner.ok());
  REQUIRE(WithRegion(record, reopened->region).value_or("") == corner->record);
  return absl::OkStatus();
}

absl::StatusOr<Verdict> Check(std::string_view input) {
  const bool is_file = input.starts_with(png::kSignature.front());
  const std::string file = is_file ? std::string(input) : HeadOf(input);
  const Reading reading = location::ReadPng(file);
  ASSIGN_OR_RETURN(const Verdict verdict, CheckReading(reading));
  if (!is_file) {
    REQUIRE(Describe(location::ReadRecord(input)) == Describe(reading));
    const size_t cut = std::hash<std::string_view>()(input) % file.size();
    REQUIRE(absl::IsDataLoss(location::ReadPng(file.substr(0, cut)).status()));
    const absl::Status edited = WithRegion(input, std::nullopt).status();
    if (!edited.ok()) RETURN_IF_ERROR(CheckComplaint(edited).status());
  }
  if (!reading.ok()) return verdict;
  REQUIRE(reading->size.has_value());
  const absl::StatusOr<Plan> plan = PlanOf(*reading);
  if (plan.ok()) RETURN_IF_ERROR(CheckReopening(plan->record));
  return verdict;
}

}  // namespace

Subject MakeSubject() {
  const std::string tile =
      R"({"version":1,"pixel_version":1,"tile":{"z":3,"x":"5","y":"2","size":256},)"
      R"("options":{"iterations":1750,"format":"png8","palette":"dusk","period":512.0}})";
  return {
      .check = Check,
      .seeds =
          {// Mostly values, so that more of its mutants keep their keys.
           absl::StrCat(R"({"version":1,"pixel_version":1,"frame":{"centre":{"re":"0.)",
                        std::string(200, '3'),
                        R"(","im":"0","radius":"1"},"width":9,"height":9}})"),
           (R"({"version":2,"pixel_version":2,"tile":{"z":3,"x":"5","y":"2","size":64},)"
            R"("options":{"formula":"burning-ship","power":3,"julia":"-0.8,0.156"}})"),
           (R"({"version":2,"pixel_version":2,"frame":{"centre":{"re":"0","im":"1","radius":"1"},)"
            R"("width":9,"height":9},"options":{"transform":"1.25,0.5,0,-1","rotate":37.5}})"),
           tile, HeadOf(tile) + png::MakeChunk("IDAT", "pixels"),
           (R"({"version":1,"pixel_version":1,"frame":{"centre":{"re":"0","im":"1",)"
            R"("radius":"1e-300"},"width":640,"height":480,"flip":true},"options":{)"
            R"("palette":"001f3f,ff851b","offset":-0.25,"shading":"banded","antialias":1}})"),
           (R"({"version":1,"pixel_version":7,"frame":{"bounds":{"left":"-2","right":"0.47",)"
            R"("bottom":"-1.12","top":"1.12"},"width":512,"height":256,"flip":false,)"
            R"("region":{"x":500,"y":0,"width":12,"height":256}},"options":{}})")},
      .words = {"{",       "}",      "[",      "]",    "\"",    ",",        ":", "\\u0000",
                "\\ud800", "\\n",    "\u00E9", "null", "true",  "{}",       "2", "4",
                "32768",   "relief", "gray",   "tile", "frame", "\"a\":0,", " "}};
}

}  // namespace mandel::fuzz
