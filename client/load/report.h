// All that a load test measured, and the verdict on it. The functions are pure.

#ifndef MANDEL_CLIENT_LOAD_REPORT_H_
#define MANDEL_CLIENT_LOAD_REPORT_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "client/load/step.h"
#include "client/load/verifier.h"
#include "client/load/workload.h"

namespace mandel::cli {

struct Report {
  WorkloadSettings workload;
  uint32_t connections = 0;
  bool sweep = false;
  // Never empty. An interrupt may cut a sweep short.
  std::vector<Measurement> steps;
  std::optional<Verification> verification;
};

// The step with the most throughput for its mean latency. Below it, more load buys throughput;
// above it, more load mostly buys waiting.
size_t FindKnee(const std::vector<Measurement>& steps);

// Errors and unsent requests together, as a number or as a percentage of all requests due.
struct ErrorLimit {
  double value = 0;
  bool percent = false;
};

struct Thresholds {
  std::optional<ErrorLimit> errors;
  std::map<std::string, absl::Duration> latency;  // By the names in kPercentiles.
};

// Fails if any step passed a threshold, a reply failed verification, or no request succeeded.
absl::Status Judge(const Report& report, const Thresholds& thresholds);

// For people: a single step in full, or a sweep as a table followed by its knee in full.
std::string AsText(const Report& report);
// One JSON object. For a sweep its figures are the knee's, and "steps" has those of every step.
std::string AsJson(const Report& report);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_LOAD_REPORT_H_
