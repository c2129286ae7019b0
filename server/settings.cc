#include "server/settings.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "program/values.h"
#include "server/http/public_url.h"

namespace mandel {
namespace {

constexpr int64_t kMaxMebibytes = int64_t{1} << 24;
// Longer times are cut to this, which keeps deadlines within the clock's range.
constexpr absl::Duration kLongest = absl::Hours(24 * 365 * 100);

cli::Flag MakeFlag(std::string_view name, std::string value, std::string_view help,
                   const absl::AlphaNum& default_value, cli::Flag::Reader read) {
  return {
      .names = absl::StrCat("--", name),
      .value = std::move(value),
      .help = absl::StrCat(help, " (default ", default_value, ")"),
      .read = std::move(read),
      .environment = "MANDEL_" + absl::AsciiStrToUpper(absl::StrReplaceAll(name, {{"-", "_"}}))};
}

// The flag counts in units of `scale`.
template <class T>
cli::Flag Whole(std::string_view name, std::string_view help, T& target, int64_t least,
                int64_t most, int64_t scale = 1) {
  return MakeFlag(name, "N", help, target / scale,
                  cli::Read(cli::WholeIn(least, most), [scale, &target](int64_t number) {
                    target = static_cast<T>(number * scale);
                  }));
}

cli::Flag Mebibytes(std::string_view name, std::string_view help, int64_t& bytes, int64_t least) {
  return Whole(name, help, bytes, least, kMaxMebibytes, 1 << 20);
}

using ParseTime = absl::StatusOr<absl::Duration> (*)(std::string_view);

std::string TimeText(Duration time) { return absl::FormatDuration(absl::FromChrono(time)); }

template <class Target>
cli::Flag Time(std::string_view name, std::string_view help, std::string_view default_value,
               Target& target, ParseTime parse) {
  return MakeFlag(name, "TIME", help, default_value,
                  cli::Read(parse, [&target](absl::Duration time) {
                    target = absl::ToChronoNanoseconds(std::min(time, kLongest));
                  }));
}

cli::Flag Time(std::string_view name, std::string_view help, Duration& target, ParseTime parse) {
  return Time(name, help, TimeText(target), target, parse);
}

absl::StatusOr<Endpoint> ParseEndpoint(std::string_view text) {
  const std::string plain = cli::Normalize(text);
  const size_t colon = plain.rfind(':');
  Endpoint endpoint = {.host = plain.substr(0, colon)};
  const bool bracketed = endpoint.host.starts_with('[') && endpoint.host.ends_with(']');
  const auto in_host = [bracketed](char c) {
    return absl::ascii_isalnum(c) ||
           std::string_view(bracketed ? "[]:.%" : ".-_").find(c) != std::string_view::npos;
  };
  if (colon == std::string::npos || endpoint.host.empty() ||
      !std::ranges::all_of(endpoint.host, in_host) ||
      !absl::SimpleAtoi(plain.substr(colon + 1), &endpoint.port) || endpoint.port < 0 ||
      endpoint.port > 65535) {
    return absl::InvalidArgumentError("must be HOST:PORT, such as 0.0.0.0:8000 or [::1]:8000");
  }
  return endpoint;
}

cli::Flag Listen(std::string_view name, std::string_view help, Endpoint& target) {
  return MakeFlag(name, "HOST:PORT", help, target.ToString(), cli::ReadInto(ParseEndpoint, target));
}

// An empty path, as from a shell variable that is not set, must not turn security off unnoticed.
cli::Flag File(std::string_view name, std::string_view help, std::string& path) {
  return MakeFlag(name, "FILE", help, "off", [&path](std::string_view text) {
    path = text;
    return path.empty() ? absl::InvalidArgumentError("must name a file") : absl::OkStatus();
  });
}

absl::StatusOr<std::vector<Network>> ParseProxyList(std::string_view text) {
  return ParseNetworks(cli::Normalize(text));
}

absl::StatusOr<LogFormat> ParseLogFormat(std::string_view text) {
  return cli::ParseChoice<LogFormat>(text,
                                     {{"text", LogFormat::kText}, {"json", LogFormat::kJson}});
}

absl::StatusOr<absl::LogSeverity> ParseLogLevel(std::string_view text) {
  using enum absl::LogSeverity;
  return cli::ParseChoice<absl::LogSeverity>(
      text, {{"info", kInfo}, {"warning", kWarning}, {"error", kError}});
}

}  // namespace

cli::Flags FlagsFor(Settings& settings) {
  Engine::Options& engine = settings.engine;
  http::Options& http = settings.http;
  ConnectionOptions& connections = settings.connections;
  Credentials::Options& credentials = settings.credentials;
  return {
      Listen("grpc-listen", "Where to serve gRPC; port 0 picks one", settings.grpc_listen),
      Listen("http-listen", "Where to serve HTTP; port 0 picks one", settings.http_listen),
      MakeFlag("admin-listen", "HOST:PORT", "Move the probes and metrics to this plaintext port",
               "off", cli::ReadInto(ParseEndpoint, settings.admin_listen)),
      MakeFlag(
          "devices", "LIST",
          "auto (every usable GPU, and the CPU where it helps), or a list of cpu, cuda and cuda:N",
          settings.devices, cli::ReadText(settings.devices)),
      Whole("streams", "CUDA streams per GPU", settings.gpu.streams, 1, 128),
      Whole("threads", "CPU workers", engine.threads, 1, 4096),
      Mebibytes("cache-mb", "Size of the tile cache; 0 turns it off", engine.cache_bytes, 0),
      Mebibytes("memory-mb", "Memory for pictures and reference orbits", engine.memory_bytes, 1),
      Mebibytes("gpu-memory-mb", "Memory to take on each GPU", settings.gpu.memory_bytes, 1),
      Whole("max-iterations", "Greatest iteration limit", settings.limits.max_iterations, 1,
            kMaxIterationLimit),
      Whole("max-frame-pixels", "Most pixels that a frame request may render",
            settings.limits.max_frame_pixels, 1, int64_t{kMaxFrameSide} * kMaxFrameSide),
      Whole("max-queued", "Most requests open at once", engine.max_queued, 1, 100'000'000),
      Whole("max-connections", "Most connections open at once on each port",
            connections.max_connections, 1, 1'000'000),
      Time("tile-timeout", "When to give up on a tile, or a search for a minibrot",
           engine.tile_timeout, cli::ParsePositiveDuration),
      Time("frame-timeout", "When to give up on a frame", engine.frame_timeout,
           cli::ParsePositiveDuration),
      Time("idle-timeout", "When to give up on a client that neither sends nor reads",
           TimeText(connections.idle_timeout()), connections.stall_timeout,
           cli::ParsePositiveDuration),
      Time("keep-alive-timeout", "When to close a connection that is between requests",
           TimeText(connections.keep_alive()) + ", or --idle-timeout if that is given",
           connections.keep_alive_timeout, cli::ParsePositiveDuration),
      Time("max-connection-age", "When to ask a client to connect anew; no call is cut",
           connections.max_age, cli::ParsePositiveDuration),
      Time("shutdown-delay", "After SIGTERM, how long to serve on while health checks fail",
           settings.shutdown_delay, cli::ParseDuration),
      Time("drain-timeout", "After that, how long to wait for accepted work",
           settings.drain_timeout, cli::ParseDuration),
      MakeFlag("public-url", "URL", "The server's address as clients see it, for TileJSON",
               "from the request", cli::ReadInto(http::ParsePublicUrl, http.public_url)),
      MakeFlag("cors-origin", "ORIGIN", "The origin whose pages may read replies, or * for all",
               http.cors_origin, cli::ReadInto(http::ParseCorsOrigin, http.cors_origin)),
      Whole("proxy-hops", "Proxies in front that add the client's address to X-Forwarded-For",
            connections.proxies.hops, 0, 16),
      MakeFlag("trusted-proxies", "LIST", "Or the addresses and networks of such proxies", "none",
               cli::Read(ParseProxyList,
                         [&connections](std::vector<Network> networks) {
                           connections.proxies.trusted = std::move(networks);
                         })),
      File("tls-cert", "Serve TLS with this PEM certificate and its chain", credentials.tls_cert),
      File("tls-key", "The certificate's PEM key", credentials.tls_key),
      File("tls-client-ca", "Admit only clients with a certificate from these authorities",
           credentials.tls_client_ca),
      File("token-file", "Admit only requests with one of these tokens, one a line",
           credentials.token_file),
      MakeFlag("log-format", "NAME", "text or json", "text",
               cli::ReadInto(ParseLogFormat, settings.log.format)),
      MakeFlag("log-level", "NAME", "The least to log: info, warning or error", "info",
               cli::ReadInto(ParseLogLevel, settings.log.level)),
  };
}

}  // namespace mandel
