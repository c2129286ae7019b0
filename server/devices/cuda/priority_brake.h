#ifndef MANDEL_SERVER_DEVICES_CUDA_PRIORITY_BRAKE_H_
#define MANDEL_SERVER_DEVICES_CUDA_PRIORITY_BRAKE_H_

#include <algorithm>
#include <chrono>

#include "server/clock.h"

namespace mandel::cuda {

// Keeps streams of high priority from starving the others. Not thread-safe.
//
// A GPU starts no block of low priority while one of high priority waits, and a few busy streams
// always have one waiting. A starved launch would look hung. So once a round of low priority is
// overdue, those of high priority are left to end, and for a while no more begin.
class PriorityBrake {
 public:
  // Far longer than a round takes when nothing holds it up.
  static constexpr Duration kPatience = std::chrono::milliseconds(28);

  explicit PriorityBrake(Duration pause) : pause_(pause) {}

  // When a stream of high priority may begin a round. If that is after `now`, it must ask again
  // then. `low_since` is the start of the oldest open round of low priority, or `now` if none is.
  Clock::time_point NextStart(Clock::time_point now, Clock::time_point low_since,
                              bool high_round_is_open) {
    if (draining_ || now - std::max(low_since, pause_end_) > kPatience) {
      draining_ = high_round_is_open;
      pause_end_ = now + pause_;
    }
    return std::max(now, pause_end_);
  }

 private:
  Duration pause_;
  Clock::time_point pause_end_;
  bool draining_ = false;  // The pause counts only from when the GPU is free.
};

}  // namespace mandel::cuda

#endif  // MANDEL_SERVER_DEVICES_CUDA_PRIORITY_BRAKE_H_
