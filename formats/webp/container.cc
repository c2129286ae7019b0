#include "formats/webp/container.h"

#include "absl/strings/str_cat.h"

namespace mandel::webp {
namespace {

constexpr std::string_view kForm = "WEBP";
constexpr std::string_view kRecordTag = "mndl";
constexpr size_t kChunkHeadBytes = 8;  // A tag and a length.
constexpr size_t kFileHeadBytes = kChunkHeadBytes + kForm.size();

std::string LittleEndian(size_t number, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(number >> (8 * i));
  return text;
}

uint64_t LengthOf(std::string_view chunk) {
  uint64_t length = 0;
  for (int i = 7; i >= 4; --i) length = length << 8 | static_cast<uint8_t>(chunk[i]);
  return length;
}

std::string Chunk(std::string_view tag, std::string_view data) {
  return absl::StrCat(tag, LittleEndian(data.size(), 4), data, std::string(data.size() % 2, '\0'));
}

std::string File(std::string_view head_chunks, std::string_view pixels) {
  return absl::StrCat(kSignature,
                      LittleEndian(kForm.size() + head_chunks.size() + pixels.size(), 4), kForm,
                      head_chunks, pixels);
}

}  // namespace

std::string WithRecord(std::string_view plain, int width, int height, std::string_view record) {
  const std::string no_features = LittleEndian(0, 4);
  const std::string canvas = LittleEndian(width - 1, 3) + LittleEndian(height - 1, 3);
  return File(Chunk("VP8X", no_features + canvas) + Chunk(kRecordTag, record),
              plain.substr(kFileHeadBytes));
}

absl::StatusOr<Parts> Split(std::string_view bytes) {
  const auto cut_short = [] { return absl::DataLossError("it is cut short"); };
  if (bytes.size() < kFileHeadBytes) return cut_short();
  if (!bytes.starts_with(kSignature) || !bytes.substr(kChunkHeadBytes).starts_with(kForm)) {
    return absl::InvalidArgumentError("it is not a WebP");
  }
  Parts parts = {.file_bytes = kChunkHeadBytes + LengthOf(bytes)};
  bytes.remove_prefix(kFileHeadBytes);
  while (!bytes.starts_with("VP8 ") && !bytes.starts_with("VP8L") && !bytes.starts_with("ANIM")) {
    if (bytes.size() < kChunkHeadBytes) return cut_short();
    const uint64_t length = LengthOf(bytes);
    const uint64_t whole = kChunkHeadBytes + length + length % 2;
    if (bytes.size() < whole) return cut_short();
    if (bytes.starts_with(kRecordTag)) parts.record = bytes.substr(kChunkHeadBytes, length);
    bytes.remove_prefix(whole);
  }
  parts.pixels = bytes;
  return parts;
}

std::string PlainFile(std::string_view pixels) { return File("", pixels); }

}  // namespace mandel::webp
