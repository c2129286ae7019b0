// What every RPC of the Renderer does: check the token, wait for the one request, send replies, and
// record the outcome. A wait for the client ends at the idle timeout. But messages queue for their
// connection, so while the client reads others, one may wait its turn for the tile timeout more.
//
// To gRPC each is a stream both ways, which is the same on the wire. A unary handler would hear of
// a call only once its request had arrived, too late to refuse the sender or to time it out.
//
// A call deletes itself, once all of gRPC's reactions have returned. After Finish, a thread that is
// not in one of those must not touch it.

#ifndef MANDEL_SERVER_RPC_CALL_H_
#define MANDEL_SERVER_RPC_CALL_H_

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>

#include "absl/status/status.h"
#include "google/protobuf/message.h"
#include "server/rpc/backlog.h"
#include "server/rpc/open_calls.h"
#include "server/service.h"

namespace mandel::rpc {

class Call : public grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>,
             private OpenCalls::Member {
 public:
  struct Setting {
    Service& service;
    OpenCalls& open_calls;
    grpc::CallbackServerContext& context;
    Route route;
  };

  explicit Call(const Setting& setting);

  // Call once, when the whole object has been made.
  void Begin();

 protected:
  // Runs when the request has arrived, and leads to End or Reply.
  virtual void Serve() = 0;

  // For Serve. Frees the request's bytes, which may be many more than its plan needs. If it returns
  // false, it has ended the call.
  bool TakeRequest(google::protobuf::Message& request);

  // For Serve. Runs `plan(request, limits)` in one of the caller's turns, and then either `then`
  // with its result or End.
  template <class Request, class T>
  void Prepare(Request request, Lane lane, absl::StatusOr<T> (*plan)(Request, const PlanLimits&),
               auto then) {
    // The call may keep a copy of the options.
    const auto bytes = static_cast<int64_t>(2 * request.ByteSizeLong());
    HoldPlanning(service_.engine.Prepare<T>(
        [plan, limits = service_.limits, request = std::move(request)]() mutable {
          return plan(std::move(request), limits);
        },
        bytes, AfterPlanning<T>(then), {record_.caller, lane}));
  }
  // The same, for what needs a survey first.
  template <class T>
  void Prepare(SurveyOrder<T> order, auto then) {
    HoldPlanning(
        service_.engine.RunSurvey(std::move(order), AfterPlanning<T>(then), record_.caller));
  }

  // For Serve or its `then`. Holds the work, and so its memory, until the call is done. It cancels
  // it, perhaps at once, if the caller goes or the server gives up.
  void Hold(std::unique_ptr<OpenRequest> work);
  // Cuts the call then, even if the client is reading.
  void EndBy(Clock::time_point time) { latest_end_ = time; }
  // Gives it as long as a tile. Call it before the work starts, which may end the call at once.
  void LimitTime() {
    EndBy(Clock::now() + service_.engine.options().tile_timeout +
          service_.connections.idle_timeout());
  }

  // Sends a message that is not the last. OnSent follows, unless the call has failed.
  void Send(const google::protobuf::Message& message);
  virtual void OnSent() {}
  // Sends the last message, and OK.
  void Reply(const google::protobuf::Message& message);
  void End(absl::Status status);

  Service& service_;
  RequestRecord record_;

 private:
  void OnReadDone(bool ok) final;
  void OnWriteDone(bool ok) final;
  void OnCancel() final { stop_.request_stop(); }
  void OnDone() final;
  void OnOverdue(Clock::time_point last_read) final;
  void Abort() final;

  template <class T>
  Engine::Callback<T> AfterPlanning(auto then) {
    return [this, then](absl::StatusOr<T> planned) {
      const Lock lock(starting_);
      planned.ok() ? then(*std::move(planned)) : End(planned.status());
    };
  }
  void HoldPlanning(std::unique_ptr<OpenRequest> planning);

  void EndWithoutRetry(const absl::Status& status);
  void AwaitClient();
  void SendLastAfterBacklog(int64_t bytes_at_last_look);
  void SendLast();
  void Serialize(const google::protobuf::Message& message);

  OpenCalls& open_calls_;
  grpc::CallbackServerContext& context_;
  const SocketEnd peer_;  // Perhaps a proxy.
  grpc::ByteBuffer request_;
  grpc::ByteBuffer reply_;
  Backlog backlog_;
  bool sent_last_ = false;
  Clock::time_point latest_end_ = Clock::time_point::max();
  // Until then, the present wait goes on while the client reads other messages.
  std::atomic<Clock::time_point> latest_turn_;
  // Whoever clears it decides how the call goes on.
  std::atomic<bool> awaits_request_ = false;
  std::atomic<bool> aborted_ = false;
  std::atomic<bool> cut_ = false;
  std::stop_source stop_;
  // Held by a worker that starts the work, since that may end the call before it returns.
  Mutex starting_;
  std::unique_ptr<OpenRequest> planning_;
  std::unique_ptr<OpenRequest> work_;
  std::optional<std::stop_callback<std::function<void()>>> stop_planning_;
  std::optional<std::stop_callback<std::function<void()>>> stop_work_;
};

}  // namespace mandel::rpc

#endif  // MANDEL_SERVER_RPC_CALL_H_
