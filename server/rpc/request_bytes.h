// From the bytes of a request to its message. gRPC would inflate a compressed one whole before it
// checked the size, so the server turns that off, and it is done here.

#ifndef MANDEL_SERVER_RPC_REQUEST_BYTES_H_
#define MANDEL_SERVER_RPC_REQUEST_BYTES_H_

#include <grpcpp/support/byte_buffer.h>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace mandel::rpc {

// Ten times the longest valid request, so that most that are too long hear which field is.
inline constexpr int kMaxRequestBytes = 2 << 20;

// Frees the bytes. RESOURCE_EXHAUSTED, as from gRPC itself, if the message is too large.
absl::Status ParseRequest(grpc::ByteBuffer& bytes, google::protobuf::Message& request,
                          int max_inflated_bytes = kMaxRequestBytes);

}  // namespace mandel::rpc

#endif  // MANDEL_SERVER_RPC_REQUEST_BYTES_H_
