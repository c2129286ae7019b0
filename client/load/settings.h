// The flags of `mandel-load`, and the steps that they ask for. Not thread-safe.

#ifndef MANDEL_CLIENT_LOAD_SETTINGS_H_
#define MANDEL_CLIENT_LOAD_SETTINGS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/frontend/shared_flags.h"
#include "client/load/report.h"
#include "client/load/step.h"
#include "client/load/workload.h"
#include "program/command_line.h"

namespace mandel::cli {

struct LoadSettings {
  ServerSettings server;
  uint32_t connections = 4;
  // More than one value in either makes a sweep.
  std::vector<uint32_t> concurrencies;
  std::vector<double> rates;
  std::optional<Arrivals> arrivals;
  std::optional<absl::Duration> duration;
  std::optional<int64_t> requests;
  absl::Duration warmup;
  WorkloadSettings workload;
  std::optional<uint32_t> seed;
  bool verify = false;
  Thresholds thresholds;
  bool json = false;
};

// The flags write to `settings`, which must outlive them.
Flags LoadFlags(LoadSettings& settings);

// Checks that the flags agree, and fills in defaults and fresh seeds.
absl::StatusOr<std::vector<Step>> PlanSteps(const LoadSettings& settings);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_LOAD_SETTINGS_H_
