#include "client/channel.h"

#include "client/credentials.h"
#include "grpcpp/create_channel.h"

namespace mandel::client_internal {
namespace {

// There is no retry policy here: gRPC's retries stop at a response's headers, which is too early
// for a frame. gRPC then re-sends only calls that provably never reached a server.
constexpr char kServiceConfig[] = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "healthCheckConfig": {"serviceName": ""}
})";

}  // namespace

std::shared_ptr<grpc::Channel> CreateChannel(const Target& target, const ClientOptions& options) {
  const TlsOptions& tls = options.tls;
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(kServiceConfig);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  // Otherwise channels with equal arguments share one socket.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Find a restarted server while the retries last.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // The same for replicas at new addresses. By default, gRPC looks a name up only every 30 s.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 500);
  // Notice a server that vanishes or freezes during a long call with no deadline. The headers do
  // not name the limit that takes effect. An answer may wait behind a megabyte of replies.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 7000);
  arguments.SetInt("grpc.http2.ping_timeout_ms", 20'000);
  // Despite its name, this is the time allowed for connecting.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 8000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // gRPC would send even loopback traffic to $http_proxy.
  if (target.loopback) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // This is the name that TLS checks. For a list, gRPC would take the whole list.
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY,
                      tls.server_name.empty() ? target.authority : tls.server_name);
  const std::shared_ptr<grpc::ChannelCredentials> credentials = ChannelCredentials(tls);
  return options.make_channel ? options.make_channel(target.uri, credentials, arguments)
                              : grpc::CreateCustomChannel(target.uri, credentials, arguments);
}

}  // namespace mandel::client_internal
