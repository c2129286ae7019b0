#ifndef MANDEL_KERNELS_EXACT_REFERENCE_SPEC_H_
#define MANDEL_KERNELS_EXACT_REFERENCE_SPEC_H_

#include <compare>
#include <cstdint>
#include <string>

namespace mandel {

// All that a reference orbit depends on, so equal specs can share one.
struct ReferenceSpec {
  // Its places are 32-bit numbers. Samples that outlive it start over from its beginning.
  static constexpr uint32_t kMostSteps = 4'000'000'000;

  // Its c, as exact fractions in hexadecimal: "-3/4".
  std::string re;
  std::string im;
  int32_t bits = 0;             // Of precision, enough to hold c.
  int32_t radius_exponent = 0;  // Its samples lie within 2^this of c.
  uint32_t limit = 0;

  auto operator<=>(const ReferenceSpec&) const = default;
};

}  // namespace mandel

#endif  // MANDEL_KERNELS_EXACT_REFERENCE_SPEC_H_
