// The server's flags. Each also reads MANDEL_<NAME> from the environment.

#ifndef MANDEL_SERVER_SETTINGS_H_
#define MANDEL_SERVER_SETTINGS_H_

#include <chrono>
#include <optional>
#include <string>

#include "program/command_line.h"
#include "server/devices/cuda/stream_pool.h"
#include "server/devices/usable_cores.h"
#include "server/engine/engine.h"
#include "server/http/options.h"
#include "server/plan/plan.h"
#include "server/service.h"

namespace mandel {

struct Endpoint {
  std::string host;  // An IPv6 address keeps its brackets.
  int port = 0;

  std::string ToString() const { return host + ":" + std::to_string(port); }
};

struct Settings {
  Endpoint grpc_listen = {"127.0.0.1", 50051};
  Endpoint http_listen = {"127.0.0.1", 8080};
  std::optional<Endpoint> admin_listen;
  http::Options http;
  ConnectionOptions connections;
  Credentials::Options credentials;
  Log::Options log;
  std::string devices = "auto";
  cuda::PoolOptions gpu;
  Engine::Options engine = {.threads = UsableCores()};
  PlanLimits limits;
  Duration shutdown_delay = {};
  Duration drain_timeout = std::chrono::seconds(25);
};

// Flags that write into `settings`. Their help shows its values as the defaults.
cli::Flags FlagsFor(Settings& settings);

}  // namespace mandel

#endif  // MANDEL_SERVER_SETTINGS_H_
