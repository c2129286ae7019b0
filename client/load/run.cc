#include "client/load/run.h"

#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "client/client.h"
#include "client/load/driver.h"
#include "client/load/report.h"
#include "program/console.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

// For the calls that are no part of the load.
constexpr absl::Duration kConnectTimeout = absl::Seconds(30);
constexpr absl::Duration kCountTimeout = absl::Seconds(2);

// Each connection makes a call, so that no measured request pays for setting one up.
absl::StatusOr<std::vector<Client>> Connect(const LoadSettings& settings,
                                            const std::stop_token& interrupt) {
  Client::Options options = settings.server.client;
  // A retry would hide an error, and a queue in the library would hide load.
  options.retry.max_attempts = 1;
  options.max_in_flight = std::numeric_limits<int>::max();

  std::vector<Client> connections;
  while (connections.size() < settings.connections) {
    ASSIGN_OR_RETURN(Client client, Client::Create(options));
    const auto info = client.GetServerInfo(kConnectTimeout, interrupt);
    if (!info.ok()) return info.status();
    connections.push_back(std::move(client));
  }
  return connections;
}

// The server's own count of requests. In a list, each call could reach another server.
std::optional<int64_t> CountRequests(const LoadSettings& settings, const Client& client,
                                     const std::stop_token& interrupt) {
  if (absl::StrContains(settings.server.client.server, ',')) return std::nullopt;
  const auto info = client.GetServerInfo(kCountTimeout, interrupt);
  if (!info.ok()) return std::nullopt;
  return static_cast<int64_t>(info->activity().requests());
}

absl::StatusOr<Measurement> Measure(const LoadSettings& settings, const Step& step,
                                    const Destination& destination,
                                    const std::stop_token& interrupt) {
  const Client& client = destination.connections.front();
  const std::optional<int64_t> before = CountRequests(settings, client, interrupt);
  absl::StatusOr<Measurement> measurement =
      RunStep(step, MakeWorkload(settings.workload, step.seed), destination, interrupt);
  if (!measurement.ok()) return measurement;
  const std::optional<int64_t> after = CountRequests(settings, client, interrupt);
  if (before && after && *after >= *before) measurement->server_requests = *after - *before;
  return measurement;
}

}  // namespace

absl::Status RunLoadTest(const LoadSettings& settings, const std::stop_token& interrupt) {
  ASSIGN_OR_RETURN(const std::vector<Step> steps, PlanSteps(settings));
  ASSIGN_OR_RETURN(std::vector<Client> connections, Connect(settings, interrupt));

  Verifier verifier;
  const Destination destination = {.connections = std::move(connections),
                                   .timeout = settings.server.timeout,
                                   .verifier = settings.verify ? &verifier : nullptr};
  Report report = {.workload = settings.workload,
                   .connections = settings.connections,
                   .sweep = steps.size() > 1};
  for (const Step& step : steps) {
    ASSIGN_OR_RETURN(Measurement measurement, Measure(settings, step, destination, interrupt));
    report.steps.push_back(std::move(measurement));
    if (interrupt.stop_requested()) break;
  }
  if (settings.verify) report.verification = verifier.result();

  const absl::Status printed = Print(settings.json ? AsJson(report) : AsText(report));
  return printed.ok() ? Judge(report, settings.thresholds) : printed;
}

}  // namespace mandel::cli
