#include "server/http/connection.h"

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <chrono>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "formats/schema.h"
#include "server/access/client_address.h"
#include "server/http/replies.h"

namespace mandel::http {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

// Closing a socket that has unread input resets it, which can destroy the reply on its way. So
// after the last reply, input is discarded until the client closes, or for this long.
constexpr Duration kLingerTime = std::chrono::seconds(2);

// A client that has just connected, or just had a reply, may have a request on its way. A draining
// server waits this long for it.
constexpr Duration kLastRequestTime = std::chrono::seconds(1);

}  // namespace

Connection::Connection(Socket socket, const Context& context,
                       std::function<void(Connection&)> on_close)
    : transport_(std::move(socket),
                 context.uses_tls ? context.service.credentials.tls()->context.get() : nullptr),
      context_(context),
      service_(context.service),
      peer_(transport_.peer()),
      on_close_(std::move(on_close)),
      old_from_(Clock::now() + service_.connections.max_age),
      writer_(context.common_headers),
      timer_(transport_.executor(), Clock::time_point::max()) {}

void Connection::Serve() { AwaitRequest(service_.connections.idle_timeout()); }

void Connection::Refuse(Reply reply) {
  takes_requests_ = false;
  framing_ = {.omit_body = reader_.is_head()};
  BeginRecord("");
  Send(std::move(reply));
}

void Connection::Drain() {
  draining_ = true;
  if (silent_since_ && !transport_.has_input()) {
    CloseAt(std::min(deadline_, *silent_since_ + kLastRequestTime));
  }
}

void Connection::Abort() {
  aborted_ = true;
  if (awaits_engine()) return CancelRender();
  if (state_ == State::kAwaitingBody) return Send(ErrorReply(ShuttingDown()));
  if (state_ == State::kAwaitingHead) HangUp(&Connection::Close);
}

void Connection::Close() {
  if (std::exchange(state_, State::kClosed) == State::kClosed) return;
  if (record_) {
    if (!record_->failed()) record_->status = aborted_ ? 503 : kClientLeft;
    EndRecord();
  }
  timer_.cancel();
  on_close_(*this);
  transport_.Close();
}

// Requests.

void Connection::AwaitRequest(Duration patience) {
  const Clock::time_point now = Clock::now();
  if (!reader_.has_begun()) silent_since_ = now;
  CloseAt(now + (silent_since_ ? patience : service_.connections.idle_timeout()));
  if (draining_) Drain();
  TakeRequest();
}

void Connection::Read() {
  if (std::exchange(reading_, true)) return;
  transport_.ReadSome(asio::buffer(received_),
                      std::bind_front(&Connection::OnRead, shared_from_this()));
}

void Connection::OnRead(const error_code& error, size_t bytes) {
  reading_ = false;
  if (state_ == State::kClosed) return;
  if (error) return OnReadError(error);
  if (state_ == State::kAwaitingHead) {
    // The whole head has one time limit, so that sending it slowly gains nothing.
    if (std::exchange(silent_since_, std::nullopt)) {
      CloseAt(Clock::now() + service_.connections.idle_timeout());
    }
    reader_.Append({received_.data(), bytes});
    return TakeRequest();
  }
  if (state_ == State::kAwaitingBody) {
    reader_.Append({received_.data(), bytes});
    return TakeBody();
  }
  // Pipelined requests wait their turn. If there are too many to hold, this reply is the last, and
  // the client must send the rest again.
  if (reader_.unread_bytes() >= kMaxHeadBytes) takes_requests_ = false;
  if (takes_requests_) reader_.Append({received_.data(), bytes});
  if (state_ != State::kSending) Read();
}

void Connection::OnReadError(const error_code& error) {
  if (Transport::IsPlainHttp(error)) {
    transport_.DropTls();
    return Refuse(TextReply(400, "this port speaks TLS: use https://"));
  }
  if (Transport::IsTlsError(error) && state_ == State::kAwaitingHead) {
    BeginRecord("");
    record_->status = 400;
    record_->reason = absl::StrCat("TLS failed: ", error.message());
    // The alert that tells the client why has been sent.
    takes_requests_ = false;
    transport_.DropTls();
    return FinishReply();
  }
  if (error != asio::error::eof || state_ == State::kLingering) return Close();
  input_ended_ = true;
  if (state_ == State::kAwaitingHead) return HangUp(&Connection::Close);
  if (state_ == State::kAwaitingBody) return TakeBody();
  if (state_ != State::kPlanning) CancelRender();
}

