// The geometry and the counts of a frame straight from their definitions, in MPFR. It is slow, and
// shares no code with the server.

#ifndef MANDEL_TESTS_ORACLE_EXACT_VIEW_H_
#define MANDEL_TESTS_ORACLE_EXACT_VIEW_H_

#include <cstdint>
#include <optional>

#include "tests/rig/specs.h"

namespace mandel::oracle {

struct Escape {
  uint32_t count = 0;
  double smooth_count = 0;  // 0 if the point did not escape.
};

// The point at a pixel's centre. The frame needs a centre and an iteration limit, and its region is
// ignored. Fractions of a pixel are fine.
Escape ExactEscape(const FrameSpec& frame, double column, double row);

// The pixel's count, if it is the same 1/64 pixel away in each direction.
std::optional<uint32_t> StableCount(const FrameSpec& frame, int column, int row);

// Moves the frame's centre to that of one of its pixels, and divides its radius by `factor`.
FrameSpec ZoomedIn(FrameSpec frame, double column, double row, double factor);

}  // namespace mandel::oracle

#endif  // MANDEL_TESTS_ORACLE_EXACT_VIEW_H_
