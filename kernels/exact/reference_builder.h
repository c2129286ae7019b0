// Computes a reference orbit and its table, a little at a time. Not thread-safe.

#ifndef MANDEL_KERNELS_EXACT_REFERENCE_BUILDER_H_
#define MANDEL_KERNELS_EXACT_REFERENCE_BUILDER_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "kernels/exact/bla_table.h"
#include "kernels/exact/fixed_orbit.h"
#include "kernels/exact/reference_spec.h"
#include "kernels/math/reference.h"

namespace mandel {

class ReferenceBuilder {
 public:
  explicit ReferenceBuilder(const ReferenceSpec& spec);

  // Takes a few steps, well under a millisecond's worth. Returns true when the reference is whole.
  bool Advance(Partner* partner = nullptr);
  // Whether a partner would speed up the next steps. It never changes the result.
  bool wants_partner() const { return orbit_->wants_partner(); }

  uint32_t steps() const { return point_.index; }
  // The most memory that its arrays take, while one of them moves to a larger place.
  int64_t peak_bytes() const;
  // Frees the arrays. The orbit goes on, and peak_bytes grows at the least rate that it could.
  void StopKeeping();
  // Call once, when it is whole and has been kept.
  Reference Take() { return std::move(reference_); }

 private:
  void Step(Partner* partner);
  void ReadPoint();
  void KeepPoint();
  double Turns() const;
  bool IsLongEnough();
  void StartCriticalOrbit();
  void Conclude();

  const Formula formula_;
  const mpq_class c_re_;
  const mpq_class c_im_;
  const bool julia_;
  const int32_t span_bits_;
  const uint32_t limit_;
  const int steps_per_advance_;
  std::optional<FixedOrbit> orbit_;  // The one under way.
  uint32_t first_place_ = 0;         // Its own.
  bool follows_centre_;              // Whether it is that of a Julia set's z0, and not of 0.
  int32_t radius_exponent_;          // Of its samples at the start.
  int32_t reach_at_zero_ = 0;  // The least radius exponent with which a Julia set's come near 0.
  int32_t least_by_z1_exponent_ = 0;
  int32_t most_by_z1_exponent_ = 0;
  int32_t cycle_exponent_ = 0;  // The least of Z since it began to settle.
  Stop point_;
  scalar::Complex<double> as_read_ = {0, 0};  // The last point, as an OrbitReader will have it.
  Reference reference_;
  BlaTableBuilder table_{formula_, reference_};
  struct Size {
    uint32_t steps;
    int64_t bytes;
  };
  std::optional<Size> unkept_;  // When it stopped keeping.
};

// All at once, for small ones.
Reference BuildReference(const ReferenceSpec& spec);

}  // namespace mandel

#endif  // MANDEL_KERNELS_EXACT_REFERENCE_BUILDER_H_
