// The RIFF container around a WebP's pixels. Ours has the extended layout: the chunk "VP8X", the
// record in a chunk "mndl", and then the pixels. The functions are pure.

#ifndef MANDEL_FORMATS_WEBP_CONTAINER_H_
#define MANDEL_FORMATS_WEBP_CONTAINER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace mandel::webp {

inline constexpr std::string_view kSignature = "RIFF";
inline constexpr int kMaxSide = 16'383;

// `plain` has the simple layout, with pixels alone.
std::string WithRecord(std::string_view plain, int width, int height, std::string_view record);

struct Parts {
  std::string_view record;  // Empty if there is none.
  std::string_view pixels;  // From the start of their chunk.
  uint64_t file_bytes = 0;  // As the file says.
};

// Takes a file, or as much of its start as comes before the pixels. An error is DATA_LOSS if the
// bytes end too soon, and otherwise INVALID_ARGUMENT.
absl::StatusOr<Parts> Split(std::string_view bytes);

// A file of the simple layout.
std::string PlainFile(std::string_view pixels);

}  // namespace mandel::webp

#endif  // MANDEL_FORMATS_WEBP_CONTAINER_H_
