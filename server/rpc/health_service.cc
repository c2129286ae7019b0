#include "server/rpc/health_service.h"

#include <grpcpp/support/server_callback.h>

#include <condition_variable>

#include "grpc/health/v1/health.pb.h"
#include "server/rpc/renderer_service.h"
#include "server/rpc/request_bytes.h"

namespace mandel::rpc {

// One call of either method. The service's mutex guards it, and it deletes itself.
class HealthService::Reactor final
    : public grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer> {
 public:
  Reactor(HealthService& health, bool is_watch) : health_(health), is_watch_(is_watch) {
    StartRead(&bytes_);
  }

  // Says that the client should hear the status.
  void Tell() {
    has_news_ = true;
    Advance();
  }

  void Advance() {
    health_.mutex_.AssertHeld();
    if (busy_) return;
    if (has_news_ && !cancelled_) return Write(health_.serving_);
    if (cancelled_ || health_.ending_ || !is_watch_) End(grpc::Status::OK);
  }

 private:
  using Response = grpc::health::v1::HealthCheckResponse;

  void OnReadDone(bool ok) override {
    grpc::health::v1::HealthCheckRequest request;
    const bool parsed = ok && ParseRequest(bytes_, request, /*max_inflated_bytes=*/1024).ok();
    const Lock lock(health_.mutex_);
    is_known_ = request.service().empty() || request.service() == kRendererName;
    if (!parsed) return End({grpc::INVALID_ARGUMENT, "the request must be a HealthCheckRequest"});
    if (!is_known_ && !is_watch_) return End({grpc::NOT_FOUND, "service name unknown"});
    if (is_watch_) health_.watches_.insert(this);
    busy_ = false;
    Tell();
  }

  void Write(bool serving) {
    Response response;
    response.set_status(!is_known_ ? Response::SERVICE_UNKNOWN
                        : serving  ? Response::SERVING
                                   : Response::NOT_SERVING);
    const grpc::Slice slice(response.SerializeAsString());
    bytes_ = grpc::ByteBuffer(&slice, 1);
    has_news_ = false;
    busy_ = true;
    StartWrite(&bytes_);
  }

  void End(const grpc::Status& status) {
    busy_ = true;
    Finish(status);
  }

  void OnWriteDone(bool ok) override {
    const Lock lock(health_.mutex_);
    busy_ = false;
    cancelled_ |= !ok;
    Advance();
  }

  void OnCancel() override {
    const Lock lock(health_.mutex_);
    cancelled_ = true;
    Advance();
  }

  void OnDone() override {
    {
      const Lock lock(health_.mutex_);
      health_.watches_.erase(this);
    }
    delete this;
  }

  HealthService& health_;
  const bool is_watch_;
  grpc::ByteBuffer bytes_;
  bool is_known_ = false;
  bool busy_ = true;  // Reading, writing or finished.
  bool has_news_ = false;
  bool cancelled_ = false;
};

HealthService::HealthService(Duration period)
    : repeater_([this, period](const std::stop_token& stop) {
        Lock lock(mutex_);
        std::condition_variable_any pause;
        while (!pause.wait_for(lock, stop, period, [&stop] { return stop.stop_requested(); })) {
          TellAll();
        }
      }) {
  service_.Add("/grpc.health.v1.Health/Check", [this](auto*) { return new Reactor(*this, false); });
  service_.Add("/grpc.health.v1.Health/Watch", [this](auto*) { return new Reactor(*this, true); });
}

void HealthService::TellAll() {
  for (Reactor* watch : watches_) watch->Tell();
}

void HealthService::StopServing() {
  const Lock lock(mutex_);
  serving_ = false;
  TellAll();
}

void HealthService::EndWatches() {
  const Lock lock(mutex_);
  ending_ = true;
  for (Reactor* watch : watches_) watch->Advance();
}

}  // namespace mandel::rpc
