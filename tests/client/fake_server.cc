#include "tests/client/fake_server.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "mandel/v1/renderer.grpc.pb.h"

namespace mandel {
namespace {

// What the two kinds of reply share. gRPC owns the reactor, and may delete it after End.
template <typename Reactor>
class Reply : public FakeReply, public Reactor {
 public:
  explicit Reply(grpc::CallbackServerContext& context) : context_(context) {}

  void PushBack(const std::string& milliseconds) override {
    context_.AddTrailingMetadata("grpc-retry-pushback-ms", milliseconds);
  }

  absl::Status Hang() override {
    cancelled_.WaitForNotification();
    return absl::CancelledError();
  }

  void End(const absl::Status& status) {
    this->Finish({static_cast<grpc::StatusCode>(status.code()), std::string(status.message())});
  }

 private:
  void OnCancel() override { cancelled_.Notify(); }
  void OnDone() override { delete this; }

  grpc::CallbackServerContext& context_;
  absl::Notification cancelled_;
};

class TileReply : public Reply<grpc::ServerUnaryReactor> {
 public:
  TileReply(grpc::CallbackServerContext& context, v1::RenderTileResponse& response)
      : Reply(context), response_(response) {}

  void Data(std::string_view bytes) override { response_.set_data(bytes); }
  void Info(const v1::RenderInfo& info) override { *response_.mutable_info() = info; }
  void Header(const v1::Options& /*echo*/) override {}

 private:
  v1::RenderTileResponse& response_;
};

class FrameReply : public Reply<grpc::ServerWriteReactor<v1::RenderFrameResponse>> {
 public:
  using Reply::Reply;

  void Data(std::string_view bytes) override {
    message_.mutable_chunk()->set_data(bytes);
    message_.mutable_chunk()->set_progress(0.5);
    Write();
  }

  void Info(const v1::RenderInfo& info) override {
    *message_.mutable_info() = info;
    Write();
  }

  void Header(const v1::Options& echo) override {
    *message_.mutable_header()->mutable_options() = echo;
    message_.mutable_header()->set_pixel_version(1);
    Write();
  }

 private:
  void Write() {
    absl::Notification written;
    written_ = &written;
    StartWrite(&message_);
    written.WaitForNotification();
    written_ = nullptr;
  }

  void OnWriteDone(bool /*ok*/) override { written_->Notify(); }

  v1::RenderFrameResponse message_;
  absl::Notification* written_ = nullptr;
};

}  // namespace

absl::Status FakeReply::Whole(std::string_view bytes, const v1::RenderInfo& info) {
  Header();
  Data(bytes);
  Info(info);
  return absl::OkStatus();
}

class FakeServer::Service : public v1::Renderer::CallbackService {
 public:
  Service(Script script, const std::string& address) : script_(std::move(script)) {
    grpc::EnableDefaultHealthCheckService(true);
    int port = 0;
    server_ = grpc::ServerBuilder()
                  .AddListeningPort(address, grpc::InsecureServerCredentials(), &port)
                  .RegisterService(this)
                  .BuildAndStart();
    CHECK(server_ != nullptr);
    address_ = absl::StrCat("127.0.0.1:", port);
  }

  ~Service() override {
    server_->Shutdown(std::chrono::system_clock::now());
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return threads_ == 0; });
  }

 private:
  friend class FakeServer;

  grpc::ServerUnaryReactor* RenderTile(grpc::CallbackServerContext* context,
                                       const v1::RenderTileRequest* request,
                                       v1::RenderTileResponse* response) override {
    return Start(*context, {.tile = *request}, new TileReply(*context, *response));
  }

  grpc::ServerWriteReactor<v1::RenderFrameResponse>* RenderFrame(
      grpc::CallbackServerContext* context, const v1::RenderFrameRequest* request) override {
    return Start(*context, {.frame = *request}, new FrameReply(*context));
  }

  grpc::ServerUnaryReactor* FindMinibrot(grpc::CallbackServerContext* context,
                                         const v1::FindMinibrotRequest* /*request*/,
                                         v1::FindMinibrotResponse* /*response*/) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish({grpc::StatusCode::NOT_FOUND, "no minibrot"});
    return reactor;
  }

  grpc::ServerUnaryReactor* GetServerInfo(grpc::CallbackServerContext* context,
                                          const v1::GetServerInfoRequest* /*request*/,
                                          v1::GetServerInfoResponse* response) override {
    response->set_version("9.8.7");
    response->add_palettes("plain");
    response->mutable_limits()->set_max_frame_pixels(uint64_t{1} << 32);
    response->add_devices()->set_name("cpu");
    {
      const std::lock_guard lock(mutex_);
      response->mutable_activity()->set_requests(calls_.size());
    }
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

  template <typename ReplyType>
  ReplyType* Start(const grpc::CallbackServerContext& context, FakeCall call, ReplyType* reply) {
    const std::lock_guard lock(mutex_);
    call.number = static_cast<int>(calls_.size()) + 1;
    call.peer = context.peer();
    call.deadline = absl::FromChrono(context.deadline());
    ++threads_;
    std::thread([this, reply, &logged = calls_.emplace_back(std::move(call))] {
      reply->End(script_(logged, *reply));
      const std::lock_guard lock(mutex_);
      --threads_;
      changed_.notify_all();
    }).detach();
    changed_.notify_all();
    return reply;
  }

  const Script script_;
  std::string address_;

  std::mutex mutex_;  // Guards the next three.
  std::condition_variable changed_;
  std::deque<FakeCall> calls_;
  int threads_ = 0;

  std::unique_ptr<grpc::Server> server_;
};

FakeServer::Script FakeServer::Serve(std::string bytes) {
  return
      [bytes = std::move(bytes)](const FakeCall&, FakeReply& reply) { return reply.Whole(bytes); };
}

FakeServer::Script FakeServer::Fail(absl::Status status) {
  return [status = std::move(status)](const FakeCall&, FakeReply&) { return status; };
}

FakeServer::Script FakeServer::Hang() {
  return [](const FakeCall&, FakeReply& reply) { return reply.Hang(); };
}

FakeServer::FakeServer(Script script, const std::string& address)
    : service_(std::make_unique<Service>(std::move(script), address)) {}

FakeServer::~FakeServer() = default;

const std::string& FakeServer::address() const { return service_->address_; }

void FakeServer::SetHealthy(bool healthy) {
  service_->server_->GetHealthCheckService()->SetServingStatus(healthy);
}

std::vector<FakeCall> FakeServer::calls() const {
  const std::lock_guard lock(service_->mutex_);
  return {service_->calls_.begin(), service_->calls_.end()};
}

void FakeServer::AwaitCalls(int count) const {
  std::unique_lock lock(service_->mutex_);
  service_->changed_.wait(lock, [&] { return std::ssize(service_->calls_) >= count; });
}

void FakeServer::AwaitEnded(int count) const {
  std::unique_lock lock(service_->mutex_);
  service_->changed_.wait(
      lock, [&] { return std::ssize(service_->calls_) - service_->threads_ >= count; });
}

// A socket that is bound but does not listen keeps the port from anyone else.
DeadAddress::DeadAddress() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  CHECK(socket_ >= 0);
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  CHECK(bind(socket_, reinterpret_cast<sockaddr*>(&address), size) == 0);
  CHECK(getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size) == 0);
  address_ = absl::StrCat("127.0.0.1:", ntohs(address.sin_port));
}

DeadAddress::~DeadAddress() { close(socket_); }

}  // namespace mandel
