#include "tests/bench/load.h"

#include <nlohmann/json.hpp>

#include "absl/log/absl_check.h"
#include "absl/strings/str_format.h"

namespace mandel::bench {

LoadResult RunLoad(const Setup& setup, const std::string& address, const Arguments& flags) {
  const Ending ending =
      Execute(setup.load +
              Arguments{"--server", address, "--seed", "1", "--max-errors", "0", "--json"} + flags);
  ABSL_CHECK_EQ(ending.status, 0) << ending.err;
  const nlohmann::json report = nlohmann::json::parse(ending.out);
  return {report["requests"], report["throughput_rps"], report["latency_ms"]["p50"],
          absl::StrFormat("The client used %.2f cores, %.2f of them to pace requests",
                          report["client_cores"].get<double>(),
                          report["pacing_thread_cores"].get<double>())};
}

}  // namespace mandel::bench
