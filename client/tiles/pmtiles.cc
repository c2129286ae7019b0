#include "client/tiles/pmtiles.h"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "absl/log/absl_check.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "program/writing.h"

namespace mandel::cli {
namespace {

constexpr size_t kHeaderBytes = 127;
// A reader fetches so much at first, and must find the root directory in it.
constexpr size_t kFirstReadBytes = 16'384;
constexpr size_t kLeafEntries = 4096;

struct DirectoryEntry {
  uint64_t offset = 0;
  uint32_t length = 0;
  uint32_t tile_id = 0;
  uint32_t run_length = 0;  // 0 for a leaf directory.
};

struct Layout {
  std::vector<DirectoryEntry> entries;
  uint64_t data_bytes = 0;
  uint64_t contents = 0;
};

struct Directories {
  std::string root;
  std::string leaves;
};

Layout LayOut(const Levels& levels, const Journal& tiles) {
  Layout layout;
  std::vector<uint64_t> offsets(tiles.size());
  for (uint32_t number = 0; number < tiles.size(); ++number) {
    const uint32_t original = tiles.OriginalOf(number);
    if (original == number) {
      offsets[number] = layout.data_bytes;
      layout.data_bytes += tiles.BytesOf(number);
      ++layout.contents;
    }
    if (number > 0 && tiles.OriginalOf(number - 1) == original) {
      ++layout.entries.back().run_length;
    } else {
      layout.entries.push_back(
          {offsets[original], tiles.BytesOf(number), TilesAbove(levels.min) + number, 1});
    }
  }
  return layout;
}

std::string Gzip(std::string plain) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  z_stream stream = {};
  ABSL_CHECK_EQ(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL,
                             Z_DEFAULT_STRATEGY),
                Z_OK);
  std::string packed(deflateBound(&stream, plain.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(plain.data());
  stream.avail_in = plain.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  ABSL_CHECK_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string Directory(std::span<const DirectoryEntry> entries) {
  std::string bytes;
  const auto add = [&bytes](uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
  };
  add(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    add(entries[i].tile_id - (i > 0 ? entries[i - 1].tile_id : 0));
  }
  for (const DirectoryEntry& entry : entries) add(entry.run_length);
  for (const DirectoryEntry& entry : entries) add(entry.length);
  for (size_t i = 0; i < entries.size(); ++i) {
    const bool follows =
        i > 0 && entries[i].offset == entries[i - 1].offset + entries[i - 1].length;
    add(follows ? 0 : entries[i].offset + 1);
  }
  return Gzip(std::move(bytes));
}

// The entries go in the root if they fit, and otherwise in leaves, which grow until the root does.
Directories DirectoriesOf(std::span<const DirectoryEntry> entries) {
  const auto fits = [](const Directories& any) {
    return kHeaderBytes + any.root.size() < kFirstReadBytes;
  };
  if (entries.size() < kFirstReadBytes) {
    if (Directories flat = {Directory(entries)}; fits(flat)) return flat;
  }
  for (size_t each = kLeafEntries;; each *= 2) {
    Directories nested;
    std::vector<DirectoryEntry> leaves;
    for (size_t at = 0; at < entries.size(); at += each) {
      const std::string leaf = Directory(entries.subspan(at, std::min(each, entries.size() - at)));
      leaves.push_back(
          {nested.leaves.size(), static_cast<uint32_t>(leaf.size()), entries[at].tile_id});
      nested.leaves += leaf;
    }
    nested.root = Directory(leaves);
    if (fits(nested)) return nested;
  }
}

// All that comes before the tiles.
std::string ArchiveHead(const Pyramid& pyramid, const Journal& tiles) {
  const Layout layout = LayOut(pyramid.levels, tiles);
  const auto [root, leaves] = DirectoriesOf(layout.entries);
  const std::string metadata =
      Gzip(nlohmann::json{{"name", pyramid.name}, {"mandel", pyramid.record}}.dump());

  std::string header = "PMTiles\3";
  const auto add = [&header](int bytes, uint64_t number) {
    for (int i = 0; i < bytes; ++i) header += static_cast<char>(number >> (8 * i));
  };
  const auto add_position = [&add](double longitude, double latitude) {
    add(4, std::llround(longitude * 1e7));
    add(4, std::llround(latitude * 1e7));
  };
  uint64_t offset = kHeaderBytes;
  for (const uint64_t section : {root.size(), metadata.size(), leaves.size(), layout.data_bytes}) {
    add(8, offset);
    add(8, section);
    offset += section;
  }
  add(8, tiles.size());
  add(8, layout.entries.size());
  add(8, layout.contents);
  add(1, 1);  // Clustered: the tiles are in order.
  add(1, 2);  // Directories and metadata are in gzip.
  add(1, 1);  // Tiles are not compressed again.
  add(1, pyramid.extension() == "png" ? 2 : 4);
  add(1, pyramid.levels.min);
  add(1, pyramid.levels.max);
  add_position(-180, -kMaxLatitude);
  add_position(180, kMaxLatitude);
  add(1, pyramid.levels.min);
  add_position(0, 0);
  return header + root + metadata + leaves;
}

}  // namespace

absl::Status WritePmtiles(const Pyramid& pyramid, const Journal& tiles,
                          const std::filesystem::path& path) {
  const std::string name = text::Quote(path.native());
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "wbe"),
                                                             std::fclose);
  if (!file) return WriteError(name);
  const auto write = [&](std::string_view bytes) {
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size();
    return written ? absl::OkStatus() : WriteError(name);
  };
  RETURN_IF_ERROR(write(ArchiveHead(pyramid, tiles)));
  RETURN_IF_ERROR(tiles.ForEach([&](uint32_t, std::string_view tile) { return write(tile); }));
  return std::fflush(file.get()) == 0 ? absl::OkStatus() : WriteError(name);
}

}  // namespace mandel::cli
