// A patch is the unit of work of every device: a small rectangle of pixels, with all that is needed
// to compute it. How a picture is cut into patches never changes a pixel.

#ifndef MANDEL_KERNELS_PATCH_H_
#define MANDEL_KERNELS_PATCH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

// Marks code that the CPU and the GPU share.
#ifdef __CUDACC__
#define MANDEL_INLINE __host__ __device__ __forceinline__
#else
#define MANDEL_INLINE [[gnu::always_inline]] inline
#endif

namespace mandel {

// Goes up with any release that changes a pixel.
inline constexpr uint32_t kPixelVersion = 2;

// Doubles hold every count up to it exactly.
inline constexpr uint64_t kMaxIterationLimit = 1'000'000'000'000'000;

// A count is kept as high * 2^kLowBits + low, so that colours can be worked out in 32 bits. Only a
// wide sampling, whose limit is above 2^kLowBits, has any use for the high part.
inline constexpr int kLowBits = 30;
inline constexpr uint32_t kLowRange = uint32_t{1} << kLowBits;

enum class NumberType : uint8_t { kFp32, kFp64, kPerturbation };

// Pixel i of the whole picture has its centre at fma(i, step, origin).
struct Axis {
  double origin = 0;
  double step = 0;
  double half_spacing = 0;  // Half the step from one sample to the next.
};

// Pixels of the whole picture.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  constexpr int64_t area() const { return int64_t{width} * height; }
};

inline constexpr int kMaxAntialias = 4;

// Which points to iterate, and how far.
struct Sampling {
  Axis re;
  Axis im;
  Rect rect;
  uint64_t limit = 1;
  NumberType number_type = NumberType::kFp64;
  bool smooth = false;  // Whether the colours need the smooth count.
  // For perturbation, the axes give offsets from the reference, in units of 2^exponent, and a
  // sample's first skips may each have a relative error of 2^-skip_bits.
  int32_t exponent = 0;
  int32_t skip_bits = 0;
  int antialias = 1;  // Samples a side of a pixel.
  int apron = 0;      // 1 for relief, which needs a ring of samples around the pixels' own.

  MANDEL_INLINE bool wide() const { return limit > kLowRange; }
  // The low part that stands for the limit. That of every lesser count is below it.
  MANDEL_INLINE uint32_t low_limit() const {
    return wide() ? kLowRange : static_cast<uint32_t>(limit);
  }
  MANDEL_INLINE uint32_t LowOf(uint64_t count) const {
    return count < limit ? static_cast<uint32_t>(count % kLowRange) : low_limit();
  }
  MANDEL_INLINE uint32_t HighOf(uint64_t count) const {
    return count < limit ? static_cast<uint32_t>(count >> kLowBits) : 0;
  }

  // The samples form a grid, whose corner is the apron's.
  MANDEL_INLINE int columns() const { return rect.width * antialias + 2 * apron; }
  MANDEL_INLINE int rows() const { return rect.height * antialias + 2 * apron; }
};

// A place on a circle, in turns, that moves at a steady rate with the count. A float cannot hold
// count * rate closely enough, so whole counts move it in fixed point, where 2^32 is one turn.
struct Wave {
  uint32_t start = 0;
  uint32_t coarse_rate = 0;  // The rate modulo one turn, rounded down ...
  float fine_rate = 0;       // ... and what the rounding lost, in [0, 1).
  float turns_per_count = 0;
  uint32_t high_rate = 0;  // For each unit of the high part.
};

// How counts become the bytes of a pixel.
struct Paint {
  enum class Kind : uint8_t {
    kCounts,    // The count itself.
    kGradient,  // The table's entry at waves[0] plus a quarter turn for each doubling of the count.
    kCosine,    // Channel i is the table's entry at waves[i].
    kGray,      // A ramp from the first count to the limit.
  };

  Kind kind = Kind::kCounts;
  int bytes_per_pixel = 4;  // That many low bytes of the 32-bit colour are kept.
  Wave waves[3];
};

// One turn of a palette. An entry holds red in its low byte, then green and blue, or else an index.
inline constexpr int kColourTableBits = 12;
using ColourTable = std::array<uint32_t, size_t{1} << kColourTableBits>;

struct Reference;

struct Patch {
  Sampling sampling;
  Paint paint;
  std::shared_ptr<const ColourTable> colours;  // Null if the paint needs none.
  std::shared_ptr<const Reference> reference;  // Null but for perturbation.
};

// Where a patch's pixels go.
struct PixelRows {
  uint8_t* first = nullptr;
  size_t stride_bytes = 0;

  uint8_t* row(int y) const { return first + stride_bytes * y; }
};

}  // namespace mandel

#endif  // MANDEL_KERNELS_PATCH_H_
