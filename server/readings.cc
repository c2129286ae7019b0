// The metrics that are read from the server's parts at each scrape.

#include <string>
#include <utility>

#include "program/version.h"
#include "server/service.h"
#include "server/telemetry/process_use.h"

namespace mandel {
namespace {

using Readings = std::vector<Reading>;

template <class Number>
Reading::Sample Sample(Number value, std::string label_value = "") {
  return {static_cast<double>(value), std::move(label_value)};
}

template <class Number>
void Add(Readings& readings, std::string name, std::string help, Number value) {
  readings.push_back({std::move(name), std::move(help), {Sample(value)}});
}

void ReadEngine(const Engine& engine, Readings& out) {
  const Engine::Activity now = engine.activity();
  const Engine::Options& most = engine.options();
  Add(out, "mandel_open_requests", "Requests that hold a place in the queue.", now.open_requests);
  Add(out, "mandel_open_requests_limit", "--max-queued.", most.max_queued);
  out.push_back({"mandel_queue_depth",
                 "Jobs with work that waits for a device.",
                 {Sample(now.waiting_tiles, "tile"), Sample(now.waiting_frames, "frame")},
                 "route"});
  Add(out, "mandel_memory_bytes", "Memory reserved for pictures and orbits.", now.reserved_bytes);
  Add(out, "mandel_memory_limit_bytes", "--memory-mb.", most.memory_bytes);
  Add(out, "mandel_cache_bytes", "Memory of the tiles in the cache.", now.cache_bytes);
  Add(out, "mandel_cache_limit_bytes", "--cache-mb.", most.cache_bytes);
  Add(out, "mandel_cache_hits_total", "Tiles that needed no render of their own.", now.cache_hits);
  Add(out, "mandel_cache_misses_total", "Tiles that needed a render.", now.cache_misses);

  Reading all = {"mandel_streams", "A GPU's streams, or the CPU's threads.", {}, "device"};
  Reading busy = {"mandel_busy_streams", "Streams or threads that are at work.", {}, "device"};
  for (const DeviceInfo& device : engine.devices()) {
    all.samples.push_back(Sample(device.streams + device.threads, device.name));
    busy.samples.push_back(Sample(device.busy, device.name));
  }
  out.insert(out.end(), {all, busy});
}

void ReadCredentials(const Credentials& credentials, Readings& out) {
  Add(out, "mandel_credentials_stale", "1 while a replaced TLS or token file cannot be used.",
      credentials.stale());
  if (const auto tls = credentials.tls()) {
    Add(out, "mandel_certificate_expiry_time_seconds", "When the certificate in use expires.",
        absl::ToUnixSeconds(tls->expiry));
  }
}

// Prometheus's own client libraries use these names.
void ReadProcess(absl::Time start, Readings& out) {
  const ProcessUse use = MeasureProcess();
  Add(out, "process_cpu_seconds_total", "User and system time.", use.cpu_seconds);
  Add(out, "process_resident_memory_bytes", "Resident memory.", use.resident_bytes);
  Add(out, "process_threads", "Threads.", use.threads);
  Add(out, "process_open_fds", "Open file descriptors.", use.open_files);
  Add(out, "process_max_fds", "The limit on open file descriptors.", use.max_files);
  Add(out, "process_start_time_seconds", "When the server started.", absl::ToUnixSeconds(start));
}

Readings TakeReadings(const Service& service) {
  Readings out = {
      {"mandel_build_info", "Always 1.", {Sample(1, std::string(kVersion))}, "version"}};
  Add(out, "mandel_ready", "1 while the server wants requests.", service.health.ready());
  Add(out, "mandel_http_connections", "Connections to the HTTP port.",
      service.http_connections.load());
  Add(out, "mandel_connections_limit", "--max-connections.", service.connections.max_connections);
  Add(out, "mandel_log_dropped_lines_total", "Lines left out of the log.",
      service.log.dropped_lines());
  ReadCredentials(service.credentials, out);
  ReadEngine(service.engine, out);
  ReadProcess(service.start, out);
  return out;
}

}  // namespace

std::string Service::MetricsText() const { return metrics.Text(TakeReadings(*this)); }

}  // namespace mandel
