#include "server/rpc/rpc_server.h"

#include <grpc/grpc.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/passive_listener.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <future>
#include <utility>

#include "program/status_macros.h"
#include "server/access/acceptor.h"
#include "server/rpc/health_service.h"
#include "server/rpc/open_calls.h"
#include "server/rpc/port_credentials.h"
#include "server/rpc/renderer_service.h"
#include "server/rpc/request_bytes.h"

namespace mandel::rpc {
namespace {

using std::chrono::milliseconds;

// Between gRPC's two default limits, of 8 and 16 KiB, it would refuse calls at random.
constexpr int kMaxMetadataBytes = 16 << 10;
// Reflection takes a thread for each open call, and nothing else here counts against this.
constexpr int kMaxReflectionThreads = 32;
// Calls past --max-queued must reach the server, to be refused rather than wait in the client.
constexpr int64_t kSpareStreams = 1024;
// gRPC's own buffers. As they fill it reads more slowly, and at last drops calls and connections.
constexpr int64_t kBaseBufferBytes = 128 << 20;
constexpr int64_t kBufferBytesPerCallOrConnection = 64 << 10;

// gRPC's defaults.
constexpr Duration kShortestPingTimeout = std::chrono::minutes(1);
constexpr Duration kShortestKeepaliveTimeout = std::chrono::seconds(20);

// After the last call, clients get this long to take in their replies and hang up.
// One that uses reflection may never.
constexpr Duration kLongestFarewell = std::chrono::seconds(5);

// Of a health watch. nginx gives up on a stream after 60 s.
constexpr Duration kLongestSilence = std::chrono::seconds(20);

// To gRPC, INT_MAX means for ever.
int GrpcMilliseconds(Duration time) {
  return static_cast<int>(std::clamp<int64_t>(time / milliseconds(1), 1, INT_MAX));
}

// How long a client may leave what we send unanswered.
int SilenceMilliseconds(const Service& service) {
  return GrpcMilliseconds(std::max(service.connections.idle_timeout(), kShortestKeepaliveTimeout));
}

void LimitSizes(const Service& service, grpc::ServerBuilder& builder) {
  const int connections = service.connections.max_connections;
  const int64_t queued = service.engine.options().max_queued;
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                             static_cast<int>(queued + kSpareStreams));
  builder.AddChannelArgument(GRPC_ARG_MAX_METADATA_SIZE, kMaxMetadataBytes);
  builder.AddChannelArgument(GRPC_ARG_ABSOLUTE_MAX_METADATA_SIZE, kMaxMetadataBytes);
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  // ParseRequest inflates, within the same limit.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  builder.SetResourceQuota(
      grpc::ResourceQuota()
          .Resize(kBaseBufferBytes + kBufferBytesPerCallOrConnection * (connections + queued))
          .SetMaxThreads(kMaxReflectionThreads));
}

void LimitTimes(const Service& service, grpc::ServerBuilder& builder) {
  const Duration idle = service.connections.idle_timeout();
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, GrpcMilliseconds(idle));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS,
                             GrpcMilliseconds(service.connections.keep_alive()));
  // Finds a client that vanished while it waited for a render.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, GrpcMilliseconds(idle));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, SilenceMilliseconds(service));
  // Every ping has this limit too, and may wait behind replies. The headers do not name it.
  builder.AddChannelArgument("grpc.http2.ping_timeout_ms",
                             GrpcMilliseconds(std::max(idle, kShortestPingTimeout)));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                             GrpcMilliseconds(service.connections.max_age));
  // The grace outlasts any call of ours. It ends only health watches and reflection.
  const Engine::Options& engine = service.engine.options();
  const int64_t grace_ms = GrpcMilliseconds(std::max(engine.frame_timeout, engine.tile_timeout)) +
                           int64_t{2} * GrpcMilliseconds(idle) + 60'000;
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_GRACE_MS,
                             static_cast<int>(std::min<int64_t>(grace_ms, INT_MAX)));
  // Clients may ping every 10 s. By default gRPC hangs up on more than one in 5 minutes.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5000);
}

}  // namespace

struct Server::Parts {
  explicit Parts(Service& service)
      : open_calls(std::clamp<Duration>(service.connections.idle_timeout() / 8, milliseconds(10),
                                        milliseconds(500))),
        renderer(NewRendererService(service, open_calls)),
        health(std::clamp<Duration>(service.connections.idle_timeout() / 3, milliseconds(100),
                                    kLongestSilence)),
        credentials(PortCredentials(service.credentials)) {}

  OpenCalls open_calls;
  const std::unique_ptr<grpc::Service> renderer;
  HealthService health;
  const std::shared_ptr<grpc::ServerCredentials> credentials;
  std::unique_ptr<grpc::Server> server;
  std::unique_ptr<grpc::experimental::PassiveListener> listener;
  std::unique_ptr<Acceptor> acceptor;
  int port = 0;
  bool stopped = false;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const std::string& host, int port,
                                                      Service& service) {
  auto parts = std::make_unique<Parts>(service);
  // gRPC's own listener could not keep one address from taking every connection.
  ASSIGN_OR_RETURN(parts->acceptor, Acceptor::Listen({"--grpc-listen", host, port,
                                                      service.connections.max_connections,
                                                      /*any_means_both=*/true}));
  parts->port = parts->acceptor->port();
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.experimental().AddPassiveListener(parts->credentials, parts->listener);
  builder.RegisterService(parts->renderer.get());
  builder.RegisterService(&parts->health.service());
  LimitSizes(service, builder);
  LimitTimes(service, builder);
  parts->server = builder.BuildAndStart();
  if (!parts->server) return absl::InternalError("cannot start gRPC's server");
  parts->acceptor->Start([listener = parts->listener.get(),
                          silence_ms = SilenceMilliseconds(service)](int socket, bool has_room) {
    // This cuts a client that does not read.
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &silence_ms, sizeof silence_ms);
    if (!has_room || !listener->AcceptConnectedFd(socket).ok()) close(socket);
  });
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Server::~Server() { Stop({}); }

int Server::port() const { return parts_->port; }

void Server::FailHealthChecks() { parts_->health.StopServing(); }

void Server::Stop(Duration grace) {
  if (std::exchange(parts_->stopped, true)) return;
  const Clock::time_point deadline = Clock::now() + grace;
  parts_->acceptor = nullptr;
  parts_->health.StopServing();
  const auto shutdown = std::async(std::launch::async, [this] { parts_->server->Shutdown(); });
  parts_->health.EndWatches();
  // Calls that gRPC has accepted may take a moment to reach their handlers.
  shutdown.wait_for(std::min(grace, kLastWordsTime));
  parts_->open_calls.WaitForNone(deadline - Clock::now());
  parts_->open_calls.AbortAll();
  const Duration left = std::clamp(deadline - Clock::now(), kLastWordsTime, kLongestFarewell);
  if (shutdown.wait_for(left) == std::future_status::timeout) {
    grpc_server_cancel_all_calls(parts_->server->c_server());
  }
}

}  // namespace mandel::rpc
