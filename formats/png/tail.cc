#include "formats/png/tail.h"

#include "formats/png/chunks.h"

namespace mandel {

// Adler-32 is two sums: a is 1 plus the bytes, and b adds up each value of a. After earlier bands,
// each of a band's values of a is greater by the sum of their bytes.
void PngTail::Add(const PngBand& band) {
  constexpr uint64_t kModulus = 65'521;
  const uint64_t earlier = (adler_ & 0xffff) + kModulus - 1;
  const uint64_t a = earlier + (band.adler & 0xffff);
  const uint64_t b = (adler_ >> 16) + (band.adler >> 16) + band.length % kModulus * earlier;
  adler_ = static_cast<uint32_t>(b % kModulus << 16 | a % kModulus);
}

std::string PngTail::Bytes() const {
  return png::MakeChunk("IDAT", std::string(kPngFinalBlock) + png::NumberBytes(adler_)) +
         png::MakeChunk("IEND", "");
}

}  // namespace mandel
