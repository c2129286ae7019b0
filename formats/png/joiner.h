// Stacks the PNGs of a frame's strips into one file, without decompressing them. That works because
// a server's compressed rows refer to nothing above their strip, and stand in chunks apart from the
// zlib header and checksum: see formats/png/encoder.h. Not thread-safe.

#ifndef MANDEL_FORMATS_PNG_JOINER_H_
#define MANDEL_FORMATS_PNG_JOINER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "formats/png/chunks.h"
#include "formats/png/tail.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel {

// The record that a server would write for another region of the same frame, or for all of it.
absl::StatusOr<std::string> WithRegion(std::string_view json,
                                       const std::optional<v1::Region>& region);

class PngJoiner {
 public:
  // The height of the result, and the region that its record names.
  PngJoiner(uint32_t height, const std::optional<v1::Region>& region)
      : height_(height), region_(region) {}

  // Takes the next strip's file, from the top. Returns the result's next bytes, which with the last
  // strip include its end.
  absl::StatusOr<std::string> Add(std::string_view strip);

 private:
  // The result's version of a chunk from before the first strip's rows.
  absl::StatusOr<std::string> HeadChunk(const png::Chunk& chunk) const;

  const uint32_t height_;
  const std::optional<v1::Region> region_;
  uint32_t rows_done_ = 0;
  PngTail tail_;
};

}  // namespace mandel

#endif  // MANDEL_FORMATS_PNG_JOINER_H_
