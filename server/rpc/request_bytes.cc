#include "server/rpc/request_bytes.h"

#include <grpc/byte_buffer.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "google/protobuf/io/gzip_stream.h"

namespace mandel::rpc {
namespace {

namespace io = google::protobuf::io;

// gRPC's C++ class hides the field that says so. It is just a pointer to the C struct.
bool IsCompressed(const grpc::ByteBuffer& bytes) {
  static_assert(sizeof bytes == sizeof(void*));
  const grpc_byte_buffer* buffer = *reinterpret_cast<grpc_byte_buffer* const*>(&bytes);
  return buffer != nullptr && buffer->data.raw.compression != GRPC_COMPRESS_NONE;
}

absl::Status Parse(grpc::ByteBuffer& bytes, google::protobuf::Message& request,
                   int max_inflated_bytes) {
  grpc::ProtoBufferReader reader(&bytes);
  bool parsed = false;
  if (IsCompressed(bytes)) {
    io::GzipInputStream inflater(&reader);  // It takes deflate too.
    std::string plain;
    const void* data = nullptr;
    for (int size = 0; inflater.Next(&data, &size);) {
      if (std::ssize(plain) + size > max_inflated_bytes) {
        return absl::ResourceExhaustedError(absl::StrCat(
            "the request is larger than ", max_inflated_bytes, " bytes once it is unpacked"));
      }
      plain.append(static_cast<const char*>(data), size);
    }
    parsed = inflater.ZlibErrorCode() == Z_STREAM_END && request.ParseFromString(plain);
  } else {
    parsed = request.ParseFromZeroCopyStream(&reader);
  }
  if (parsed) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the request must be a ", request.GetTypeName(), ", with text in UTF-8"));
}

}  // namespace

absl::Status ParseRequest(grpc::ByteBuffer& bytes, google::protobuf::Message& request,
                          int max_inflated_bytes) {
  absl::Status status = Parse(bytes, request, max_inflated_bytes);
  bytes.Clear();
  return status;
}

}  // namespace mandel::rpc
