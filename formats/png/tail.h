// Ends a PNG whose rows were compressed in separate bands.

#ifndef MANDEL_FORMATS_PNG_TAIL_H_
#define MANDEL_FORMATS_PNG_TAIL_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace mandel {

// The empty deflate block that ends the rows. Their checksum follows it.
inline constexpr std::string_view kPngFinalBlock("\x03\x00", 2);

struct PngBand {
  std::string bytes;
  // The Adler-32 and the length of what was deflated.
  uint32_t adler = 1;
  size_t length = 0;
};

// The end of a file, which sums up its bands. Not thread-safe.
class PngTail {
 public:
  // Call once for each band, in order.
  void Add(const PngBand& band);

  std::string Bytes() const;

 private:
  uint32_t adler_ = 1;
};

}  // namespace mandel

#endif  // MANDEL_FORMATS_PNG_TAIL_H_
