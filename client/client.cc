#include "client/client.h"

#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "client/channel.h"
#include "client/connection.h"
#include "client/credentials.h"
#include "client/location_file.h"
#include "client/split_frame.h"
#include "client/target.h"
#include "client/tile_queue.h"
#include "program/text.h"

namespace mandel {
namespace {

using client_internal::Connection;
using client_internal::ParseTarget;
using client_internal::Target;
using client_internal::TileQueue;

absl::Status CheckOptions(const ClientOptions& options) {
  if (options.max_in_flight < 1) {
    return absl::InvalidArgumentError("max_in_flight must be at least 1");
  }
  if (options.retry.max_attempts < 1) {
    return absl::InvalidArgumentError("retry.max_attempts must be at least 1");
  }
  if (options.retry.initial_backoff < absl::ZeroDuration() ||
      options.retry.max_backoff < absl::ZeroDuration()) {
    return absl::InvalidArgumentError("retry.initial_backoff and max_backoff must not be negative");
  }
  return client_internal::CheckCredentials(options);
}

// The server checks everything else, but cannot even parse a message with other bytes in a string.
absl::Status CheckText(const google::protobuf::Message& message,  // NOLINT(misc-no-recursion)
                       const std::string& prefix = "") {
  const auto& reflection = *message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  absl::Status status;
  for (const auto* field : fields) {
    if (field->message_type() != nullptr) {
      status.Update(CheckText(reflection.GetMessage(message, field),
                              field->name() == "bounds" ? "bounds." : ""));
    } else if (field->type() == google::protobuf::FieldDescriptor::TYPE_STRING) {
      const std::string value = reflection.GetString(message, field);
      if (text::IsUtf8(value)) continue;
      status.Update(absl::InvalidArgumentError(
          absl::StrCat(prefix, field->name(), " must be UTF-8 text, not ", text::Quote(value))));
    }
  }
  return status;
}

// Written once, by whichever thread ends the call.
template <class Result>
struct ResultSlot {
  void Fill(Result value, const std::function<void(const Result&)>& on_done) {
    if (on_done) on_done(value);
    result = std::move(value);
    filled.Notify();
  }

  Result Wait() const {
    filled.WaitForNotification();
    return result;
  }

  Result result;
  absl::Notification filled;
};

}  // namespace

struct Client::Shared {
  Shared(std::shared_ptr<grpc::Channel> channel, const Options& options)
      : server(options.server),
        connection(std::move(channel), options),
        queue(connection, options.max_in_flight) {}

  const std::string server;
  Connection connection;
  TileQueue queue;
};

struct PendingTile::State {
  ~State() { queue->Cancel(ticket); }

