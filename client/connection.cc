#include "client/connection.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "client/echo.h"
#include "client/frame_reader.h"
#include "client/retry.h"
#include "grpcpp/alarm.h"
#include "grpcpp/channel.h"
#include "mandel/v1/renderer.grpc.pb.h"
#include "program/text.h"

namespace mandel::client_internal {
namespace {

std::optional<absl::Duration> ReadPushback(const grpc::ClientContext& context) {
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto trailer = trailers.find("grpc-retry-pushback-ms");
  if (trailer == trailers.end()) return std::nullopt;
  int64_t ms = 0;
  const bool readable = absl::SimpleAtoi({trailer->second.data(), trailer->second.size()}, &ms);
  return absl::Milliseconds(readable ? ms : -1);
}

absl::Status Cancelled() { return absl::CancelledError("the call was cancelled"); }

using OnStop = std::stop_callback<std::function<void()>>;

// The context of one attempt, bound to its call's limits.
class AttemptContext : public grpc::ClientContext {
 public:
  AttemptContext(const CallLimits& limits, const std::string& token)
      : stop_(limits.stop), cancel_(stop_, [this] { TryCancel(); }) {
    // To gRPC, a time before 1970 means no deadline.
    set_deadline(absl::ToChronoTime(std::max(limits.deadline, absl::UnixEpoch())));
    if (!token.empty()) AddMetadata("authorization", "Bearer " + token);
  }

  bool stopped() const { return stop_.stop_requested(); }

 private:
  const std::stop_token stop_;
  OnStop cancel_;
};

absl::StatusOr<v1::RenderTileResponse> Checked(const v1::RenderTileRequest& request,
                                               absl::StatusOr<v1::RenderTileResponse> reply) {
  if (!reply.ok()) return ExplainRefusal(request.options(), reply.status());
  if (absl::Status status = CheckEcho(request.options(), reply->options()); !status.ok())
    return status;
  return reply;
}

absl::StatusOr<v1::FindMinibrotResponse> Checked(const v1::FindMinibrotRequest& request,
                                                 absl::StatusOr<v1::FindMinibrotResponse> found) {
  absl::Status status = found.ok() ? CheckEcho(request, *found) : found.status();
  if (!status.ok()) return status;
  return found;
}

}  // namespace

class Connection::Channel {
 public:
  Channel(std::shared_ptr<grpc::Channel> channel, const ClientOptions& options);
  ~Channel();

  v1::Renderer::Stub& stub() { return stub_; }
  grpc::CompletionQueue& completions() { return completions_; }
  RetrySchedule Schedule(const CallLimits& limits) const { return {retry_, limits.deadline}; }
  const std::string& token() const { return token_; }
  void NoteAnswer() { answered_ = true; }
  void NoteRetry(const Attempt& failed) const {
    if (on_retry_) on_retry_(failed.status);
  }

  // Interprets the end of an attempt.
  Attempt Judge(const grpc::Status& status, const AttemptContext& context);

  // Calls `attempt` until the schedule says to stop, and returns its last status.
  absl::Status Retry(const CallLimits& limits,
                     absl::FunctionRef<Attempt(AttemptContext&)> attempt) const;

  // A blocking unary call, with its retries.
  template <class Request, class Response>
  absl::StatusOr<Response> Call(grpc::Status (v1::Renderer::Stub::*method)(grpc::ClientContext*,
                                                                           const Request&,
                                                                           Response*),
                                const Request& request, const CallLimits& limits) {
    Response response;
    absl::Status status = Retry(limits, [&](AttemptContext& context) {
      return Judge((stub_.*method)(&context, request, &response), context);
    });
    if (!status.ok()) return status;
    return response;
  }

