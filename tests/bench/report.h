// Rows of the speed report. Each row compares one measurement with another from the same run.
// Google Benchmark repeats a row's measurements in random order, and the report uses their medians.

#ifndef MANDEL_TESTS_BENCH_REPORT_H_
#define MANDEL_TESTS_BENCH_REPORT_H_

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tests/rig/process.h"

namespace mandel::bench {

struct Setup {
  Arguments server;
  Arguments mandel;
  Arguments load;
  // Of another install to compare with, if there is one.
  std::optional<Arguments> baseline_server;
  std::optional<Arguments> baseline_mandel;
  std::string scratch_folder;
  int cores = 1;
  // Runs the rows that have a shortened form in full.
  bool full = false;
  // The side of the GPU rows' frames.
  int gpu_side = 4096;
};

struct Reading {
  // NOLINTNEXTLINE(google-explicit-constructor): most readings are just a number.
  Reading(double value, std::string note = "") : value(value), note(std::move(note)) {}

  double value;  // NaN if it cannot be taken here, as when a peer is not installed.
  std::string note;
};

struct Measurement {
  std::string name;
  std::string unit;
  int repetitions = 1;
  std::function<Reading()> take;
};

struct Row {
  std::string title;
  // The row's figure is this, divided by `over` if there is one.
  Measurement value;
  std::optional<Measurement> over;
  std::optional<double> at_least;
  std::optional<double> at_most;
};

using Rows = std::vector<Row>;

// Measures the rows in order, and prints each as soon as it is done. A miss is not an error.
void Report(const Rows& rows);

// The CPU time of this process, or the time on the clock, that `work` takes.
double CpuMilliseconds(const std::function<void()>& work);
double WallMilliseconds(const std::function<void()>& work);

// Ends the program if the command fails.
Ending MustExecute(const Arguments& command);
// With the default number of workers.
ServerProcess CpuServer(const Setup& setup);
// Watches a process until it ends. What wait() reports includes this one's memory at the fork.
double PeakMemoryMib(const Process& process);

}  // namespace mandel::bench

#endif  // MANDEL_TESTS_BENCH_REPORT_H_
