#include "formats/png/joiner.h"

#include <png.h>

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "formats/location/png_record.h"

namespace mandel::cli {
namespace {

constexpr size_t kIhdrBytes = 13;
constexpr size_t kZlibHeaderBytes = 2;
// The empty block that ends a strip's rows. The checksum follows it.
constexpr std::string_view kFinalBlock("\x03\x00", 2);

absl::Status CannotJoin() {
  return absl::DataLossError("a server sent a part that cannot be joined. Try one server alone");
}

// Empty unless the file is a run of sound chunks.
std::vector<png::Chunk> Chunks(std::string_view file) {
  std::vector<png::Chunk> chunks;
  if (!png::TakeSignature(file).ok()) return {};
  while (!file.empty()) {
    const absl::StatusOr<png::Chunk> chunk = png::TakeChunk(file);
    if (!chunk.ok()) return {};
    chunks.push_back(*chunk);
  }
  return chunks;
}

}  // namespace

absl::StatusOr<std::string> PngJoiner::Add(std::string_view strip) {
  const std::vector<png::Chunk> chunks = Chunks(strip);
  // The zlib header, at least one band of rows, the final block and IEND.
  const auto opening = std::ranges::find(chunks, "IDAT", &png::Chunk::type);
  if (chunks.end() - opening < 4) return CannotJoin();
  const auto closing = chunks.end() - 2;
  const std::string_view header = chunks.front().data;
  if (header.size() != kIhdrBytes || opening->data.size() != kZlibHeaderBytes ||
      !closing->data.starts_with(kFinalBlock) || closing->data.size() != kFinalBlock.size() + 4) {
    return CannotJoin();
  }

  std::string bytes;
  bytes.reserve(strip.size());
  if (rows_done_ == 0) {
    bytes = png::kSignature;
    for (auto chunk = chunks.begin(); chunk <= opening; ++chunk) {
      const absl::StatusOr<std::string> head = HeadChunk(*chunk);
      if (!head.ok()) return CannotJoin();
      bytes += *head;
    }
  }
  for (auto chunk = opening + 1; chunk < closing; ++chunk) bytes += chunk->bytes;

  const size_t width = png::ReadNumber(header);
  const uint32_t rows = png::ReadNumber(header.substr(4));
  const int bytes_per_pixel = header[9] == PNG_COLOR_TYPE_PALETTE ? 1 : 3 * header[8] / 8;
  tail_.Add({.adler = png::ReadNumber(closing->data.substr(kFinalBlock.size())),
             .length = rows * (1 + width * bytes_per_pixel)});
  rows_done_ += rows;
  if (rows_done_ == height_) bytes += tail_.Bytes();
  return bytes;
}

absl::StatusOr<std::string> PngJoiner::HeadChunk(const png::Chunk& chunk) const {
  using location::kRecordKeyword;
  if (chunk.type == "IHDR") {
    return png::MakeChunk("IHDR", absl::StrCat(chunk.data.substr(0, 4), png::NumberBytes(height_),
                                               absl::ClippedSubstr(chunk.data, 8)));
  }
  if (chunk.type != "tEXt" || !chunk.data.starts_with(kRecordKeyword)) {
    return std::string(chunk.bytes);
  }
  absl::StatusOr<std::string> record =
      location::WithRegion(chunk.data.substr(kRecordKeyword.size()), region_);
  if (!record.ok()) return record;
  return png::MakeChunk("tEXt", absl::StrCat(kRecordKeyword, *record));
}

}  // namespace mandel::cli
