// Builds a reference's table of bilinear approximations (BLA), its stops and skips, as its orbit
// grows. Not thread-safe.
//
// A skip takes its first step exactly, and treats the rest as linear. That is accurate as long as
// delta is small beside Z, so skips are cut where |Z| is least. The first level joins steps, and
// each further level joins skips of the level below. Only the deepest minima reach the top, and
// there one skip spans a whole period of the nearest minibrot.

#ifndef MANDEL_KERNELS_EXACT_BLA_TABLE_H_
#define MANDEL_KERNELS_EXACT_BLA_TABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/math/reference.h"

namespace mandel {

class BlaTableBuilder {
 public:
  // Appends to the stops and skips of `reference`, which must outlive it.
  explicit BlaTableBuilder(Reference& reference) : reference_(reference) {}

  // Adds the step from a point of the orbit, in order from Z = 0. No later one may be 0.
  void AddStep(const Stop& from);

  // Ends the table at the orbit's last point.
  void Finish(const Stop& last);

 private:
  // A skip that waits to be joined.
  struct Run {
    Stop start;
    scalar::Extended a = {1, 0, 0};
    scalar::Extended b = {1, 0, 0};
    // Its relative error is at most |w| w_error + |delta_c| c_error.
    scalar::Extended w_error;
    scalar::Extended c_error;
    int32_t start_stop = 0;
    int32_t end_stop = 0;
  };

  static void Extend(Run& run, const Run& next);
  void Push(size_t level, const Run& run);
  void JoinSteps(size_t count);
  void Keep(const Run& run);
  Run Joined(std::span<const Run> runs);
  void Join(size_t level, size_t count);

  Reference& reference_;
  std::vector<Stop> steps_;                  // The points from which they start.
  std::array<std::vector<Run>, 24> levels_;  // Of those that join steps, and so on up.
};

}  // namespace mandel

#endif  // MANDEL_KERNELS_EXACT_BLA_TABLE_H_
