// Makes small views on the boundary, and compares their counts with plain iteration in MPFR.

#ifndef MANDEL_TESTS_ENGINE_EXACT_VIEWS_H_
#define MANDEL_TESTS_ENGINE_EXACT_VIEWS_H_

#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "tests/engine/rig.h"
#include "tests/oracle/picture.h"

namespace mandel {

inline constexpr int kViewSide = 32;

std::vector<uint32_t> CountsOf(const Request& request);

// Has a spacing of 2^-bits and a little, so that no coordinate is round.
FrameSpec ViewAt(const std::string& re, const std::string& im, int bits, int limit,
                 const Fractal& fractal = {});

// Halves the view around a pixel whose count differs sharply from its neighbours', which is so only
// on the boundary. Unless `anywhere`, it prefers low counts, which keep the oracle quick.
std::optional<FrameSpec> HalveAtRandom(const FrameSpec& frame, bool anywhere, std::mt19937& random);
// So many times, from the start again if it loses the boundary.
FrameSpec ZoomAtRandom(const FrameSpec& start, int levels, std::mt19937& random);

NumberType TypeOf(const FrameSpec& frame);
// The views just before and just after each change of number type on a random way down.
std::vector<FrameSpec> ViewsAtSwitches(const FrameSpec& start, std::mt19937& random);

struct Comparison {
  std::multiset<uint32_t> stable;  // The exact counts of the stable pixels.
  int wrong = 0;                   // Among those.
};

// Of about `samples` pixels.
Comparison Compare(const FrameSpec& frame, const std::vector<uint32_t>& counts, int samples);

// Expects a tenth of them to be stable and none wrong, and returns the stable counts.
std::multiset<uint32_t> CheckCounts(const FrameSpec& frame, const std::vector<uint32_t>& counts,
                                    int samples);
std::multiset<uint32_t> CheckCounts(const FrameSpec& frame, int samples);

oracle::Sample ExactSample(const FrameSpec& frame, int column, int row);
void ExpectWithinTolerance(const oracle::Sample& actual, const oracle::Sample& exact);

size_t Distinct(const std::multiset<uint32_t>& counts);

// The exponential map of that width from the radius 2 down to a frame's own, with its options.
FrameSpec MapDownTo(FrameSpec frame, int width);

// The view that the finder gives for the middle of `area`, with its fractal. It has 32 pixels a
// side, and a limit of so many periods.
std::optional<FrameSpec> CopyIn(const FrameSpec& area, int periods);

}  // namespace mandel

#endif  // MANDEL_TESTS_ENGINE_EXACT_VIEWS_H_
