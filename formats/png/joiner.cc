#include "formats/png/joiner.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"

namespace mandel {
namespace {

constexpr size_t kIhdrBytes = 13;
constexpr size_t kZlibHeaderBytes = 2;
constexpr char kIndexedColour = 3;

absl::Status CannotJoin() {
  return absl::DataLossError("a server sent a part that cannot be joined. Try one server alone");
}

// Empty unless the file is a run of whole chunks.
std::vector<png::Chunk> Chunks(std::string_view file) {
  std::vector<png::Chunk> chunks;
  if (!png::TakeSignature(file).ok()) return {};
  while (!file.empty()) {
    const absl::StatusOr<png::Chunk> chunk = png::TakeUncheckedChunk(file);
    if (!chunk.ok()) return {};
    chunks.push_back(*chunk);
  }
  return chunks;
}

}  // namespace

// Every release ends a record's frame with `flip` and then any `region`, and writes no spaces.
absl::StatusOr<std::string> WithRegion(std::string_view json,
                                       const std::optional<v1::Region>& region) {
  const size_t end = json.find(R"(},"options":)");
  const size_t flip = json.find(R"("flip":)");
  if (end == std::string_view::npos || flip > end) {
    return absl::InvalidArgumentError("its record is not that of a frame");
  }
  std::string record(json.substr(0, json.find_first_of(",}", flip)));
  if (region) {
    absl::StrAppend(&record, R"(,"region":{"x":)", region->x(), R"(,"y":)", region->y(),
                    R"(,"width":)", region->width(), R"(,"height":)", region->height(), "}");
  }
  return record.append(json.substr(end));
}

absl::StatusOr<std::string> PngJoiner::Add(std::string_view strip) {
  const std::vector<png::Chunk> chunks = Chunks(strip);
  // The zlib header, at least one band of rows, the final block and IEND.
  const auto opening = std::ranges::find(chunks, "IDAT", &png::Chunk::type);
  if (chunks.end() - opening < 4) return CannotJoin();
  const auto closing = chunks.end() - 2;
  const std::string_view header = chunks.front().data;
  if (header.size() != kIhdrBytes || opening->data.size() != kZlibHeaderBytes ||
      !closing->data.starts_with(kPngFinalBlock) ||
      closing->data.size() != kPngFinalBlock.size() + 4) {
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
  const int bytes_per_pixel = header[9] == kIndexedColour ? 1 : 3 * header[8] / 8;
  tail_.Add({.adler = png::ReadNumber(closing->data.substr(kPngFinalBlock.size())),
             .length = rows * (1 + width * bytes_per_pixel)});
  rows_done_ += rows;
  if (rows_done_ == height_) bytes += tail_.Bytes();
  return bytes;
}

absl::StatusOr<std::string> PngJoiner::HeadChunk(const png::Chunk& chunk) const {
  using png::kRecordKeyword;
  if (chunk.type == "IHDR" && chunk.data.size() == kIhdrBytes) {
    return png::MakeChunk("IHDR", std::string(chunk.data).replace(4, 4, png::NumberBytes(height_)));
  }
  if (chunk.type != "tEXt" || !chunk.data.starts_with(kRecordKeyword)) {
    return std::string(chunk.bytes);
  }
  absl::StatusOr<std::string> record =
      WithRegion(chunk.data.substr(kRecordKeyword.size()), region_);
  if (!record.ok()) return record;
  return png::MakeChunk("tEXt", std::string(kRecordKeyword) + *record);
}

}  // namespace mandel
