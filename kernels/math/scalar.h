// The shared arithmetic on one value at a time, for a GPU thread or plain host code.

#ifndef MANDEL_KERNELS_MATH_SCALAR_H_
#define MANDEL_KERNELS_MATH_SCALAR_H_

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "kernels/patch.h"

namespace mandel::scalar {

// The primitives. Those that Highway has too carry its names.

template <class T, class Constant>
MANDEL_INLINE constexpr T Splat(Constant value) {
  return static_cast<T>(value);
}

// a * b + c and c - a * b, each rounded once.
template <class T>
MANDEL_INLINE T Fma(T a, T b, T c) {
  return std::fma(a, b, c);
}
template <class T>
MANDEL_INLINE T Fnma(T a, T b, T c) {
  return std::fma(-a, b, c);
}

template <class T>
MANDEL_INLINE T IfThenElse(bool condition, T yes, T no) {
  return condition ? yes : no;
}
template <class T>
MANDEL_INLINE T Min(T a, T b) {
  return a < b ? a : b;
}
template <class T>
MANDEL_INLINE T Max(T a, T b) {
  return a > b ? a : b;
}
MANDEL_INLINE bool And(bool a, bool b) { return a && b; }
MANDEL_INLINE bool Or(bool a, bool b) { return a || b; }
MANDEL_INLINE float Floor(float x) { return std::floor(x); }
MANDEL_INLINE float Sqrt(float x) { return std::sqrt(x); }
MANDEL_INLINE double Sqrt(double x) { return std::sqrt(x); }
MANDEL_INLINE float Abs(float x) { return std::fabs(x); }
MANDEL_INLINE double Abs(double x) { return std::fabs(x); }
template <class T>
MANDEL_INLINE T Neg(T x) {
  return -x;
}

// By masking the sign, which needs no branch, and on a GPU none of its few units for doubles.
template <class T>
MANDEL_INLINE T AbsIf(bool condition, T x) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  Bits bits = 0;
  memcpy(&bits, &x, sizeof(bits));
  bits &= ~(static_cast<Bits>(condition) << (8 * sizeof(T) - 1));
  memcpy(&x, &bits, sizeof(x));
  return x;
}

template <int kBits>
MANDEL_INLINE uint32_t ShiftLeft(uint32_t x) {
  return x << kBits;
}
template <int kBits, class Int>
MANDEL_INLINE Int ShiftRight(Int x) {
  return x >> kBits;
}

// Conversions for values in [0, 2^31). Outside that range, devices differ.
MANDEL_INLINE float ToFloat(uint32_t x) { return static_cast<float>(x); }
MANDEL_INLINE uint32_t Truncate(float x) { return static_cast<uint32_t>(x); }

template <class Real>
MANDEL_INLINE float Narrow(Real x) {
  return static_cast<float>(x);
}

MANDEL_INLINE uint32_t ToBits(float x) {
  uint32_t bits = 0;
  memcpy(&bits, &x, sizeof(bits));
  return bits;
}
MANDEL_INLINE float FromBits(uint32_t bits) {
  float x = 0;
  memcpy(&x, &bits, sizeof(x));
  return x;
}

MANDEL_INLINE uint32_t Lookup(const uint32_t* table, uint32_t index) { return table[index]; }

// Where the table's curve stands at a smooth count, with 2^32 as one turn.
MANDEL_INLINE uint32_t CurvePhase(const ColourTable& table, int knots, double smooth_count) {
  const ColourTable::Knot* knot = table.knots;
  for (int left = knots - 1; left > 1; left -= left / 2) {
    if (knot[left / 2].count <= smooth_count) knot += left / 2;
  }
  const double turns = Fma(smooth_count - knot->count, knot->turns_per_count, knot->turns);
  return static_cast<uint32_t>(static_cast<int64_t>((turns - std::floor(turns)) * 0x1p32));
}
MANDEL_INLINE uint32_t CurvePhase(const ColourTable& table, int knots, uint32_t low, uint32_t high,
                                  float fraction) {
  return CurvePhase(table, knots, Fma<double>(high, kLowRange, low) + fraction);
}

// A coordinate that misses zero only by rounding becomes zero. That puts a row meant for the real
// axis on it, and keeps subnormal numbers out of the iteration.
MANDEL_INLINE double SnapToZero(const Axis& axis, double coordinate) {
  return std::fabs(coordinate) < std::fabs(axis.step) * 0x1p-30 ? 0 : coordinate;
}

// Where sample `index` of the whole picture lies along `axis`. The apron's first is -1.
MANDEL_INLINE double Coordinate(const Axis& axis, int antialias, int index) {
  const int pixel = antialias == 1 ? index : (index + antialias) / antialias - 1;
  const double centre = SnapToZero(axis, Fma(static_cast<double>(pixel), axis.step, axis.origin));
  if (antialias == 1) return centre;
  const int half_spacings = 2 * (index - pixel * antialias) + 1 - antialias;
  return SnapToZero(axis, Fma(static_cast<double>(half_spacings), axis.half_spacing, centre));
}

