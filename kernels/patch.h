// A patch is the unit of work of every device: a small rectangle of pixels, with all that is needed
// to compute it. How a picture is cut into patches never changes a pixel.

#ifndef MANDEL_KERNELS_PATCH_H_
#define MANDEL_KERNELS_PATCH_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "kernels/formula.h"

namespace mandel {

// Goes up with any release that changes a pixel.
inline constexpr uint32_t kPixelVersion = 3;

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

// The sample with the coordinates u and v on the two axes lies at
// (re + au + bv) + (im + cu + dv)i. In an upright view, that is just u + vi.
struct Placement {
  double a = 1;
  double b = 0;
  double c = 0;
  double d = 1;
  double re = 0;
  double im = 0;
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
  bool smooth = false;  // Whether the pixels need the smooth count.
  // For perturbation, samples are offsets from the reference, in units of 2^exponent, and a
  // sample's first skips may each have a relative error of 2^-skip_bits.
  int32_t exponent = 0;
  int32_t skip_bits = 0;
  int antialias = 1;       // Samples a side of a pixel.
  int apron = 0;           // 1 for relief, which needs a ring of samples around the pixels' own.
  bool distance = false;   // Whether they need distance vectors. It must then be smooth.
  int32_t finer_bits = 0;  // By which skips must be more accurate than a count needs.
  Placement placement;
  Formula formula;
  bool julia = false;  // Whether a sample is z0 and not c. In floats and doubles, c is then this.
  double julia_re = 0;
  double julia_im = 0;
  // Whether it is of an exponential map. `re` then gives the angle of (u, v), and `im` the
  // logarithm of its length, with steps of the same size.
  bool rings = false;

  // Only the set of z^2 + c itself has known bodies, and copies to take laps of.
  MANDEL_INLINE bool is_mandelbrot() const { return formula.is_quadratic() && !julia; }
  MANDEL_INLINE int32_t tolerance_bits() const { return skip_bits + finer_bits; }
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

// Of the format `samples`. Each takes eight bytes.
struct Channels {
  constexpr int bytes() const { return 8 * (count + smooth + distance); }

  bool count = false;
  bool smooth = false;
  bool distance = false;
};

// How counts become the bytes of a pixel.
struct Paint {
  enum class Kind : uint8_t {
    kCounts,    // The count itself.
    kGradient,  // The table's entry at its curve, or else at waves[0] plus a quarter turn for each
                // doubling of the count.
    kCosine,    // Channel i is the table's entry at waves[i].
    kGray,      // A ramp from the first count to the limit.
    kSamples,   // The `channels`.
  };
  // From the distance vector. Relief goes by the sampling's apron.
  enum class Light : uint8_t { kNone, kDistance, kSlope };

  // Whether its colours have 16 bits a channel.
  MANDEL_INLINE bool fine() const { return bytes_per_pixel == 6; }

  Kind kind = Kind::kCounts;
  int bytes_per_pixel = 4;  // Up to 4, that many low bytes of the 32-bit colour are kept.
  Wave waves[3];
  int knots = 0;  // Of the table's curve.
  Light light = Light::kNone;
  Channels channels;
};

// Whether a pixel is just its sample's 32-bit colour.
MANDEL_INLINE bool HasPlainColours(const Sampling& sampling, const Paint& paint) {
  return sampling.antialias == 1 && sampling.apron == 0 && paint.light == Paint::Light::kNone &&
         !paint.fine();
}

// One turn of a palette, and perhaps a curve that leads from smooth counts to places in it.
struct ColourTable {
  static constexpr int kBits = 12;
  static constexpr int kEntries = 1 << kBits;
  static constexpr int kMostKnots = 256;

  // The line that holds from this smooth count to the next knot's.
  struct Knot {
    double count;
    double turns;
    double turns_per_count;
  };

  // An entry holds red in its low byte, then green and blue, or else an index. For a fine paint,
  // two entries hold one colour as three 16-bit numbers, and places between colours are blended.
  uint32_t entries[kEntries];
  Knot knots[kMostKnots];
};

struct Reference;

struct Patch {
  // How many plain samples would take the room of one of its own, on any device.
  int weight() const {
    const int words = (paint.bytes_per_pixel + 3) / 4;
    return sampling.distance && words < 2 ? 2 : words;
  }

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