void Connection::TakeRequest() {
  state_ = State::kAwaitingHead;
  auto next = reader_.Next();
  if (std::holds_alternative<RequestReader::NeedMore>(next)) {
    return input_ended_ ? HangUp(&Connection::Close) : Read();
  }
  if (Reply* refusal = std::get_if<Reply>(&next)) return Refuse(std::move(*refusal));
  auto& [request, framing] = std::get<RequestReader::Head>(next);
  request.over_tls = context_.uses_tls;
  framing_ = framing;
  BeginRecord(request.forwarded_for);
  auto [route, outcome, token, watch] = context_.router.Decide(request);
  watch_ = std::move(watch);
  record_->route = route;
  record_->caller.token = token;
  if (const auto* upload = std::get_if<Upload>(&outcome)) return AwaitBody(*upload);
  if (auto* deferred = std::get_if<Deferred>(&outcome)) return Defer(std::move(*deferred));
  if (auto* order = std::get_if<SurveyOrder<Decision>>(&outcome))
    return StartSurvey(std::move(*order));
  Act(std::get<Decision>(std::move(outcome)));
}

void Connection::AwaitBody(const Upload& upload) {
  auto room =
      service_.engine.Reserve(static_cast<int64_t>(upload.bytes), {record_->caller, Lane::kFrame});
  if (!room.ok()) return Send(ErrorReply(room.status()));
  room_for_body_ = *std::move(room);
  upload_ = upload;
  state_ = State::kAwaitingBody;
  CloseAt(Clock::now() + service_.connections.idle_timeout());
  TakeBody();
}

void Connection::TakeBody() {
  if (reader_.unread_bytes() < upload_.bytes) {
    return input_ended_ ? Send(TextReply(400, "the body is shorter than its Content-Length"))
                        : Read();
  }
  room_for_body_ = {};
  Defer(upload_.with_body(reader_.TakeBody(upload_.bytes)));
}

void Connection::BeginRecord(std::string_view forwarded_for) {
  const ConnectionOptions& options = service_.connections;
  silent_since_.reset();
  record_ = {.caller = {ClientAddress(peer_, forwarded_for, options.proxies)}};
  reply_deadline_ =
      record_->start + service_.engine.options().tile_timeout + options.idle_timeout();
}

void Connection::EndRecord() {
  DropWork();
  room_for_body_ = {};
  service_.Record(*record_);
  record_.reset();
  watch_ = nullptr;
}

// Renders.

template <class Handler>
auto Connection::OnThisThread(Handler handler) {
  // The guard keeps the thread running, and so its io_context alive, until the post has returned.
  return [self = shared_from_this(), handler,
          guard = asio::make_work_guard(transport_.executor())](auto result) mutable {
    asio::post(guard.get_executor(),
               [self = std::move(self), handler, result = std::move(result)]() mutable {
                 if (self->state_ != State::kClosed) std::invoke(handler, self, std::move(result));
               });
  };
}

void Connection::Defer(Deferred deferred) {
  work_ = service_.engine.Prepare<Decision>(std::move(deferred.decide), deferred.request_bytes,
                                            OnThisThread(&Connection::OnDecision),
                                            {record_->caller, deferred.lane});
  // Not cancelled for a client that has stopped sending, since the reply may need no render.
  state_ = State::kPlanning;
}

auto Connection::ProgressPoster() const {
  return [weak = std::weak_ptr(watch_)](const schema::Message& progress) {
    if (const auto watch = weak.lock()) watch->Post(schema::JsonText(progress));
  };
}

