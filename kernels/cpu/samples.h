// What the CPU's first pass leaves for its second.

#ifndef MANDEL_KERNELS_CPU_SAMPLES_H_
#define MANDEL_KERNELS_CPU_SAMPLES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/math/scalar.h"
#include "kernels/patch.h"

namespace mandel {

// A value for each sample of a patch, row by row. Rows are padded so that loops can run over whole
// vectors, and what the padding holds means nothing.
struct Samples {
  static constexpr size_t kRowMultiple = 64;

  explicit Samples(const Sampling& sampling)
      : stride((sampling.columns() + kRowMultiple - 1) / kRowMultiple * kRowMultiple),
        size(stride * sampling.rows() + kRowMultiple),
        counts(std::make_unique_for_overwrite<uint32_t[]>(size)),
        fractions(sampling.smooth ? std::make_unique_for_overwrite<float[]>(size) : nullptr) {}

  // The count of a sample that is known never to escape. One at the limit itself is undecided.
  static constexpr uint32_t Inside(uint32_t limit) { return limit + 1; }

  size_t stride;
  size_t size;  // With room for a vector that starts at the last sample.
  std::unique_ptr<uint32_t[]> counts;
  std::unique_ptr<float[]> fractions;  // The smooth count minus the count. Null unless smooth.
};

// The real part of each column's samples. The padding repeats the last.
template <class Real>
std::vector<Real> ColumnCoordinates(const Sampling& sampling, const Samples& samples) {
  std::vector<Real> coordinates(samples.stride);
  for (int i = 0; i < std::ssize(coordinates); ++i) {
    coordinates[i] =
        static_cast<Real>(scalar::SampleRe(sampling, std::min(i, sampling.columns() - 1)));
  }
  return coordinates;
}

// The first pass over a patch, which can pause.
class Iteration {
 public:
  virtual ~Iteration() = default;

  // Works for some tens of microseconds. Returns true when every sample has its count.
  virtual bool Advance() = 0;
};

}  // namespace mandel

#endif  // MANDEL_KERNELS_CPU_SAMPLES_H_
