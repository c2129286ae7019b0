#ifndef MANDEL_SERVER_DEVICES_CUDA_TIME_SPLITTER_H_
#define MANDEL_SERVER_DEVICES_CUDA_TIME_SPLITTER_H_

#include <chrono>

#include "program/mutex.h"
#include "server/clock.h"

namespace mandel::cuda {

// Splits one GPU's time among the rounds that its streams have open, so that the parts add up to no
// more than the time that has passed. As on the GPU, a moment goes to the rounds of high priority
// if there are any, and else to the others. Thread-safe.
class TimeSplitter {
 public:
  struct Round {
    bool high_priority = false;
    Clock::time_point start;
    double earned_at_start = 0;
  };

  Round Begin(bool high_priority, Clock::time_point now) {
    const Lock lock(mutex_);
    Level& level = CatchUp(now, high_priority);
    ++level.open;
    return {high_priority, now_, level.earned};
  }

  // The share of the GPU that the round has had, from 0 to 1.
  double End(const Round& round, Clock::time_point now) {
    const Lock lock(mutex_);
    Level& level = CatchUp(now, round.high_priority);
    --level.open;
    return now_ > round.start ? (level.earned - round.earned_at_start) / Seconds(now_ - round.start)
                              : 1;
  }

 private:
  struct Level {
    int open = 0;
    double earned = 0;  // The seconds that a round would have had, if it had always been open.
  };

  static double Seconds(Duration time) { return std::chrono::duration<double>(time).count(); }

  // Returns the level of that priority.
  Level& CatchUp(Clock::time_point now, bool high_priority) MANDEL_REQUIRES(mutex_) {
    if (now > now_) {
      Level& served = high_.open > 0 ? high_ : low_;
      if (served.open > 0) served.earned += Seconds(now - now_) / served.open;
      now_ = now;
    }
    return high_priority ? high_ : low_;
  }

  Mutex mutex_;
  Clock::time_point now_ ABSL_GUARDED_BY(mutex_);
  Level high_ ABSL_GUARDED_BY(mutex_);
  Level low_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace mandel::cuda

#endif  // MANDEL_SERVER_DEVICES_CUDA_TIME_SPLITTER_H_
