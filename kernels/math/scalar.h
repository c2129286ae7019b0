// The shared arithmetic on one value at a time, for a GPU thread or plain host code.

#ifndef MANDEL_KERNELS_MATH_SCALAR_H_
#define MANDEL_KERNELS_MATH_SCALAR_H_

#include <cmath>
#include <cstdint>
#include <cstring>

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
MANDEL_INLINE double Abs(double x) { return std::fabs(x); }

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
MANDEL_INLINE double SampleRe(const Sampling& sampling, int column) {
  const int first = sampling.rect.x * sampling.antialias - sampling.apron;
  return Coordinate(sampling.re, sampling.antialias, first + column);
}
MANDEL_INLINE double SampleIm(const Sampling& sampling, int row) {
  const int first = sampling.rect.y * sampling.antialias - sampling.apron;
  return Coordinate(sampling.im, sampling.antialias, first + row);
}

// clang-format off
#include "kernels/math/orbit-inl.h"
#include "kernels/math/perturb-inl.h"
#include "kernels/math/colour-inl.h"
#include "kernels/math/light-inl.h"
// clang-format on

}  // namespace mandel::scalar

#endif  // MANDEL_KERNELS_MATH_SCALAR_H_
