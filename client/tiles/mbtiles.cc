#include "client/tiles/mbtiles.h"

#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/tiles/sqlite.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

constexpr std::string_view kSetUp[] = {
    // A draft that fails is thrown away, and one that is whole is synced by its publisher.
    "PRAGMA journal_mode = OFF",
    "PRAGMA synchronous = OFF",
    "PRAGMA application_id = 1297105496",  // "MPBX", which is registered for MBTiles.
    "BEGIN",
    "CREATE TABLE metadata (name text, value text)",
    "CREATE TABLE images (tile_id integer PRIMARY KEY, tile_data blob)",
    "CREATE TABLE map (zoom_level integer, tile_column integer, tile_row integer, tile_id integer)",
    "CREATE UNIQUE INDEX tile_index ON map (zoom_level, tile_column, tile_row)",
    ("CREATE VIEW tiles AS SELECT zoom_level, tile_column, tile_row, tile_data "
     "FROM map JOIN images USING (tile_id)")};

absl::Status AddMetadata(const Pyramid& pyramid, Database& database) {
  const std::pair<std::string_view, std::string> rows[] = {
      {"name", pyramid.name},
      {"format", std::string(pyramid.extension())},
      {"bounds", absl::StrFormat("-180,%.13f,180,%.13f", -kMaxLatitude, kMaxLatitude)},
      {"center", absl::StrCat("0,0,", pyramid.levels.min)},
      {"minzoom", absl::StrCat(pyramid.levels.min)},
      {"maxzoom", absl::StrCat(pyramid.levels.max)},
      {"mandel", pyramid.record}};
  for (const auto& [name, value] : rows) {
    RETURN_IF_ERROR(database.Run("INSERT INTO metadata VALUES (?, ?)", {name, value}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status WriteMbtiles(const Pyramid& pyramid, const Journal& tiles,
                          const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Database> database, Database::Create(path));
  for (const std::string_view sql : kSetUp) RETURN_IF_ERROR(database->Run(sql));
  RETURN_IF_ERROR(AddMetadata(pyramid, *database));
  RETURN_IF_ERROR(tiles.ForEach([&](uint32_t number, std::string_view file) {
    if (!file.empty()) {
      RETURN_IF_ERROR(
          database->Run("INSERT INTO images VALUES (?, ?)", {number, Database::Blob{file}}));
    }
    const auto [z, x, y] = pyramid.levels.AddressOf(number);
    const uint32_t row_from_bottom = (uint32_t{1} << z) - 1 - y;
    return database->Run("INSERT INTO map VALUES (?, ?, ?, ?)",
                         {z, x, row_from_bottom, tiles.OriginalOf(number)});
  }));
  return database->Run("COMMIT");
}

}  // namespace mandel::cli
