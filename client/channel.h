// Sets up gRPC's channel: its balancing, health checks, reconnection and keep-alive.

#ifndef MANDEL_CLIENT_CHANNEL_H_
#define MANDEL_CLIENT_CHANNEL_H_

#include <memory>

#include "client/options.h"
#include "client/target.h"

namespace mandel::client_internal {

// It connects on its first call. Null only if `options.make_channel` gave that.
std::shared_ptr<grpc::Channel> CreateChannel(const Target& target, const ClientOptions& options);

}  // namespace mandel::client_internal

#endif  // MANDEL_CLIENT_CHANNEL_H_
