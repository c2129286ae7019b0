// Computes a reference orbit in MPFR, a little at a time. Not thread-safe.

#ifndef MANDEL_KERNELS_EXACT_REFERENCE_BUILDER_H_
#define MANDEL_KERNELS_EXACT_REFERENCE_BUILDER_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "kernels/exact/big_complex.h"
#include "kernels/exact/bla_table.h"
#include "kernels/exact/reference_spec.h"
#include "kernels/math/reference.h"

namespace mandel {

class ReferenceBuilder {
 public:
  explicit ReferenceBuilder(const ReferenceSpec& spec);

  // Takes a few steps, well under a millisecond's worth. Returns true when the reference is whole.
  bool Advance();

  uint32_t steps() const { return point_.index; }
  // The most memory that its arrays take, while one of them moves to a larger place.
  int64_t peak_bytes() const;
  // Frees the arrays. The orbit goes on, and peak_bytes grows at the rate that it has had so far.
  void StopKeeping();
  // Call once, when it is whole and has been kept.
  Reference Take() { return std::move(reference_); }

 private:
  void Step();
  bool IsLongEnough() const;

  const int32_t radius_exponent_;
  const uint32_t limit_;
  const int steps_per_advance_;
  const BigComplex c_;
  BigComplex z_;
  Stop point_ = {.margin = {1, 0, 2}};
  scalar::Extended by_c_;               // dz/dc.
  scalar::Extended by_z1_ = {1, 0, 0};  // dz/dz1.
  Reference reference_ = {.orbit = {{0, 0}}, .margins = {4}};
  BlaTableBuilder table_{reference_};
  std::optional<double> unkept_bytes_per_step_;
};

// All at once, for small ones.
Reference BuildReference(const ReferenceSpec& spec);

}  // namespace mandel

#endif  // MANDEL_KERNELS_EXACT_REFERENCE_BUILDER_H_
