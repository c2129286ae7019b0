// How fast a device iterates. Cards differ a hundredfold, and most are weak in doubles, so each
// device is measured at start-up.

#ifndef MANDEL_SERVER_DEVICES_RATES_H_
#define MANDEL_SERVER_DEVICES_RATES_H_

#include <array>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "kernels/patch.h"
#include "server/clock.h"

namespace mandel {

// Steps of one sample in a second, with the whole device at work.
class Rates {
 public:
  Rates() = default;
  constexpr Rates(double fp32, double fp64, double perturbation)
      : by_type_{fp32, fp64, perturbation} {}

  double operator[](NumberType type) const { return by_type_[static_cast<int>(type)]; }
  double& operator[](NumberType type) { return by_type_[static_cast<int>(type)]; }

  bool measured() const { return by_type_[0] > 0; }

 private:
  std::array<double, 3> by_type_ = {};
};

inline constexpr int kProbeColumns = 256;

// `time` computes `copies` of the patch that it is given at once, and says how long that took. The
// patches have kProbeColumns and `rows`, and grow in cost until one takes `long_enough`.
absl::StatusOr<Rates> MeasureRates(int rows, int copies, Duration long_enough,
                                   absl::FunctionRef<absl::StatusOr<Duration>(const Patch&)> time);

}  // namespace mandel

#endif  // MANDEL_SERVER_DEVICES_RATES_H_
