#include "server/rpc/call.h"

#include <grpc/event_engine/event_engine.h>
#include <grpcpp/impl/proto_utils.h>

#include <algorithm>
#include <chrono>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "server/access/client_address.h"
#include "server/rpc/request_bytes.h"

namespace mandel::rpc {
namespace {

using google::protobuf::Message;

constexpr char kRequestId[] = "x-request-id";
constexpr char kRetryPushbackMs[] = "100";
// So brief a call seldom meets its connection's retirement, and is spared the search for a backlog.
constexpr Duration kBriefCall = std::chrono::milliseconds(250);
constexpr Duration kBacklogLookPeriod = std::chrono::milliseconds(20);
constexpr size_t kBytesBetweenLateStatuses = 1 << 20;

// A header that is repeated is one list.
std::string Header(const grpc::CallbackServerContext& context, const char* name) {
  std::string values;
  for (auto [header, end] = context.client_metadata().equal_range(name); header != end; ++header) {
    if (!values.empty()) values += ',';
    values.append(header->second.data(), header->second.size());
  }
  return values;
}

SocketEnd PeerOf(const grpc::CallbackServerContext& context) {
  // As in "ipv4:127.0.0.1:80" or "ipv6:%5B::1%5D:80".
  const std::string uri = absl::StrReplaceAll(context.peer(), {{"%5B", "["}, {"%5D", "]"}});
  SocketEnd peer = {ParseAddress(uri.substr(uri.find(':') + 1)).value_or("unknown")};
  if (!absl::SimpleAtoi(uri.substr(uri.rfind(':') + 1), &peer.port)) peer.port = 0;
  return peer;
}

// To drop a field would be to answer another request.
absl::Status CheckFieldsAreKnown(const Message& message) {  // NOLINT(misc-no-recursion)
  const auto& reflection = *message.GetReflection();
  if (const auto& unknown = reflection.GetUnknownFields(message); !unknown.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("field ", unknown.field(0).number(), " of ", message.GetTypeName(),
                     " is unknown to this server, which may be older than the client"));
  }
  absl::Status status;
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const auto* field = message.GetDescriptor()->field(i);
    if (field->message_type() == nullptr || !reflection.HasField(message, field)) continue;
    status.Update(CheckFieldsAreKnown(reflection.GetMessage(message, field)));
  }
  return status;
}

}  // namespace

Call::Call(const Setting& setting)
    : service_(setting.service),
      record_{.protocol = Protocol::kGrpc, .route = setting.route},
      open_calls_(setting.open_calls),
      context_(setting.context),
      peer_(PeerOf(context_)) {
  record_.caller.connection = peer_.port;
  record_.caller.address = ClientAddress(peer_.address, Header(context_, "x-forwarded-for"),
                                         service_.connections.proxies);
}

void Call::Begin() {
  // A header before an error would turn off the retries of gRPC's own clients.
  context_.AddTrailingMetadata(kRequestId, record_.id_text());
  const absl::StatusOr<uint64_t> token =
      service_.credentials.CheckToken({BearerToken(Header(context_, "authorization"))});
  if (token.ok()) {
    record_.caller.token = *token;
    awaits_request_ = true;
    AwaitClient();
    StartRead(&request_);
  } else {
    End(token.status());
  }
  open_calls_.Add(*this, peer_);
}

void Call::OnReadDone(bool ok) {
  if (!awaits_request_.exchange(false)) return;
  if (stop_.stop_requested() || context_.IsCancelled()) return End(absl::CancelledError());
  if (!ok) return End(absl::InvalidArgumentError("the call must have a request, of at most 2 MiB"));
  set_deadline(Clock::time_point::max());
  Serve();
}

bool Call::TakeRequest(Message& request) {
  absl::Status status = ParseRequest(request_, request);
  if (status.ok()) status = CheckFieldsAreKnown(request);
  if (!status.ok()) EndWithoutRetry(status);
  return status.ok();
}

void Call::HoldPlanning(std::unique_ptr<OpenRequest> planning) {
  planning_ = std::move(planning);
  stop_planning_.emplace(stop_.get_token(), [this] { planning_->Cancel(); });
}

void Call::Hold(std::unique_ptr<OpenRequest> work) {
  work_ = std::move(work);
  stop_work_.emplace(stop_.get_token(), [this] { work_->Cancel(); });
}

