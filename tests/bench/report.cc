#include "tests/bench/report.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <map>

#include "absl/log/absl_check.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"

namespace mandel::bench {
namespace {

using Medians = std::map<std::string, Reading>;

class MedianKeeper final : public benchmark::BenchmarkReporter {
 public:
  explicit MedianKeeper(Medians& medians) : medians_(medians) {}

  bool ReportContext(const Context&) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.repetitions > 1 && run.aggregate_name != "median") continue;
      medians_.emplace(run.run_name.function_name,
                       Reading(run.counters.at("value"), run.report_label));
    }
  }

 private:
  Medians& medians_;
};

void Register(const Measurement& measurement) {
  const auto run = [take = measurement.take](benchmark::State& state) {
    while (state.KeepRunning()) {
      // ISA-L leaves the upper halves of the vector registers in use, which halves the speed of a
      // plain loop that follows on the same thread.
      if (__builtin_cpu_supports("avx")) asm volatile("vzeroupper");
      const Reading reading = take();
      state.counters["value"] = reading.value;
      state.SetLabel(reading.note);
    }
  };
  benchmark::RegisterBenchmark(measurement.name, run)
      ->Iterations(1)
      ->Repetitions(measurement.repetitions);
}

std::string Figure(double value, const std::string& unit) {
  return (std::abs(value) >= 1000 ? absl::StrFormat("%.0f", value)
                                  : absl::StrFormat("%.3g", value)) +
         unit;
}

void Print(const Row& row, const Medians& medians) {
  const auto& [value, note] = medians.at(row.value.name);
  const double over = row.over ? medians.at(row.over->name).value : 1;
  const double figure = value / over;
  const std::string unit = row.over ? "x" : " " + row.value.unit;
  std::string target = "none";
  std::string verdict;
  if (row.at_least) target = ">= " + Figure(*row.at_least, unit);
  if (row.at_most) target = (row.at_least ? target + ", <= " : "<= ") + Figure(*row.at_most, unit);
  if (row.at_least || row.at_most) {
    const bool met =
        figure >= row.at_least.value_or(figure) && figure <= row.at_most.value_or(figure);
    verdict = met ? "pass" : "MISS";
  }
  if (std::isnan(figure))
    return void(absl::PrintF("| %s | | | %s | skipped |\n", row.title, target));
  const std::string parts =
      row.over ? Figure(value, " " + row.value.unit) + " / " + Figure(over, " " + row.over->unit)
               : note;
  absl::PrintF("| %s | %s | %s | %s | %s |\n", row.title, parts, Figure(figure, unit), target,
               verdict);
}

}  // namespace

void Report(const Rows& rows) {
  std::string program = "bench";
  std::string shuffle = "--benchmark_enable_random_interleaving";
  char* argv[] = {program.data(), shuffle.data()};
  int argc = 2;
  benchmark::Initialize(&argc, argv);
  absl::PrintF("| Row | Medians | Figure | Target | |\n| --- | --- | --- | --- | --- |\n");
  for (const Row& row : rows) {
    std::fflush(stdout);
    Register(row.value);
    if (row.over) Register(*row.over);
    Medians medians;
    MedianKeeper keeper(medians);
    benchmark::RunSpecifiedBenchmarks(&keeper);
    benchmark::ClearRegisteredBenchmarks();
    Print(row, medians);
  }
  std::fflush(stdout);
}

double CpuMilliseconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double WallMilliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

Ending MustExecute(const Arguments& command) {
  Ending ending = Execute(command);
  ABSL_CHECK_EQ(ending.status, 0) << ending.err;
  return ending;
}

ServerProcess CpuServer(const Setup& setup) {
  return ServerProcess(setup.server + Arguments{"--devices", "cpu"});
}

double PeakMemoryMib(const Process& process) {
  double peak_mib = 0;
  while (const double mib = process.peak_memory_mib()) {
    peak_mib = mib;
    absl::SleepFor(absl::Milliseconds(10));
  }
  return peak_mib;
}

}  // namespace mandel::bench
