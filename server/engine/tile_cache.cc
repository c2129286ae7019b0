#include "server/engine/tile_cache.h"

#include <utility>

namespace mandel {

template <class Value>
void TileCache::Shelf<Value>::Insert(std::string key, Value value, int64_t value_bytes,
                                     int64_t capacity) {
  constexpr size_t kNodesAndHeaders = 256;
  const auto cost =
      static_cast<int64_t>(sizeof(Entry) + kNodesAndHeaders + key.capacity()) + value_bytes;
  if (cost > capacity || by_key.contains(key)) return;
  TrimTo(capacity - cost);
  bytes += cost;
  entries.push_front({std::move(key), std::move(value), cost});
  by_key[entries.front().key] = entries.begin();
}

template <class Value>
void TileCache::Shelf<Value>::TrimTo(int64_t capacity) {
  for (; bytes > capacity; entries.pop_back()) {
    bytes -= entries.back().bytes;
    by_key.erase(entries.back().key);
  }
}

void TileCache::Insert(std::string key, Tile tile) {
  const auto bytes = static_cast<int64_t>(tile.bytes->capacity());
  tiles_.Insert(std::move(key), std::move(tile), bytes, capacity_bytes_ - samples_.bytes);
}

void TileCache::Insert(std::string key, std::shared_ptr<const KeptSamples> samples) {
  const int64_t bytes = samples->bytes;
  samples_.Insert(std::move(key), std::move(samples), bytes, capacity_bytes_ / 2);
  tiles_.TrimTo(capacity_bytes_ - samples_.bytes);
}

}  // namespace mandel