void Connection::StartSurvey(SurveyOrder<Decision> order) {
  order.on_progress = ProgressPoster();
  reply_deadline_ = record_->start + service_.engine.options().frame_timeout +
                    service_.connections.idle_timeout();
  work_ = service_.engine.RunSurvey<Decision>(
      std::move(order), OnThisThread(&Connection::OnDecision), record_->caller);
  AwaitRender();
}

void Connection::OnDecision(absl::StatusOr<Decision> decision) {
  if (absl::IsCancelled(decision.status()) || absl::IsDeadlineExceeded(decision.status())) {
    return FailRender(decision.status());
  }
  work_ = nullptr;
  Act(decision.ok() ? *std::move(decision) : ErrorReply(decision.status()));
}

void Connection::Act(Decision decision) {
  if (Reply* reply = std::get_if<Reply>(&decision)) return Send(std::move(*reply));
  if (auto* search = std::get_if<SearchPlan>(&decision)) return StartSearch(std::move(*search));
  Order& order = std::get<Order>(decision);
  order.lane == Lane::kTile ? StartTile(std::move(order)) : StartFrame(std::move(order));
}

void Connection::StartTile(Order order) {
  picture_headers_ = std::move(order.headers);
  work_ = service_.engine.RenderTile(std::move(order.plan), OnThisThread(&Connection::OnTile),
                                     record_->caller);
  AwaitRender();
}

void Connection::OnTile(const absl::StatusOr<Tile>& tile) {
  if (!tile.ok()) return FailRender(tile.status());
  record_->NoteRender(tile->report);
  Send(TileReply(*std::exchange(picture_headers_, std::nullopt), *tile));
}

void Connection::StartFrame(Order order) {
  if (framing_.omit_body) return Send({.headers = std::move(order.headers)});
  auto frame = service_.engine.RenderFrame(std::move(order.plan), record_->caller);
  if (!frame.ok()) return Send(ErrorReply(frame.status()));
  frame_ = frame->get();
  work_ = *std::move(frame);
  reply_deadline_ = record_->start + service_.engine.options().frame_timeout +
                    service_.connections.idle_timeout();
  picture_headers_ = std::move(order.headers);
  ReadPiece();
}

void Connection::ReadPiece() {
  frame_->Read(OnThisThread(&Connection::OnPiece));
  AwaitRender();
}

void Connection::OnPiece(absl::StatusOr<Piece> piece) {
  if (!piece.ok()) return FailRender(piece.status());
  if (watch_) {
    watch_->Post(absl::StrCat(R"({"progress": )", piece->progress, R"(, "reference_steps": )",
                              piece->reference_steps, "}"));
  }
  if (piece->bytes.empty()) return ReadPiece();
  prefix_.clear();
  // The head waits for the first bytes, so that an early failure still gets its status.
  if (picture_headers_) {
    framing_.keep_alive &= framing_.chunks;
    AppendHead({.headers = *std::exchange(picture_headers_, std::nullopt)});
    transport_.ResetOnClose(true);
  }
  more_pieces_ = !piece->report;
  if (piece->report) record_->NoteRender(*piece->report);
  body_ = std::make_shared<std::string>(std::move(piece->bytes));
  if (framing_.chunks) AppendChunkStart(body_->size(), prefix_);
  const std::string_view suffix = framing_.chunks ? ChunkEnd(!more_pieces_) : "";
  unsent_ = {asio::buffer(prefix_), asio::buffer(*body_), asio::buffer(suffix)};
  Write();
}

void Connection::StartSearch(SearchPlan plan) {
  work_ = service_.engine.FindMinibrot(std::move(plan), OnThisThread(&Connection::OnMinibrot),
                                       record_->caller, ProgressPoster());
  AwaitRender();
}

void Connection::OnMinibrot(const absl::StatusOr<Minibrot>& minibrot) {
  minibrot.ok() ? Send(JsonReply(schema::JsonText(*minibrot))) : FailRender(minibrot.status());
}

void Connection::AwaitRender() {
  state_ = State::kRendering;
  input_ended_ || aborted_ ? CancelRender() : Read();
}

// A result that is already on its way, such as a cached tile, still arrives.
void Connection::CancelRender() {
  if (work_) work_->Cancel();
}

