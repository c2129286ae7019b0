// What all of a server's ports share, so that gRPC and HTTP admit, render and report alike.
// Thread-safe.

#ifndef MANDEL_SERVER_SERVICE_H_
#define MANDEL_SERVER_SERVICE_H_

#include <atomic>
#include <chrono>
#include <optional>
#include <string>

#include "absl/time/clock.h"
#include "server/access/client_address.h"
#include "server/access/credentials.h"
#include "server/engine/engine.h"
#include "server/plan/plan.h"
#include "server/telemetry/health.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

namespace mandel {

// These hold for each port by itself.
struct ConnectionOptions {
  static constexpr Duration kDefaultIdleTimeout = std::chrono::seconds(60);
  // A proxy must be the one to close an idle connection, or it may send a request as we do.
  // Google's load balancer keeps them for 600 s.
  static constexpr Duration kDefaultKeepAlive = std::chrono::seconds(620);

  int max_connections = 4096;
  // How long a client may take to shake hands, to begin its first request, to finish one, or to
  // read more of a reply.
  std::optional<Duration> stall_timeout;
  // How long a connection may wait for a further request.
  std::optional<Duration> keep_alive_timeout;
  // An older connection ends once its calls have.
  Duration max_age = std::chrono::minutes(5);
  Proxies proxies;

  Duration idle_timeout() const { return stall_timeout.value_or(kDefaultIdleTimeout); }
  // An --idle-timeout that is given alone bounds both waits.
  Duration keep_alive() const {
    return keep_alive_timeout.value_or(stall_timeout.value_or(kDefaultKeepAlive));
  }
};

// When a server gives up on its open requests, their errors get this long to reach the callers.
inline constexpr Duration kLastWordsTime = std::chrono::milliseconds(500);

inline absl::Status ShuttingDown() { return absl::UnavailableError("the server is shutting down"); }

// What it refers to must outlive it.
struct Service {
  // Call it once for each request, when that has ended.
  void Record(const RequestRecord& request);

  v1::GetServerInfoResponse Describe() const;

  // The body of /metrics.
  std::string MetricsText() const;

  Engine& engine;
  const Credentials& credentials;
  const Health& health;
  Log& log;
  const PlanLimits limits;
  const ConnectionOptions connections;

  Metrics metrics;
  std::atomic<int> http_connections = 0;
  const absl::Time start = absl::Now();
};

}  // namespace mandel

#endif  // MANDEL_SERVER_SERVICE_H_
