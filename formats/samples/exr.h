// OpenEXR files of samples, with the channels and attributes that Kalles Fraktaler writes. The
// attribute `mandel` holds the record.

#ifndef MANDEL_FORMATS_SAMPLES_EXR_H_
#define MANDEL_FORMATS_SAMPLES_EXR_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "kernels/patch.h"

namespace mandel {

inline constexpr std::string_view kExrSignature = "\x76\x2f\x31\x01";

struct ExrImage {
  int width = 0;
  int height = 0;
  Channels channels;
  uint64_t limit = 0;
  std::string record;
};

// It holds only a few rows at a time. Not thread-safe.
class ExrWriter {
 public:
  // The file's table of rows comes before them, and is written last.
  using WriteAt = std::function<absl::Status(std::string_view bytes, uint64_t offset)>;

  static absl::StatusOr<std::unique_ptr<ExrWriter>> Start(const ExrImage& image, WriteAt write);
  virtual ~ExrWriter() = default;

  // Takes the next bytes of the format `samples`. The last of them finish the file.
  virtual absl::Status Add(std::string_view bytes) = 0;
};

// Takes as much of a file's start as holds its attributes. An error is as in location.h.
absl::StatusOr<std::string> ReadExrRecord(std::string_view bytes);

}  // namespace mandel

#endif  // MANDEL_FORMATS_SAMPLES_EXR_H_
