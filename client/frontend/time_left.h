// Estimates how long some work will still take, from its recent pace: the rows of a picture and the
// frames of a zoom differ widely in cost. Not thread-safe.

#ifndef MANDEL_CLIENT_FRONTEND_TIME_LEFT_H_
#define MANDEL_CLIENT_FRONTEND_TIME_LEFT_H_

#include <optional>
#include <string>

#include "absl/time/time.h"

namespace mandel::cli {

class TimeLeft {
 public:
  // Notes that `share` of the work, from 0 to 1, is done. Returns nothing until there is a pace.
  std::optional<absl::Duration> Update(double share, absl::Time now);

 private:
  struct Mark {
    double share = 0;
    absl::Time time;
  };

  std::optional<absl::Time> start_;
  // The pace is measured since `older_`, whose place `newer_` takes from time to time.
  Mark older_;
  Mark newer_;
};

// Such as "7 s", "3 min 20 s" or "2 h 5 min".
std::string RoughDuration(absl::Duration duration);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_FRONTEND_TIME_LEFT_H_
