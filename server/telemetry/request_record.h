// What the log and the metrics know of one request. None of it is a client's text, so no token or
// forged line can reach either.

#ifndef MANDEL_SERVER_TELEMETRY_REQUEST_RECORD_H_
#define MANDEL_SERVER_TELEMETRY_REQUEST_RECORD_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "server/engine/caller.h"
#include "server/engine/piece.h"

namespace mandel {

enum class Protocol : uint8_t { kGrpc, kHttp };
inline constexpr std::string_view kProtocolNames[] = {"grpc", "http"};

enum class Route : uint8_t {
  kTile,
  kFrame,
  kMinibrot,
  kSurvey,
  kLocation,
  kKfr,
  kProgress,
  kInfo,
  kTileJson,
  kViewer,
  kProbe,
  kMetrics,
  kOther
};
inline constexpr std::string_view kRouteNames[] = {
    "tile", "frame",    "minibrot", "survey", "location", "kfr",  "progress",
    "info", "tilejson", "viewer",   "probe",  "metrics",  "other"};

inline std::string_view NameOf(Protocol protocol) {
  return kProtocolNames[static_cast<int>(protocol)];
}
inline std::string_view NameOf(Route route) { return kRouteNames[static_cast<int>(route)]; }

// Like nginx's: an HTTP client left before it had the whole reply.
inline constexpr int kClientLeft = 499;

inline constexpr std::string_view kReadTooSlowly = "the client did not read its reply in time";

// "404" or "NOT_FOUND".
std::string StatusName(Protocol protocol, int status);

// Random, so that replicas need not agree and an id tells nothing of the traffic. Thread-safe.
uint64_t NewRequestId();

struct RequestRecord {
  struct Cost {
    uint64_t iterations = 0;
    Duration queue_time = {};
    Duration compute_time = {};
    Duration encode_time = {};
  };

  void NoteRender(const RenderReport& report);
  // Keeps an error's message, less the value that it quotes.
  void NoteReason(std::string_view message);

  std::string id_text() const;
  bool failed() const { return protocol == Protocol::kGrpc ? status != 0 : status >= 400; }
  bool cancelled() const;

  Protocol protocol = Protocol::kHttp;
  Route route = Route::kOther;
  uint64_t id = NewRequestId();
  Clock::time_point start = Clock::now();
  Caller caller;
  // An HTTP status, or a gRPC code.
  int status = 0;
  std::string reason;
  // Of the reply's body or messages.
  int64_t sent_bytes = 0;
  // Set if the request caused a render that was completed.
  std::optional<Cost> cost;
  // Set if it failed after it was admitted: how long it had waited for devices.
  std::optional<Duration> vain_wait;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_TELEMETRY_REQUEST_RECORD_H_
