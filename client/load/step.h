// One run at one level of load, and what it measured. A sweep is several steps. Plain values.

#ifndef MANDEL_CLIENT_LOAD_STEP_H_
#define MANDEL_CLIENT_LOAD_STEP_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "client/load/histogram.h"

namespace mandel::cli {

enum class Arrivals : char { kEven, kPoisson };

struct Step {
  // The most requests open at once. A closed loop keeps this many open.
  uint32_t concurrency = 1;
  // Requests due a second, which makes the loop open.
  std::optional<double> rate;
  Arrivals arrivals = Arrivals::kEven;
  // Requests that are due in this first stretch are sent but not measured.
  absl::Duration warmup;
  // The measured part ends with whichever of these comes first.
  absl::Duration duration = absl::InfiniteDuration();
  std::optional<int64_t> requests;
  uint32_t seed = 0;
};

struct ErrorTally {
  int64_t count = 0;
  std::string first_message;
};

struct Measurement {
  Step step;
  // From the end of the warm-up to the last reply.
  absl::Duration elapsed;
  bool interrupted = false;

  // Measured requests that ended, well or not.
  int64_t requests = 0;
  std::map<absl::StatusCode, ErrorTally> errors_by_status;
  int64_t warmup_requests = 0;
  // Due in an open loop, but still waiting for room when the step ended.
  int64_t unsent = 0;
  // Open when the step was interrupted.
  int64_t unfinished = 0;
  // How many requests the server counted meanwhile, if it is one server and answered.
  std::optional<int64_t> server_requests;

  // This program's own use of the CPU during the step, in cores. One thread paces all requests, so
  // a figure near 1 for that means that the client and not the server set the throughput.
  double client_cores = 0;
  double pacing_thread_cores = 0;

  // Of successes, timeouts and unsent requests. Quick refusals would flatter it.
  Histogram latency;

  // Of successes.
  int64_t bytes = 0;
  int64_t cached = 0;
  // Of successes that the cache did not answer.
  Histogram queue;
  Histogram compute;
  Histogram encode;

  int64_t errors() const;
  int64_t successes() const { return requests - errors(); }
  // Successes a second.
  double throughput() const;
  double cached_share() const;
};

// The latency figures that reports give and thresholds may limit.
struct Percentile {
  const char* name;
  double share;
};
inline constexpr Percentile kPercentiles[] = {
    {"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"p999", 0.999}, {"max", 1}};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_LOAD_STEP_H_
