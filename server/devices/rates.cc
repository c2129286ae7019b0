#include "server/devices/rates.h"

#include <algorithm>
#include <chrono>
#include <memory>

#include "kernels/exact/reference_builder.h"
#include "program/status_macros.h"

namespace mandel {
namespace {

constexpr uint32_t kFirstProbeLimit = 256;
constexpr uint32_t kLastProbeLimit = 16'384;

// On the real axis at -63/32, orbits are chaotic and never escape. So every sample runs to the
// limit.
Patch EndlessPatch(NumberType type, int rows) {
  Patch patch = {.sampling = {.re = {-63.0 / 32, 0x1p-18},
                              .rect = {0, 0, kProbeColumns, rows},
                              .number_type = type}};
  if (type != NumberType::kPerturbation) return patch;
  patch.sampling.re = {1, 1};
  patch.sampling.exponent = -50;
  patch.sampling.skip_bits = 20;
  patch.reference = std::make_shared<Reference>(BuildReference(
      {.re = "-3f/20", .im = "0", .bits = 128, .radius_exponent = -41, .limit = kLastProbeLimit}));
  return patch;
}

}  // namespace

absl::StatusOr<Rates> MeasureRates(int rows, int copies, Duration long_enough,
                                   absl::FunctionRef<absl::StatusOr<Duration>(const Patch&)> time) {
  Rates rates;
  for (const NumberType type : {NumberType::kFp32, NumberType::kFp64, NumberType::kPerturbation}) {
    Patch patch = EndlessPatch(type, rows);
    // Whatever else runs can only slow a probe, so the best of them counts.
    int long_probes = 0;
    for (uint32_t limit = kFirstProbeLimit; long_probes < 2;) {
      patch.sampling.limit = limit;
      ASSIGN_OR_RETURN(const Duration taken, time(patch));
      const double seconds = std::chrono::duration<double>(std::max(taken, Duration(1))).count();
      rates[type] =
          std::max(rates[type], 1.0 * patch.sampling.rect.area() * copies * limit / seconds);
      if (taken >= long_enough || limit == kLastProbeLimit) {
        ++long_probes;
      } else {
        limit *= 4;
      }
    }
  }
  return rates;
}

}  // namespace mandel
