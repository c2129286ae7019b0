// Turns ClientOptions::tls and ::token into what gRPC takes. The functions are thread-safe.

#ifndef MANDEL_CLIENT_CREDENTIALS_H_
#define MANDEL_CLIENT_CREDENTIALS_H_

#include <memory>

#include "absl/status/status.h"
#include "client/options.h"

namespace mandel::client_internal {

// INVALID_ARGUMENT names the field. gRPC would report the same faults only as failed connections.
absl::Status CheckCredentials(const ClientOptions& options);

std::shared_ptr<grpc::ChannelCredentials> ChannelCredentials(const TlsOptions& tls);

}  // namespace mandel::client_internal

#endif  // MANDEL_CLIENT_CREDENTIALS_H_
