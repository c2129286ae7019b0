#ifndef MANDEL_KERNELS_EXACT_REFERENCE_SPEC_H_
#define MANDEL_KERNELS_EXACT_REFERENCE_SPEC_H_

#include <compare>
#include <cstdint>
#include <string>

#include "kernels/formula.h"

namespace mandel {

// All that a reference orbit depends on, so equal specs can share one.
struct ReferenceSpec {
  // Its places are 32-bit numbers. Samples that outlive it start over from its beginning.
  static constexpr uint32_t kMostSteps = 4'000'000'000;

  // Its c, as exact fractions in hexadecimal: "-3/4".
  std::string re;
  std::string im;
  // For a Julia set, its z0 in the same way. Otherwise they are empty.
  std::string z_re;
  std::string z_im;
  Formula formula;
  int32_t bits = 0;  // Of precision, enough to hold the point that its samples are offsets from.
  int32_t radius_exponent = 0;  // They lie within 2^this of it, in their view's finest direction.
  int32_t span_bits = 0;        // It also serves views that are up to 2^this times as wide.
  uint32_t limit = 0;

  size_t text_bytes() const { return re.size() + im.size() + z_re.size() + z_im.size(); }

  auto operator<=>(const ReferenceSpec&) const = default;
};

}  // namespace mandel

#endif  // MANDEL_KERNELS_EXACT_REFERENCE_SPEC_H_
