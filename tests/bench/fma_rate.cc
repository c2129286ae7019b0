#include "tests/bench/fma_rate.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/fma_rate.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mandel::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

double RunFmas() {
  // Two ports with a latency of four cycles need eight.
  constexpr int kChains = 12;
  constexpr int kSteps = 50'000'000;
  const hn::ScalableTag<double> d;
  const auto half = hn::Set(d, 0.5);
  hn::Vec<decltype(d)> chains[kChains];
#pragma GCC unroll 12
  for (auto& chain : chains) chain = half;
  for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
    for (auto& chain : chains) {
      chain = hn::MulAdd(half, half, chain);
      asm volatile("" : "+v"(chain.raw));  // Or the compiler would drop it.
    }
  }
  return 1.0 * kChains * kSteps * hn::Lanes(d);
}

}  // namespace mandel::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mandel::bench {

HWY_EXPORT(RunFmas);

double RunFmas() { return HWY_DYNAMIC_DISPATCH(RunFmas)(); }

}  // namespace mandel::bench
#endif  // HWY_ONCE
