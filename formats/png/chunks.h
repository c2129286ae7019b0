// Takes a PNG apart into chunks, and makes new ones, without touching its pixels. The functions are
// pure. An error is DATA_LOSS if the bytes end too soon, and otherwise INVALID_ARGUMENT.

#ifndef MANDEL_FORMATS_PNG_CHUNKS_H_
#define MANDEL_FORMATS_PNG_CHUNKS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace mandel::png {

inline constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";

// How the data of the tEXt chunk with the record begins.
inline constexpr std::string_view kRecordKeyword("mandel\0", 7);

struct Chunk {
  std::string_view type;
  std::string_view data;
  std::string_view bytes;  // All of it, with its length and checksum.
};

// Each removes what it reads from the front of `bytes`.
absl::Status TakeSignature(std::string_view& bytes);
absl::StatusOr<Chunk> TakeChunk(std::string_view& bytes);
// Much faster, for a chunk that is passed on with its checksum.
absl::StatusOr<Chunk> TakeUncheckedChunk(std::string_view& bytes);

std::string MakeChunk(std::string_view type, std::string_view data);

// Numbers as a PNG stores them: four bytes, the highest first.
uint32_t ReadNumber(std::string_view bytes);
std::string NumberBytes(uint32_t number);

}  // namespace mandel::png

#endif  // MANDEL_FORMATS_PNG_CHUNKS_H_
