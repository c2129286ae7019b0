// The clock by which the server measures and limits time.

#ifndef MANDEL_SERVER_CLOCK_H_
#define MANDEL_SERVER_CLOCK_H_

#include <chrono>
#include <functional>

namespace mandel {

using Clock = std::chrono::steady_clock;
using Duration = Clock::duration;
// Clock::now, or a test's own time.
using TimeSource = std::function<Clock::time_point()>;

}  // namespace mandel

#endif  // MANDEL_SERVER_CLOCK_H_
