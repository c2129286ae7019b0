#include "client/tiles/tile_parts.h"

#include "absl/strings/str_cat.h"
#include "formats/png/chunks.h"
#include "formats/webp/container.h"

namespace mandel::cli {

absl::StatusOr<TileParts> SplitTile(std::string_view file) {
  if (const auto parts = webp::Split(file); parts.ok() && !parts->record.empty()) {
    return TileParts{parts->record, webp::PlainFile(parts->pixels)};
  }
  if (std::string_view rest = file; png::TakeSignature(rest).ok()) {
    for (auto chunk = png::TakeChunk(rest); chunk.ok(); chunk = png::TakeChunk(rest)) {
      if (chunk->type != "tEXt" || !chunk->data.starts_with(png::kRecordKeyword)) continue;
      return TileParts{chunk->data.substr(png::kRecordKeyword.size()),
                       absl::StrCat(file.substr(0, chunk->bytes.data() - file.data()), rest)};
    }
  }
  return absl::DataLossError("a tile is not a picture with a record");
}

}  // namespace mandel::cli
