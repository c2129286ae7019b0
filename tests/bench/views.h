#ifndef MANDEL_TESTS_BENCH_VIEWS_H_
#define MANDEL_TESTS_BENCH_VIEWS_H_

#include <string_view>

#include "tests/oracle/reference_cases.h"
#include "tests/rig/specs.h"

namespace mandel::bench {

// A frame of the reference cases, with its own iteration limit, as a square of 1,024 pixels a side.
inline FrameSpec NamedView(std::string_view name, Format format) {
  FrameSpec frame = std::get<FrameSpec>(oracle::FindCase(name).request);
  frame.width = frame.height = 1024;
  frame.options.format = format;
  return frame;
}

}  // namespace mandel::bench

#endif  // MANDEL_TESTS_BENCH_VIEWS_H_