  std::shared_ptr<TileQueue> queue;
  TileQueue::Ticket ticket = 0;
  std::shared_ptr<ResultSlot<TileResult>> slot = std::make_shared<ResultSlot<TileResult>>();
};

PendingTile::PendingTile(std::unique_ptr<State> state) : state_(std::move(state)) {}
PendingTile::PendingTile(PendingTile&&) noexcept = default;
PendingTile& PendingTile::operator=(PendingTile&&) noexcept = default;
PendingTile::~PendingTile() = default;

TileResult PendingTile::Wait() const { return state_->slot->Wait(); }

bool PendingTile::done() const { return state_->slot->filled.HasBeenNotified(); }

void PendingTile::Cancel() const { state_->queue->Cancel(state_->ticket); }

struct PendingFrame::State {
  ResultSlot<FrameResult> slot;
  std::jthread thread;  // Last, so that it is stopped and joined first.
};

PendingFrame::PendingFrame(std::unique_ptr<State> state) : state_(std::move(state)) {}
PendingFrame::PendingFrame(PendingFrame&&) noexcept = default;
PendingFrame& PendingFrame::operator=(PendingFrame&&) noexcept = default;
PendingFrame::~PendingFrame() = default;

FrameResult PendingFrame::Wait() const { return state_->slot.Wait(); }

bool PendingFrame::done() const { return state_->slot.filled.HasBeenNotified(); }

void PendingFrame::Cancel() const { state_->thread.request_stop(); }

absl::StatusOr<Client> Client::Create(const Options& options) {
  if (absl::Status status = CheckOptions(options); !status.ok()) return status;
  const absl::StatusOr<Target> target = ParseTarget(options.server);
  if (!target.ok()) return target.status();
  std::shared_ptr<grpc::Channel> channel = client_internal::CreateChannel(*target, options);
  if (!channel) return absl::InvalidArgumentError("make_channel must return a channel");
  return Client(std::make_shared<Shared>(std::move(channel), options));
}

TileResult Client::RenderTile(const v1::RenderTileRequest& request, absl::Duration timeout,
                              std::stop_token stop) const {
  if (absl::Status status = CheckText(request); !status.ok()) return status;
  return shared_->connection.RenderTile(request, {absl::Now() + timeout, std::move(stop)});
}

PendingTile Client::SubmitTile(v1::RenderTileRequest request, absl::Duration timeout,
                               std::function<void(const TileResult&)> on_done) const {
  auto state = std::make_unique<PendingTile::State>();
  state->queue = std::shared_ptr<TileQueue>(shared_, &shared_->queue);
  auto done = [slot = state->slot, on_done = std::move(on_done)](TileResult result) {
    slot->Fill(std::move(result), on_done);
  };
  if (absl::Status status = CheckText(request); !status.ok()) {
    done(std::move(status));
  } else {
    state->ticket = shared_->queue.Submit(std::move(request), timeout, std::move(done));
  }
  return PendingTile(std::move(state));
}

absl::StatusOr<v1::RenderInfo> Client::RenderFrame(const v1::RenderFrameRequest& request,
                                                   const FrameSink& sink, absl::Duration timeout,
                                                   std::stop_token stop) const {
  if (absl::Status status = CheckText(request); !status.ok()) return status;
  return shared_->connection.RenderFrame(request, sink, {absl::Now() + timeout, std::move(stop)});
}

PendingFrame Client::SubmitFrame(v1::RenderFrameRequest request, FrameSink sink,
                                 absl::Duration timeout,
                                 std::function<void(const FrameResult&)> on_done) const {
  auto state = std::make_unique<PendingFrame::State>();
  state->thread = std::jthread([client = *this, &slot = state->slot, request = std::move(request),
                                sink = std::move(sink), timeout,
                                on_done = std::move(on_done)](std::stop_token stop) {
    slot.Fill(client.RenderFrame(request, sink, timeout, std::move(stop)), on_done);
  });
  return PendingFrame(std::move(state));
}

absl::StatusOr<v1::RenderInfo> Client::RenderSplitFrame(const v1::RenderFrameRequest& request,
                                                        const FrameSink& sink,
                                                        absl::Duration timeout,
                                                        const std::stop_token& stop,
                                                        const SplitOptions& split) const {
  if (split.replicas < 0) return absl::InvalidArgumentError("replicas must not be negative");
  Servers servers(*this, {shared_->server, timeout, split.wait, split.on_wait, split.replicas});
  return RenderInStrips(servers, request, sink, stop);
}

absl::StatusOr<v1::FindMinibrotResponse> Client::FindMinibrot(
    const v1::FindMinibrotRequest& request, absl::Duration timeout, std::stop_token stop) const {
  if (absl::Status status = CheckText(request); !status.ok()) return status;
  return shared_->connection.FindMinibrot(request, {absl::Now() + timeout, std::move(stop)});
}

absl::StatusOr<v1::FindMinibrotResponse> Client::FollowSearch(
    const v1::FindMinibrotRequest& request,
    const std::function<void(const v1::SearchProgress&)>& on_progress, absl::Duration timeout,
    std::stop_token stop) const {
  if (absl::Status status = CheckText(request); !status.ok()) return status;
  return shared_->connection.FollowSearch(request, on_progress,
                                          {absl::Now() + timeout, std::move(stop)});
}

absl::StatusOr<v1::SurveyResponse> Client::Survey(
    const v1::SurveyRequest& request, absl::Duration timeout, std::stop_token stop,
    const std::function<void(const v1::SurveyProgress&)>& on_progress) const {
  if (absl::Status status = CheckText(request); !status.ok()) return status;
  return shared_->connection.Survey(request, on_progress, {absl::Now() + timeout, std::move(stop)});
}

absl::StatusOr<v1::ReadLocationResponse> Client::ReadLocation(
    const v1::ReadLocationRequest& request, absl::Duration timeout, std::stop_token stop) const {
  if (absl::Status status = CheckText(request); !status.ok()) return status;
  return shared_->connection.ReadLocation(request, {absl::Now() + timeout, std::move(stop)});
}

absl::StatusOr<v1::ReadLocationResponse> Client::ReadLocationFile(const std::string& path,
                                                                  absl::Duration timeout,
                                                                  std::stop_token stop) const {
  const absl::StatusOr<v1::ReadLocationRequest> request = client_internal::RequestForFile(path);
  if (!request.ok()) return request.status();
  return ReadLocation(*request, timeout, std::move(stop));
}

absl::StatusOr<v1::GetServerInfoResponse> Client::GetServerInfo(absl::Duration timeout,
                                                                std::stop_token stop) const {
  return shared_->connection.GetServerInfo({absl::Now() + timeout, std::move(stop)});
}

}  // namespace mandel
