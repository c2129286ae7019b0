#ifndef MANDEL_TESTS_BENCH_LOAD_H_
#define MANDEL_TESTS_BENCH_LOAD_H_

#include <string>

#include "tests/bench/report.h"

namespace mandel::bench {

struct LoadResult {
  double requests = 0;
  double throughput_rps = 0;
  double p50_ms = 0;
  std::string client_cpu;  // In words.
};

// Runs mandel-load with a fixed seed, and ends the program if any request fails.
LoadResult RunLoad(const Setup& setup, const std::string& address, const Arguments& flags);

}  // namespace mandel::bench

#endif  // MANDEL_TESTS_BENCH_LOAD_H_
