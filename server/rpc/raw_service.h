// The one use of grpc::internal, which repeats what generated code does. gRPC has no supported way
// to see a call's token before it reads the request and also to be listed by reflection: generated
// unary methods read first, and a CallbackGenericService has no name.

#ifndef MANDEL_SERVER_RPC_RAW_SERVICE_H_
#define MANDEL_SERVER_RPC_RAW_SERVICE_H_

#include <grpcpp/impl/server_callback_handlers.h>
#include <grpcpp/impl/service_type.h>

namespace mandel::rpc {

// Its methods are streams of bytes both ways.
class RawService final : public grpc::Service {
 public:
  // `begin` takes a call's context, and returns its reactor.
  void Add(const char* method, const auto& begin) {
    using grpc::internal::RpcServiceMethod;
    using Handler = grpc::internal::CallbackBidiHandler<grpc::ByteBuffer, grpc::ByteBuffer>;
    AddMethod(new RpcServiceMethod(method, RpcServiceMethod::BIDI_STREAMING, nullptr));
    MarkMethodRawCallback(methods_++, new Handler(begin));
  }

 private:
  int methods_ = 0;
};

}  // namespace mandel::rpc

#endif  // MANDEL_SERVER_RPC_RAW_SERVICE_H_