  // The same for a stream of progress that ends with a result.
  template <class Result, class Request, class Response, class OnProgress>
  absl::StatusOr<Result> Follow(std::unique_ptr<grpc::ClientReader<Response>> (
                                    v1::Renderer::Stub::*method)(grpc::ClientContext*,
                                                                 const Request&),
                                const Request& request, const OnProgress& on_progress,
                                const CallLimits& limits) {
    absl::StatusOr<Result> found = absl::DataLossError("the server ended the call with no result");
    absl::Status status = Retry(limits, [&](AttemptContext& context) {
      const auto stream = (stub_.*method)(&context, request);
      for (Response message; stream->Read(&message);) {
        NoteAnswer();
        if (message.has_found()) found = message.found();
        if (message.has_progress() && on_progress) on_progress(message.progress());
      }
      return Judge(stream->Finish(), context);
    });
    if (!status.ok()) return status;
    return found;
  }

 private:
  bool NoServerAccepts(const grpc::Status& status);
  absl::Status ExplainNoServer(const std::string& cause) const;

  const std::string server_;
  const RetryOptions retry_;
  const decltype(ClientOptions::on_retry) on_retry_;
  const bool uses_tls_;
  const std::string token_;
  const std::shared_ptr<grpc::Channel> channel_;
  v1::Renderer::Stub stub_;
  std::atomic<bool> answered_ = false;  // Whether any server ever has.
  grpc::CompletionQueue completions_;   // Every tag is an AsyncTile.
  std::thread thread_;
};

// A call that alternates between attempts and pauses, and so has one event in the completion queue
// at a time. It deletes itself when it ends.
class Connection::AsyncTile {
 public:
  AsyncTile(Channel& channel, v1::RenderTileRequest request, CallLimits limits, TileCallback done)
      : channel_(channel),
        request_(std::move(request)),
        limits_(std::move(limits)),
        schedule_(channel.Schedule(limits_)),
        done_(std::move(done)) {}

  void Send() {
    context_ = std::make_unique<AttemptContext>(limits_, channel_.token());
    channel_.stub()
        .AsyncRenderTile(context_.get(), request_, &channel_.completions())
        .release()  // The reader lives in the call's arena, which the context frees.
        ->Finish(&response_, &status_, this);
  }

  void OnEvent() { context_ ? OnAttemptEnded() : OnPauseEnded(); }

 private:
  void OnAttemptEnded() {
    const Attempt attempt = channel_.Judge(status_, *context_);
    context_.reset();
    if (attempt.status.ok()) return End(std::move(response_));
    const std::optional<absl::Time> next = schedule_.Next(attempt, absl::Now());
    if (!next) return End(attempt.status);
    channel_.NoteRetry(attempt);
    pause_ = std::make_unique<grpc::Alarm>();
    pause_->Set(&channel_.completions(), absl::ToChronoTime(*next), this);
    cancel_pause_.emplace(limits_.stop, [this] { pause_->Cancel(); });
  }

  void OnPauseEnded() {
    cancel_pause_.reset();
    limits_.stop.stop_requested() ? End(Cancelled()) : Send();
  }

  void End(absl::StatusOr<v1::RenderTileResponse> result) {
    done_(Checked(request_, std::move(result)));
    delete this;
  }

  Channel& channel_;
  const v1::RenderTileRequest request_;
  const CallLimits limits_;
  RetrySchedule schedule_;
  TileCallback done_;

  std::unique_ptr<AttemptContext> context_;  // Null during a pause.
  v1::RenderTileResponse response_;
  grpc::Status status_;

