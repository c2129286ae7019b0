// The bytes of pixels that are wider than 32 bits.

#ifndef MANDEL_KERNELS_MATH_PIXEL_H_
#define MANDEL_KERNELS_MATH_PIXEL_H_

#include <cstdint>
#include <cstring>

#include "kernels/math/scalar.h"

namespace mandel::scalar {

// The big-endian words of a 16-bit PNG.
MANDEL_INLINE void WriteFinePixel(uint32_t red_green, uint32_t blue, uint8_t* out) {
  for (const uint32_t word : {red_green, red_green >> 16, blue}) {
    *out++ = static_cast<uint8_t>(word >> 8);
    *out++ = static_cast<uint8_t>(word);
  }
}

// One pixel of the format `samples`.
MANDEL_INLINE void WriteSample(const Sampling& sampling, const Channels& channels,
                               const Count<uint32_t>& count, float fraction,
                               const Complex<float>& distance, uint8_t* out) {
  const auto write = [&out](const auto& eight_bytes) {
    memcpy(out, &eight_bytes, 8);
    out += 8;
  };
  // As bits, since devices differ in which NaN their arithmetic makes.
  constexpr uint64_t kDoubleNan = 0x7FF8000000000000;
  constexpr uint64_t kTwoFloatNans = 0x7FC000007FC00000;
  const bool escaped = count.low < sampling.low_limit();
  if (channels.count) write(escaped ? WholeCount(count) : uint64_t{sampling.limit});
  if (channels.smooth) escaped ? write(SmoothCount(count, fraction)) : write(uint64_t{kDoubleNan});
  if (channels.distance) escaped ? write(distance) : write(uint64_t{kTwoFloatNans});
}

}  // namespace mandel::scalar

#endif  // MANDEL_KERNELS_MATH_PIXEL_H_
