#ifndef MANDEL_TESTS_BENCH_FMA_RATE_H_
#define MANDEL_TESTS_BENCH_FMA_RATE_H_

namespace mandel::bench {

// Does nothing but FMAs on doubles, with the vectors that the kernels use. Returns how many.
double RunFmas();

}  // namespace mandel::bench

#endif  // MANDEL_TESTS_BENCH_FMA_RATE_H_