void Call::Send(const Message& message) {
  if (record_.sent_bytes == 0) context_.AddInitialMetadata(kRequestId, record_.id_text());
  Serialize(message);
  AwaitClient();
  StartWrite(&reply_);
}

void Call::OnWriteDone(bool ok) {
  if (!ok) return End(absl::CancelledError());
  NoteRead();
  if (sent_last_) return End(absl::OkStatus());
  set_deadline(Clock::time_point::max());
  OnSent();
}

void Call::Reply(const Message& message) {
  if (record_.sent_bytes > 0 && Clock::now() - record_.start > kBriefCall) {
    backlog_ = Backlog(peer_);
  }
  Serialize(message);
  AwaitClient();
  SendLastAfterBacklog(0);
}

// gRPC closes a retired connection as soon as the kernel has taken the end of its last call. The
// client's next ping or window update then draws a reset, and all that has not arrived is lost.
void Call::SendLastAfterBacklog(int64_t bytes_at_last_look) {
  const int64_t bytes = backlog_.bytes_left();
  if (bytes == 0 || stop_.stop_requested()) return SendLast();
  if (bytes < bytes_at_last_look) NoteRead();
  grpc_event_engine::experimental::GetDefaultEventEngine()->RunAfter(
      kBacklogLookPeriod, [this, bytes] { SendLastAfterBacklog(bytes); });
}

// To gRPC's idle timer, a call is over once it has its status, though its reply may still be
// queued. So now and then a status waits for its reply to leave, which costs a write but keeps the
// connection.
void Call::SendLast() {
  sent_last_ = true;
  const size_t bytes = reply_.Length();
  if (CountReply(bytes) % kBytesBetweenLateStatuses < bytes) return StartWrite(&reply_);
  StartWriteAndFinish(&reply_, {}, grpc::Status::OK);
}

void Call::End(absl::Status status) {
  if (absl::IsCancelled(status) && aborted_) status = ShuttingDown();
  if (absl::IsResourceExhausted(status)) {
    context_.AddTrailingMetadata("grpc-retry-pushback-ms", kRetryPushbackMs);
  }
  EndWithoutRetry(status);
}

void Call::EndWithoutRetry(const absl::Status& status) {
  record_.status = status.raw_code();
  record_.NoteReason(status.message());
  AwaitClient();
  // Abseil's codes are gRPC's.
  Finish({static_cast<grpc::StatusCode>(status.code()), std::string(status.message())});
}

void Call::OnOverdue(Clock::time_point last_read) {
  if (awaits_request_.exchange(false)) {
    return End(absl::DeadlineExceededError(
        "the request took longer to arrive than the server's --idle-timeout"));
  }
  const Duration idle = service_.connections.idle_timeout();
  if (Clock::now() < std::min(last_read + idle, latest_turn_.load())) return;
  // No status can pass a message that the client does not read.
  cut_ = true;
  context_.TryCancel();
}

void Call::Abort() {
  aborted_ = true;
  if (awaits_request_.exchange(false)) return End(ShuttingDown());
  stop_.request_stop();
}

void Call::OnDone() {
  const bool cancelled = context_.IsCancelled();
  if (!cancelled) NoteRead();
  open_calls_.Remove(*this);
  Lock lock(starting_);
  lock.unlock();
  stop_planning_.reset();
  stop_work_.reset();
  if (cut_) {
    record_.status = grpc::DEADLINE_EXCEEDED;
    record_.reason = kReadTooSlowly;
  } else if (!record_.failed() && cancelled) {
    record_.status = grpc::CANCELLED;
  }
  if (record_.failed() && work_) record_.vain_wait = work_->waited();
  if (record_.status == grpc::DEADLINE_EXCEEDED && planning_ && !work_) {
    record_.vain_wait = planning_->waited();
  }
  service_.Record(record_);
  delete this;
}

void Call::AwaitClient() {
  const Clock::time_point idle_end = Clock::now() + service_.connections.idle_timeout();
  latest_turn_ = std::min(latest_end_, idle_end + service_.engine.options().tile_timeout);
  set_deadline(std::min(latest_end_, idle_end));
}

void Call::Serialize(const Message& message) {
  bool owned = false;
  reply_.Clear();
  grpc::SerializationTraits<Message>::Serialize(message, &reply_, &owned);
  record_.sent_bytes += static_cast<int64_t>(reply_.Length());
}

}  // namespace mandel::rpc
