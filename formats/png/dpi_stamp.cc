#include "formats/png/dpi_stamp.h"

#include <cmath>
#include <utility>

#include "formats/png/chunks.h"

namespace mandel::png {
namespace {

constexpr double kMetresPerInch = 0.0254;
constexpr char kUnitIsMetre = 1;
// Every PNG opens with the signature and IHDR.
constexpr size_t kOpeningBytes = kSignature.size() + 25;

}  // namespace

DpiStamp::DpiStamp(double dpi) : bytes_before_chunk_(kOpeningBytes) {
  const std::string density = NumberBytes(std::lround(dpi / kMetresPerInch));
  chunk_ = MakeChunk("pHYs", density + density + kUnitIsMetre);
}

absl::Status DpiStamp::Pass(std::string_view bytes,
                            absl::FunctionRef<absl::Status(std::string_view)> write) {
  if (chunk_.empty()) return write(bytes);
  if (bytes.size() < bytes_before_chunk_) {
    bytes_before_chunk_ -= bytes.size();
    return write(bytes);
  }
  return write(std::string(bytes).insert(bytes_before_chunk_, std::exchange(chunk_, "")));
}

}  // namespace mandel::png