// The coordinates of a column and a row of a patch's samples.
MANDEL_INLINE double ColumnCoordinate(const Sampling& sampling, int column) {
  const int first = sampling.rect.x * sampling.antialias - sampling.apron;
  return Coordinate(sampling.re, sampling.antialias, first + column);
}
MANDEL_INLINE double RowCoordinate(const Sampling& sampling, int row) {
  const int first = sampling.rect.y * sampling.antialias - sampling.apron;
  return Coordinate(sampling.im, sampling.antialias, first + row);
}

// What a lambda in the shared arithmetic needs, to be compiled for its kind of lanes.
#define MANDEL_LAMBDA
// The first keeps a short loop from being copied out for each length that it may have. The second
// copies one out, so that what depends only on its counter is constant.
#ifdef __CUDA_ARCH__
#define MANDEL_LOOP _Pragma("unroll 1")
#define MANDEL_UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define MANDEL_LOOP
#define MANDEL_UNROLLED
#else
#define MANDEL_LOOP _Pragma("GCC unroll 1")
#define MANDEL_UNROLLED _Pragma("GCC unroll 16")
#endif

// clang-format off
#include "kernels/math/orbit-inl.h"
#include "kernels/math/formula-inl.h"
#include "kernels/math/distance-inl.h"
#include "kernels/math/perturb-inl.h"
#include "kernels/math/colour-inl.h"
#include "kernels/math/light-inl.h"
// clang-format on

// These two sum Taylor series to a double's precision, since no two devices' libraries agree.
MANDEL_INLINE double Exp(double x) {
  constexpr double kLn2 = 0.6931471805599453;
  const double doublings = std::floor(Fma(x, 1 / kLn2, 0.5));
  const double rest = Fnma(doublings, kLn2, x);
  double sum = 1;
  MANDEL_UNROLLED for (int n = 13; n > 0; --n) sum = Fma(sum, rest * (1.0 / n), 1.0);
  return std::ldexp(sum, static_cast<int>(doublings));
}

// cos + i sin. An angle that misses an axis only by rounding lies on it.
MANDEL_INLINE Complex<double> Direction(double radians) {
  constexpr double kQuarterTurn = 1.5707963267948966;
  const double quarters = std::floor(Fma(radians, 1 / kQuarterTurn, 0.5));
  const double rest = Fnma(quarters, kQuarterTurn, radians);
  const double square = rest * rest;
  double cos = 1;
  double sinc = 1;
  MANDEL_UNROLLED for (int n = 16; n > 0; n -= 2) {
    cos = Fnma(cos, square * (1.0 / (n * (n - 1))), 1.0);
    sinc = Fnma(sinc, square * (1.0 / (n * (n + 1))), 1.0);
  }
  const double sin = Abs(rest) < 0x1p-46 ? 0 : rest * sinc;
  const int turn = static_cast<int>(quarters) & 3;
  const Complex<double> half =
      turn % 2 == 0 ? Complex<double>{cos, sin} : Complex<double>{-sin, cos};
  return turn < 2 ? half : Complex<double>{-half.re, -half.im};
}

MANDEL_INLINE Complex<double> SamplePlace(const Sampling& sampling, int column, int row) {
  const double across = ColumnCoordinate(sampling, column);
  const double down = RowCoordinate(sampling, row);
  if (!sampling.rings) return Placed(sampling.placement, across, down);
  const Complex<double> direction = Direction(across);
  const double length = Exp(down);
  return Placed(sampling.placement, length * direction.re, length * direction.im);
}

// In an exponential map, a sample's distance vector is first that of a flat frame, so that light
// falls on the plane from one side. This is the size of that frame's pixels in those of a row.
MANDEL_INLINE float DistanceScale(const Sampling& sampling, int row) {
  return sampling.rings ? Narrow(Exp(-RowCoordinate(sampling, row))) : 1;
}

// The same vector in the picture's own pixels.
MANDEL_INLINE Complex<float> DistanceInPicture(const Sampling& sampling, int column, int row,
                                               const Complex<float>& flat) {
  if (!sampling.rings) return flat;
  const auto [x, y] = Direction(ColumnCoordinate(sampling, column));
  const double scale = DistanceScale(sampling, row);
  const auto part = [scale](double length) {
    return Narrow(Max(Min(length * scale, 0x1p124), -0x1p124));
  };
  return {part(Fnma<double>(flat.re, y, flat.im * x)), part(Fma<double>(flat.re, x, flat.im * y))};
}

// What a sample has beside its count. It is 0 where it is not needed.
struct Escape {
  float fraction = 0;  // The smooth count minus the count.
  Complex<float> distance = {0, 0};
};

MANDEL_INLINE uint64_t WholeCount(const Count<uint32_t>& count) {
  return count.wide ? (uint64_t{count.high} << kLowBits) + count.low : count.low;
}

MANDEL_INLINE double SmoothCount(const Count<uint32_t>& count, float fraction) {
  return Max(static_cast<double>(WholeCount(count)) + fraction, 1.0);
}

}  // namespace mandel::scalar

#endif  // MANDEL_KERNELS_MATH_SCALAR_H_
