// Records a print resolution in a PNG as it streams by. One object follows one file.

#ifndef MANDEL_FORMATS_PNG_DPI_STAMP_H_
#define MANDEL_FORMATS_PNG_DPI_STAMP_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace mandel::png {

class DpiStamp {
 public:
  explicit DpiStamp(double dpi);

  // Gives `write` the file's next bytes, and a pHYs chunk where that belongs.
  absl::Status Pass(std::string_view bytes,
                    absl::FunctionRef<absl::Status(std::string_view)> write);

 private:
  std::string chunk_;  // Empty once it is written.
  size_t bytes_before_chunk_;
};

}  // namespace mandel::png

#endif  // MANDEL_FORMATS_PNG_DPI_STAMP_H_