void Connection::FailRender(const absl::Status& status) {
  if (absl::IsCancelled(status) && !aborted_) return Close();
  Reply reply = ErrorReply(absl::IsCancelled(status) ? ShuttingDown() : status);
  const bool head_was_sent = frame_ != nullptr && !picture_headers_;
  if (head_was_sent) return Cut(reply.status, *reply.body);
  DropWork();
  Send(std::move(reply));
}

void Connection::DropWork() {
  if (work_ && (awaits_engine() || record_->failed())) record_->vain_wait = work_->waited();
  frame_ = nullptr;
  work_ = nullptr;
}

// Replies.

void Connection::Send(Reply reply) {
  prefix_.clear();
  AppendHead(reply);
  if (record_->failed()) record_->NoteReason(*reply.body);
  body_ = framing_.omit_body ? nullptr : std::move(reply.body);
  unsent_ = {asio::buffer(prefix_), body_ ? asio::buffer(*body_) : asio::const_buffer()};
  Write();
}

void Connection::AppendHead(const Reply& reply) {
  framing_.keep_alive &= takes_requests_ && !draining_ && Clock::now() < old_from_;
  record_->status = reply.status;
  writer_.AppendHead(reply, framing_, record_->id, prefix_);
}

// Not asio::async_write, which hides the progress that shows a slow client to be alive.
void Connection::Write() {
  state_ = State::kSending;
  CloseAt(std::min(reply_deadline_, Clock::now() + service_.connections.idle_timeout()));
  transport_.WriteSome(unsent_, std::bind_front(&Connection::OnWritten, shared_from_this()));
}

void Connection::OnWritten(const error_code& error, size_t bytes) {
  if (error || state_ == State::kClosed) return Close();
  for (asio::const_buffer& part : unsent_) {
    const size_t sent = std::min(bytes, part.size());
    part += sent;
    bytes -= sent;
  }
  if (asio::buffer_size(unsent_) > 0) return Write();
  if (body_) record_->sent_bytes += std::ssize(*body_);
  body_ = nullptr;
  more_pieces_ ? ReadPiece() : FinishReply();
}

void Connection::FinishReply() {
  if (frame_ != nullptr) transport_.ResetOnClose(false);
  EndRecord();
  takes_requests_ &= framing_.keep_alive;
  // Idle connections must not fill the port.
  const ConnectionOptions& options = service_.connections;
  const bool crowded = service_.http_connections > options.max_connections / 4 * 3;
  if (takes_requests_) {
    return AwaitRequest(crowded ? std::min(options.idle_timeout(), options.keep_alive())
                                : options.keep_alive());
  }
  HangUp(input_ended_ ? &Connection::Close : &Connection::Linger);
}

void Connection::HangUp(void (Connection::*then)()) {
  state_ = State::kLingering;
  takes_requests_ = false;
  silent_since_.reset();
  CloseAt(Clock::now() + service_.connections.idle_timeout());
  transport_.EndTls(std::bind_front(then, shared_from_this()));
}

void Connection::Linger() {
  if (state_ == State::kClosed) return;
  transport_.EndSending();
  CloseAt(Clock::now() + kLingerTime);
  Read();
}

void Connection::Cut(int status, std::string_view reason) {
  if (record_) {
    record_->status = status;
    record_->NoteReason(reason);
  }
  Close();
}

// Time limits. The time spent rendering is the engine's to limit.

void Connection::CloseAt(Clock::time_point time) {
  deadline_ = time;
  if (deadline_ < timer_.expiry()) WatchDeadline();
}

void Connection::WatchDeadline() {
  timer_.expires_at(deadline_);
  timer_.async_wait([this, self = shared_from_this()](const error_code& cancelled) {
    if (cancelled || state_ == State::kClosed) return;
    timer_.expires_at(Clock::time_point::max());
    if (awaits_engine()) return;
    if (Clock::now() < deadline_) return WatchDeadline();
    if (state_ == State::kAwaitingBody) return Send(TextReply(408, "the body came too slowly"));
    state_ == State::kAwaitingHead ? HangUp(&Connection::Close) : Cut(408, kReadTooSlowly);
  });
}

}  // namespace mandel::http
