#include "formats/png/chunks.h"

#include <isa-l/crc.h>
#include <png.h>

#include "absl/strings/str_cat.h"

namespace mandel::png {
namespace {

// A chunk's length, type and checksum.
constexpr size_t kFrameBytes = 12;

uint32_t Checksum(std::string_view bytes) {
  return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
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

absl::StatusOr<Chunk> TakeChunk(std::string_view& bytes) {
  if (bytes.size() < kFrameBytes) return CutShort();
  const size_t length = ReadNumber(bytes);
  if (length > bytes.size() - kFrameBytes) return CutShort();
  if (Checksum(bytes.substr(4, 4 + length)) != ReadNumber(bytes.substr(8 + length))) {
    return absl::InvalidArgumentError("it is damaged: a checksum is wrong");
  }
  const Chunk chunk = {bytes.substr(4, 4), bytes.substr(8, length),
                       bytes.substr(0, kFrameBytes + length)};
  bytes.remove_prefix(chunk.bytes.size());
  return chunk;
}

std::string MakeChunk(std::string_view type, std::string_view data) {
  const std::string body = absl::StrCat(type, data);
  return absl::StrCat(NumberBytes(data.size()), body, NumberBytes(Checksum(body)));
}

uint32_t ReadNumber(std::string_view bytes) {
  return png_get_uint_32(reinterpret_cast<png_const_bytep>(bytes.data()));
}

std::string NumberBytes(uint32_t number) {
  std::string bytes(4, '\0');
  png_save_uint_32(reinterpret_cast<png_bytep>(bytes.data()), number);
  return bytes;
}

}  // namespace mandel::png
