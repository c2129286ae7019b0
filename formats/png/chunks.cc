#include "formats/png/chunks.h"

#include <array>

namespace mandel::png {
namespace {

// A chunk's length, type and checksum.
constexpr size_t kFrameBytes = 12;

// CRC-32, as the PNG specification defines it.
constexpr std::array<uint32_t, 256> kCrcOfByte = [] {
  std::array<uint32_t, 256> table = {};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320);
    table[byte] = crc;
  }
  return table;
}();

uint32_t Checksum(std::string_view bytes) {
  uint32_t crc = UINT32_MAX;
  for (const char byte : bytes) crc = (crc >> 8) ^ kCrcOfByte[static_cast<uint8_t>(crc ^ byte)];
  return ~crc;
}

absl::Status CutShort() { return absl::DataLossError("it is cut short"); }

}  // namespace

absl::Status TakeSignature(std::string_view& bytes) {
  if (bytes.empty()) return absl::DataLossError("it is empty");
  if (!bytes.starts_with(kSignature)) {
    return kSignature.starts_with(bytes) ? CutShort()
                                         : absl::InvalidArgumentError("it is not a PNG");
  }
  bytes.remove_prefix(kSignature.size());
  return absl::OkStatus();
}

absl::StatusOr<Chunk> TakeUncheckedChunk(std::string_view& bytes) {
  if (bytes.size() < kFrameBytes) return CutShort();
  const size_t length = ReadNumber(bytes);
  if (length > bytes.size() - kFrameBytes) return CutShort();
  const Chunk chunk = {bytes.substr(4, 4), bytes.substr(8, length),
                       bytes.substr(0, kFrameBytes + length)};
  bytes.remove_prefix(chunk.bytes.size());
  return chunk;
}

absl::StatusOr<Chunk> TakeChunk(std::string_view& bytes) {
  absl::StatusOr<Chunk> chunk = TakeUncheckedChunk(bytes);
  if (!chunk.ok()) return chunk;
  const size_t length = chunk->data.size();
  if (Checksum(chunk->bytes.substr(4, 4 + length)) != ReadNumber(chunk->bytes.substr(8 + length))) {
    return absl::InvalidArgumentError("it is damaged: a checksum is wrong");
  }
  return chunk;
}

std::string MakeChunk(std::string_view type, std::string_view data) {
  const std::string body = std::string(type).append(data);
  return NumberBytes(data.size()) + body + NumberBytes(Checksum(body));
}

uint32_t ReadNumber(std::string_view bytes) {
  uint32_t number = 0;
  for (const char byte : bytes.substr(0, 4)) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

std::string NumberBytes(uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16),
          static_cast<char>(number >> 8), static_cast<char>(number)};
}

}  // namespace mandel::png
