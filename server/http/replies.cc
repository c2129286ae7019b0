#include "server/http/replies.h"

#include <boost/hash2/xxhash.hpp>
#include <chrono>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "kernels/patch.h"

namespace mandel::http {
namespace {

int HttpStatusOf(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kOutOfRange:
      return 404;
    case absl::StatusCode::kResourceExhausted:
    case absl::StatusCode::kUnavailable:
      return 503;
    case absl::StatusCode::kDeadlineExceeded:
      return 504;
    default:
      return 500;
  }
}

Reply UncachedReply(int status, std::string_view type, std::string body) {
  Reply reply = {.status = status, .body = std::make_shared<std::string>(std::move(body))};
  reply.headers.Add("Content-Type", type).Add("Cache-Control", "no-store");
  return reply;
}

double Milliseconds(Duration time) { return time / std::chrono::duration<double, std::milli>(1); }

}  // namespace

Reply TextReply(int status, std::string_view line) {
  return UncachedReply(status, "text/plain; charset=utf-8", absl::StrCat(line, "\n"));
}

Reply ErrorReply(const absl::Status& error) {
  Reply reply = TextReply(HttpStatusOf(error.code()), error.message());
  if (absl::IsResourceExhausted(error)) reply.headers.Add("Retry-After", 1);
  if (absl::IsUnauthenticated(error)) reply.headers.Add("WWW-Authenticate", "Bearer");
  return reply;
}

Reply JsonReply(std::string json) {
  return UncachedReply(200, "application/json", std::move(json));
}

Reply FileReply(std::string_view name, std::string text) {
  Reply reply = UncachedReply(200, "application/octet-stream", std::move(text));
  reply.headers.Add("Content-Disposition", "attachment; filename=", name);
  return reply;
}

Reply MetricsReply(std::string text) {
  return UncachedReply(200, "text/plain; version=0.0.4; charset=utf-8", std::move(text));
}

Reply TileReply(Headers headers, const Tile& tile) {
  const RenderReport& report = tile.report;
  headers.Add("Mandel-Undecided", report.undecided)
      .Add("Server-Timing", "cache;desc=", report.cached ? "hit" : "miss",
           ", queue;dur=", Milliseconds(report.queue_time),
           ", compute;dur=", Milliseconds(report.compute_time),
           ", encode;dur=", Milliseconds(report.encode_time));
  return {.headers = std::move(headers), .body = tile.bytes};
}

Headers CommonHeaders(std::string_view cors_origin) {
  return Headers()
      .Add("Access-Control-Allow-Origin", cors_origin)
      .Add("Access-Control-Expose-Headers",
           "ETag, Mandel-Curve, Mandel-Iterations, Mandel-Undecided, Retry-After, Server-Timing, "
           "X-Request-Id")
      .Add("Timing-Allow-Origin", cors_origin)
      .Add("X-Content-Type-Options", "nosniff");
}

Reply PreflightReply() {
  Reply reply = {.status = 204};
  // The wildcard covers every header but Authorization.
  reply.headers.Add("Access-Control-Allow-Headers", "*, Authorization")
      .Add("Access-Control-Allow-Methods", "GET, HEAD, POST")
      .Add("Access-Control-Max-Age", 86400);
  return reply;
}

std::string_view CacheControlFor(std::optional<std::string_view> version, bool restricted) {
  if (!version) return restricted ? "private, max-age=3600" : "public, max-age=3600";
  // During a release, a URL of one version can reach a replica of another.
  if (*version != absl::StrCat(kPixelVersion)) return "no-store";
  return restricted ? "private, max-age=31536000, immutable"
                    : "public, max-age=31536000, immutable";
}

std::string EntityTag(std::string_view identity) {
  boost::hash2::xxhash_64 hash;
  hash.update(identity.data(), identity.size());
  return absl::StrCat("W/\"", absl::Hex(hash.result(), absl::kZeroPad16), "\"");
}

bool MatchesTag(std::string_view if_none_match, std::string_view tag) {
  for (std::string_view held : absl::StrSplit(if_none_match, ',')) {
    held = absl::StripPrefix(absl::StripAsciiWhitespace(held), "W/");
    if (held == "*" || held == absl::StripPrefix(tag, "W/")) return true;
  }
  return false;
}

}  // namespace mandel::http
