#include "tests/tiles/readers.h"

#include <sqlite3.h>
#include <sys/stat.h>
#include <zlib.h>

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"

namespace mandel {
namespace {

namespace fs = std::filesystem;
using Table = std::map<std::string, std::string>;

std::string Contents(const fs::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

Table TableOf(const std::string& json) {
  Table table;
  const nlohmann::json object = nlohmann::json::parse(json);
  for (const auto& [key, value] : object.items()) {
    table[key] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return table;
}

StoredPyramid ReadFolder(const fs::path& path) {
  StoredPyramid pyramid = {.metadata = TableOf(Contents(path / "tiles.json"))};
  std::set<ino_t> files;
  for (fs::recursive_directory_iterator entry(path), end; entry != end; ++entry) {
    if (entry.depth() != 2) continue;
    pyramid.tiles[entry->path().lexically_relative(path).replace_extension()] = Contents(*entry);
    struct stat status = {};
    ABSL_CHECK_EQ(stat(entry->path().c_str(), &status), 0);
    files.insert(status.st_ino);
  }
  pyramid.files = files.size();
  return pyramid;
}

StoredPyramid ReadMbtiles(const std::string& path) {
  sqlite3* database = nullptr;
  ABSL_CHECK_EQ(sqlite3_open(path.c_str(), &database), SQLITE_OK);
  const auto select = [database](const char* sql) {
    sqlite3_stmt* rows = nullptr;
    ABSL_CHECK_EQ(sqlite3_prepare_v2(database, sql, -1, &rows, nullptr), SQLITE_OK);
    const auto column = [rows](int i) {
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(rows, i));
      return std::string(bytes, sqlite3_column_bytes(rows, i));
    };
    Table table;
    while (sqlite3_step(rows) == SQLITE_ROW) ABSL_CHECK(table.emplace(column(0), column(1)).second);
    sqlite3_finalize(rows);
    return table;
  };
  StoredPyramid pyramid = {
      select("SELECT zoom_level || '/' || tile_column || '/' || ((1 << zoom_level) - 1 - tile_row),"
             " tile_data FROM tiles"),
      select("SELECT name, value FROM metadata"), select("SELECT * FROM images").size()};
  sqlite3_close(database);
  return pyramid;
}

std::string Gunzip(std::string packed) {
  std::string plain(1 << 20, '\0');
  z_stream stream = {.next_in = reinterpret_cast<Bytef*>(packed.data()),
                     .avail_in = static_cast<uInt>(packed.size()),
                     .next_out = reinterpret_cast<Bytef*>(plain.data()),
                     .avail_out = static_cast<uInt>(plain.size())};
  ABSL_CHECK_EQ(inflateInit2(&stream, MAX_WBITS + 16), Z_OK);
  ABSL_CHECK_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
  plain.resize(stream.total_out);
  inflateEnd(&stream);
  return plain;
}

// From the whole square down, where the writer goes from the id up.
uint64_t TileId(int z, int x, int y) {
  uint64_t id = ((uint64_t{1} << 2 * z) - 1) / 3;
  for (int half = (1 << z) / 2; half > 0; half /= 2) {
    const int right = x / half;
    const int low = y / half;
    id += uint64_t{1} * half * half * ((3 * right) ^ low);
    x %= half;
    y %= half;
    if (low == 0 && right == 1) std::tie(x, y) = std::pair(half - 1 - x, half - 1 - y);
    if (low == 0) std::swap(x, y);
  }
  return id;
}

class Archive {
 public:
  explicit Archive(const std::string& path) : bytes_(Contents(path)) {
    ABSL_CHECK(bytes_.starts_with("PMTiles\3"));
    ABSL_CHECK_LT(Number(8) + Number(16), 16'384U);
    ABSL_CHECK_EQ(Number(56) + Number(64), bytes_.size());
    ReadDirectory(Number(8), Number(16));
    ABSL_CHECK_EQ(tiles_.size(), Number(72));
    ABSL_CHECK_EQ(entries_, Number(80));
    ABSL_CHECK_EQ(offsets_.size(), Number(88));
  }

  StoredPyramid Read() const {
    StoredPyramid pyramid = {.metadata = TableOf(Gunzip(bytes_.substr(Number(24), Number(32)))),
                             .files = offsets_.size(),
                             .has_leaves = Number(48) > 0};
    pyramid.metadata["format"] = bytes_[99] == 2 ? "png" : bytes_[99] == 4 ? "webp" : "";
    for (int z = static_cast<uint8_t>(bytes_[100]); z <= bytes_[101]; ++z) {
      for (int x = 0; x < 1 << z; ++x) {
        for (int y = 0; y < 1 << z; ++y) {
          pyramid.tiles[absl::StrCat(z, "/", x, "/", y)] = tiles_.at(TileId(z, x, y));
        }
      }
    }
    return pyramid;
  }

 private:
  uint64_t Number(size_t at) const {
    uint64_t number = 0;
    std::memcpy(&number, &bytes_[at], sizeof number);
    return number;
  }

  void ReadDirectory(uint64_t start, uint64_t bytes) {
    std::vector<uint64_t> numbers = {0};
    for (int shift = 0; const uint8_t byte : Gunzip(bytes_.substr(start, bytes))) {
      numbers.back() |= uint64_t{byte % 128U} << shift;
      shift = byte < 128 ? 0 : shift + 7;
      if (shift == 0) numbers.push_back(0);
    }
    const uint64_t count = numbers[0];
    ABSL_CHECK_EQ(numbers.size(), 4 * count + 2);
    for (uint64_t i = 1, id = 0, end = 0; i <= count; ++i) {
      id += numbers[i];
      const uint64_t run = numbers[count + i];
      const uint64_t length = numbers[2 * count + i];
      const uint64_t offset = numbers[3 * count + i] == 0 ? end : numbers[3 * count + i] - 1;
      end = offset + length;
      if (run == 0) {
        ReadDirectory(Number(40) + offset, length);
        continue;
      }
      ++entries_;
      offsets_.insert(offset);
      for (uint64_t k = 0; k < run; ++k)
        tiles_[id + k] = bytes_.substr(Number(56) + offset, length);
    }
  }

  const std::string bytes_;
  std::map<uint64_t, std::string> tiles_;
  std::set<uint64_t> offsets_;
  uint64_t entries_ = 0;
};

}  // namespace

StoredPyramid ReadPyramid(const std::string& path) {
  if (path.ends_with(".pmtiles")) return Archive(path).Read();
  return path.ends_with(".mbtiles") ? ReadMbtiles(path) : ReadFolder(path);
}

}  // namespace mandel