  std::unique_ptr<grpc::Alarm> pause_;
  std::optional<OnStop> cancel_pause_;
};

Connection::Channel::Channel(std::shared_ptr<grpc::Channel> channel, const ClientOptions& options)
    : server_(options.server),
      retry_(options.retry),
      on_retry_(options.on_retry),
      uses_tls_(options.tls.in_use()),
      token_(options.token),
      channel_(std::move(channel)),
      stub_(channel_),
      thread_([this] {
        void* tag = nullptr;
        bool ok = false;
        while (completions_.Next(&tag, &ok)) static_cast<AsyncTile*>(tag)->OnEvent();
      }) {}

Connection::Channel::~Channel() {
  completions_.Shutdown();
  thread_.join();
}

// A server that reports itself unhealthy puts the channel in the same state as an absent one, and
// only gRPC's message tells them apart.
bool Connection::Channel::NoServerAccepts(const grpc::Status& status) {
  return status.error_code() == grpc::StatusCode::UNAVAILABLE &&
         channel_->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_TRANSIENT_FAILURE &&
         !absl::StrContains(status.error_message(), "backend unhealthy");
}

absl::Status Connection::Channel::ExplainNoServer(const std::string& cause) const {
  const char* advice = "Start one with `./run serve` or `mandel-server`, or name it with --server";
  if (absl::StrContains(cause, "http1")) {
    advice = "That is an HTTP port, and the gRPC port is 50051 by default";
  } else if (absl::StrContains(cause, "andshake") || absl::StrContains(cause, "ocket closed") ||
             absl::StrContains(cause, "reset by peer") ||
             absl::StrContains(cause, "verification")) {
    // Something took the connection, and then dropped it.
    advice = uses_tls_ ? "Check that it speaks TLS, and that each side trusts the other's "
                         "certificate (--tls-ca, --tls-cert)"
                       : "It may need TLS (--tls), or have too many connections";
  }
  return absl::UnavailableError(
      absl::StrCat("no server answers at ", text::Quote(server_), ". ", advice, ". (", cause, ")"));
}

Attempt Connection::Channel::Judge(const grpc::Status& status, const AttemptContext& context) {
  if (!answered_ && NoServerAccepts(status)) {
    return {.status = ExplainNoServer(status.error_message()), .final = true};
  }
  // gRPC gives this status to a call that crosses the server's notice that it is shutting down.
  if (status.error_code() == grpc::StatusCode::CANCELLED && !context.stopped()) {
    return {
        .status = absl::UnavailableError(
            "the server dropped the call: it is shutting down, or the reply was read too slowly")};
  }
  if (status.error_code() == grpc::StatusCode::UNAVAILABLE &&
      (absl::StrContains(status.error_message(), "ping timeout") ||
       absl::StrContains(status.error_message(), "keepalive"))) {
    return {.status = absl::UnavailableError(
                absl::StrCat("the server at ", text::Quote(server_), " has stopped answering"))};
  }
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  // The client itself can be the source of these two.
  if (code != absl::StatusCode::kCancelled && code != absl::StatusCode::kDeadlineExceeded) {
    NoteAnswer();
  }
  if (status.ok()) return {};
  return {.status = absl::Status(code, status.error_message()), .pushback = ReadPushback(context)};
}

absl::Status Connection::Channel::Retry(const CallLimits& limits,
                                        absl::FunctionRef<Attempt(AttemptContext&)> attempt) const {
  RetrySchedule schedule = Schedule(limits);
  while (!limits.stop.stop_requested()) {
    AttemptContext context(limits, token_);
    const Attempt last = attempt(context);
    const std::optional<absl::Time> next = schedule.Next(last, absl::Now());
    if (!next) return last.status;
    NoteRetry(last);
    absl::Notification stopped;
    const OnStop wake(limits.stop, [&stopped] { stopped.Notify(); });
    stopped.WaitForNotificationWithDeadline(*next);
  }
  return Cancelled();
}

Connection::Connection(std::shared_ptr<grpc::Channel> channel, const ClientOptions& options)
    : channel_(std::make_unique<Channel>(std::move(channel), options)) {}

Connection::~Connection() = default;

absl::StatusOr<v1::RenderTileResponse> Connection::RenderTile(const v1::RenderTileRequest& request,
                                                              const CallLimits& limits) {
  return Checked(request, channel_->Call(&v1::Renderer::Stub::RenderTile, request, limits));
}

absl::StatusOr<v1::RenderInfo> Connection::RenderFrame(const v1::RenderFrameRequest& request,
                                                       const FrameSink& sink,
                                                       const CallLimits& limits) {
  absl::StatusOr<v1::RenderInfo> info;
  absl::Status status = channel_->Retry(limits, [&](AttemptContext& context) -> Attempt {
    const auto stream = channel_->stub().RenderFrame(&context, request);
    FrameReader reader(request.options(), sink);
    absl::Status read;
    // Finish may be called only once no message is left, even after a cancellation.
    for (v1::RenderFrameResponse message; stream->Read(&message);) {
      channel_->NoteAnswer();
      if (read.ok()) read = reader.Read(message);
      if (!read.ok()) context.TryCancel();
    }
    const grpc::Status ending = stream->Finish();
    if (!read.ok()) return {.status = std::move(read), .final = true};
    Attempt attempt = channel_->Judge(ending, context);
    attempt.final = attempt.final || reader.delivered();
    if (attempt.status.ok()) info = reader.Finish();
    return attempt;
  });
  if (!status.ok()) return ExplainRefusal(request.options(), status);
  return info;
}

absl::StatusOr<v1::FindMinibrotResponse> Connection::FindMinibrot(
    const v1::FindMinibrotRequest& request, const CallLimits& limits) {
  // The first release would search without the options, and a NOT_FOUND echoes nothing. So they go
  // only by the call that it lacks.
  if (!CheckEcho(request, {}).ok()) return FollowSearch(request, nullptr, limits);
  return Checked(request, channel_->Call(&v1::Renderer::Stub::FindMinibrot, request, limits));
}

absl::StatusOr<v1::FindMinibrotResponse> Connection::FollowSearch(
    const v1::FindMinibrotRequest& request,
    const std::function<void(const v1::SearchProgress&)>& on_progress, const CallLimits& limits) {
  absl::StatusOr<v1::FindMinibrotResponse> found = channel_->Follow<v1::FindMinibrotResponse>(
      &v1::Renderer::Stub::FollowSearch, request, on_progress, limits);
  if (absl::IsUnimplemented(found.status())) {
    if (absl::Status status = CheckEcho(request, {}); !status.ok()) return status;
    found = channel_->Call(&v1::Renderer::Stub::FindMinibrot, request, limits);
  }
  return Checked(request, std::move(found));
}

absl::StatusOr<v1::SurveyResponse> Connection::Survey(
    const v1::SurveyRequest& request,
    const std::function<void(const v1::SurveyProgress&)>& on_progress, const CallLimits& limits) {
  absl::StatusOr<v1::SurveyResponse> found = channel_->Follow<v1::SurveyResponse>(
      &v1::Renderer::Stub::FollowSurvey, request, on_progress, limits);
  if (!absl::IsUnimplemented(found.status())) return found;
  if (absl::Status status = CheckEcho(request.options(), {}); !status.ok()) return status;
  return absl::UnimplementedError("the server is too old to know surveys and auto. Upgrade it");
}

absl::StatusOr<v1::ReadLocationResponse> Connection::ReadLocation(
    const v1::ReadLocationRequest& request, const CallLimits& limits) {
  absl::StatusOr<v1::ReadLocationResponse> location =
      channel_->Call(&v1::Renderer::Stub::ReadLocation, request, limits);
  if (!absl::IsUnimplemented(location.status())) return location;
  return absl::UnimplementedError("the server is too old to read locations. Upgrade it");
}

absl::StatusOr<v1::GetServerInfoResponse> Connection::GetServerInfo(const CallLimits& limits) {
  return channel_->Call(&v1::Renderer::Stub::GetServerInfo, v1::GetServerInfoRequest(), limits);
}

void Connection::StartTile(v1::RenderTileRequest request, CallLimits limits, TileCallback done) {
  (new AsyncTile(*channel_, std::move(request), std::move(limits), std::move(done)))->Send();
}

}  // namespace mandel::client_internal
