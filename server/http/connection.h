// One client's connection. It answers requests one at a time, in order:
//
//   awaiting a head (and body) -> planning -> rendering <-> sending -> awaiting a head,
//                                                                   or lingering -> closed
//
// While it renders it keeps reading, since only that shows that the client has gone. A client that
// closes just its sending half looks the same: it still gets the replies that need no render.
//
// Not thread-safe: it lives on the one thread that runs its socket's io_context, and the engine's
// callbacks are posted there. Its pending operations keep it alive.

#ifndef MANDEL_SERVER_HTTP_CONNECTION_H_
#define MANDEL_SERVER_HTTP_CONNECTION_H_

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/http/message.h"
#include "server/http/router.h"
#include "server/http/socket.h"
#include "server/http/transport.h"
#include "server/http/wire.h"
#include "server/service.h"

namespace mandel::http {

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  // What all connections of a port share. It must outlive them.
  struct Context {
    Service& service;
    const Router& router;
    Headers common_headers;
    bool uses_tls;
  };

  Connection(Socket socket, const Context& context, std::function<void(Connection&)> on_close);

  // Call one of these, once. Refuse sends `reply` without waiting for a request, and closes.
  void Serve();
  void Refuse(Reply reply);

  // Makes the next reply the last. If no request is under way or likely, it closes.
  void Drain();
  // Stops the work, and says why if the reply has not begun.
  void Abort();
  // Closes at once, and cancels the work.
  void Close();

 private:
  enum class State : uint8_t {
    kAwaitingHead,
    kAwaitingBody,
    kPlanning,
    kRendering,
    kSending,
    kLingering,
    kClosed
  };

  bool awaits_engine() const { return state_ == State::kPlanning || state_ == State::kRendering; }

  void AwaitRequest(Duration patience);
  void Read();
  void OnRead(const boost::system::error_code& error, size_t bytes);
  void OnReadError(const boost::system::error_code& error);
  void TakeRequest();
  void BeginRecord(std::string_view forwarded_for);

  void AwaitBody(const Upload& upload);
  void TakeBody();

  void Defer(Deferred deferred);
  auto ProgressPoster() const;
  void StartSurvey(SurveyOrder<Decision> order);
  void OnDecision(absl::StatusOr<Decision> decision);
  void Act(Decision decision);
  void StartTile(Order order);
  void OnTile(const absl::StatusOr<Tile>& tile);
  void StartFrame(Order order);
  void ReadPiece();
  void OnPiece(absl::StatusOr<Piece> piece);
  void StartSearch(SearchPlan plan);
  void OnMinibrot(const absl::StatusOr<Minibrot>& minibrot);
  void AwaitRender();
  void CancelRender();
  void FailRender(const absl::Status& status);
  void DropWork();
  void EndRecord();
  // Returns a callback for the engine, which calls `handler` on this connection's thread.
  template <class Handler>
  auto OnThisThread(Handler handler);

  void Send(Reply reply);
  void AppendHead(const Reply& reply);
  void Write();
  void OnWritten(const boost::system::error_code& error, size_t bytes);
  void FinishReply();
  // Ends the connection between replies, and calls `then` once the client has been told.
  void HangUp(void (Connection::*then)());
  void Linger();
  // Closes in the middle of a request, and records why.
  void Cut(int status, std::string_view reason);

  void CloseAt(Clock::time_point time);
  void WatchDeadline();

  Transport transport_;
  const Context& context_;
  Service& service_;
  const std::string peer_;
  const std::function<void(Connection&)> on_close_;
  State state_ = State::kAwaitingHead;
  bool takes_requests_ = true;
  bool draining_ = false;
  bool aborted_ = false;
  // A reply that begins after this is the last.
  const Clock::time_point old_from_;

  std::array<char, 4096> received_;
  bool reading_ = false;
  bool input_ended_ = false;
  RequestReader reader_;
  std::optional<Clock::time_point> silent_since_;  // While no byte of the next request has come.
  std::optional<RequestRecord> record_;            // Of the request under way.
  std::shared_ptr<Watch> watch_;                   // The same, if it has one.

  Upload upload_;
  Admission::Reservation room_for_body_;

  // It holds its share of the engine's memory until the reply has been sent.
  std::unique_ptr<OpenRequest> work_;
  PictureStream* frame_ = nullptr;          // The same, if it is a frame.
  std::optional<Headers> picture_headers_;  // Until they are sent.
  bool more_pieces_ = false;

  Framing framing_;
  ReplyWriter writer_;
  std::string prefix_;  // A head, the start of a chunk, or both.
  std::shared_ptr<const std::string> body_;
  Transport::Buffers unsent_;  // Of prefix_, body_ and a chunk's end.

  // However steadily the client reads, its reply must have been sent by then.
  Clock::time_point reply_deadline_;
  // The timer is set no later than the deadline, so that moving the deadline on costs nothing.
  Clock::time_point deadline_;
  Timer timer_;
};

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_CONNECTION_H_
