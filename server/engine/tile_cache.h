// Finished tiles, and the samples of costly ones. When it is full, the least recently used go
// first, but samples get at most half of it. Not thread-safe.

#ifndef MANDEL_SERVER_ENGINE_TILE_CACHE_H_
#define MANDEL_SERVER_ENGINE_TILE_CACHE_H_

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "server/engine/kept_samples.h"
#include "server/engine/piece.h"

namespace mandel {

class TileCache {
 public:
  explicit TileCache(int64_t capacity_bytes) : capacity_bytes_(capacity_bytes) {}

  std::optional<Tile> Find(std::string_view key) { return tiles_.Find(key); }
  std::shared_ptr<const KeptSamples> FindSamples(std::string_view key) {
    return samples_.Find(key).value_or(nullptr);
  }

  // These do nothing if the key is there already, or if the value alone is too large.
  void Insert(std::string key, Tile tile);
  void Insert(std::string key, std::shared_ptr<const KeptSamples> samples);

  // Keys and book-keeping included.
  int64_t bytes() const { return tiles_.bytes + samples_.bytes; }

 private:
  template <class Value>
  struct Shelf {
    struct Entry {
      std::string key;
      Value value;
      int64_t bytes = 0;
    };

    std::optional<Value> Find(std::string_view key) {
      const auto found = by_key.find(key);
      if (found == by_key.end()) return std::nullopt;
      entries.splice(entries.begin(), entries, found->second);
      return found->second->value;
    }
    void Insert(std::string key, Value value, int64_t value_bytes, int64_t capacity);
    void TrimTo(int64_t capacity);

    std::list<Entry> entries;  // The most recently used first.
    std::unordered_map<std::string_view, typename std::list<Entry>::iterator> by_key;
    int64_t bytes = 0;
  };

  const int64_t capacity_bytes_;
  Shelf<Tile> tiles_;
  Shelf<std::shared_ptr<const KeptSamples>> samples_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_TILE_CACHE_H_
