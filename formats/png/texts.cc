#include "formats/png/texts.h"

#include <zlib.h>

#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "formats/png/chunks.h"

namespace mandel::png {
namespace {

constexpr size_t kMaxUnpackedBytes = 2 << 20;
// Each try may cost a checksum of the whole input.
constexpr int kMaxTries = 8;

std::optional<std::string> Unpack(std::string_view packed) {
  std::string text(kMaxUnpackedBytes, '\0');
  uLongf size = text.size();
  if (uncompress(reinterpret_cast<Bytef*>(text.data()), &size,
                 reinterpret_cast<const Bytef*>(packed.data()), packed.size()) != Z_OK) {
    return std::nullopt;
  }
  return text.substr(0, size);
}

// `rest` follows the keyword and its zero.
std::optional<std::string> TextOf(std::string_view type, std::string_view rest) {
  if (type == "tEXt") return std::string(rest);
  if (type == "zTXt") return Unpack(absl::ClippedSubstr(rest, 1));
  // Whether it is packed, and how; a language; the keyword in that language.
  const size_t language_end = rest.find('\0', 2);
  if (type != "iTXt" || language_end == std::string_view::npos) return std::nullopt;
  const std::string_view text = rest.substr(rest.find('\0', language_end + 1) + 1);
  return rest[0] == 0 ? std::string(text) : Unpack(text);
}

}  // namespace

std::vector<std::string> FindTexts(std::string_view bytes, std::string_view keyword) {
  // With a gap in the file, its chunks cannot be counted off. Their checksums tell them instead.
  const std::string lower = absl::AsciiStrToLower(bytes);
  const std::string mark = "xt" + absl::AsciiStrToLower(keyword) + '\0';
  constexpr size_t kMarkOffset = 6;
  std::vector<std::string> texts;
  size_t at = lower.find(mark, kMarkOffset);
  for (int i = 0; i < kMaxTries && at != std::string::npos; ++i, at = lower.find(mark, at + 1)) {
    std::string_view rest = bytes.substr(at - kMarkOffset);
    const absl::StatusOr<Chunk> chunk = TakeChunk(rest);
    if (!chunk.ok()) continue;
    std::optional<std::string> text =
        TextOf(chunk->type, absl::ClippedSubstr(chunk->data, keyword.size() + 1));
    if (text) texts.push_back(*std::move(text));
  }
  return texts;
}

}  // namespace mandel::png
