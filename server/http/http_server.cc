#include "server/http/http_server.h"

#include <unistd.h>

#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <deque>
#include <future>
#include <unordered_set>
#include <utility>
#include <vector>

#include "program/status_macros.h"
#include "server/access/acceptor.h"
#include "server/http/connection.h"
#include "server/http/replies.h"
#include "server/http/router.h"

namespace mandel::http {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

// A refusal holds its connection until the client has read it. Past this many, they just close.
constexpr int kMaxRefusals = 256;
// Enough for probes and scrapers, however full the other ports are.
constexpr int kMaxAdminConnections = 256;

// A thread and its connections. Each connection stays on one, so none needs a lock or a strand.
struct Loop {
  // Calls `action` for each connection, on the loop's thread.
  void PostToAll(void (Connection::*action)()) {
    asio::post(io, [this, action] {
      // Closing a connection takes it out of the set.
      for (Connection* connection : std::vector(connections.begin(), connections.end())) {
        (connection->*action)();
      }
    });
  }

  asio::io_context io{1};
  asio::executor_work_guard<Executor> keep_running{io.get_executor()};
  std::unordered_set<Connection*> connections;
  std::future<void> thread = std::async(std::launch::async, [this] { io.run(); });
};

}  // namespace

// It deals connections to the loops in turn.
class Server::Listener {
 public:
  Listener(const Options& options, Service& service)
      : admin_(options.routes == Routes::kAdminOnly),
        router_(options, service),
        context_{service, router_, CommonHeaders(options.cors_origin),
                 !admin_ && service.credentials.tls() != nullptr},
        max_connections_(admin_ ? kMaxAdminConnections : service.connections.max_connections),
        served_(admin_ ? admin_served_ : service.http_connections),
        loops_(options.threads) {}

  ~Listener() { Stop({}); }

  absl::Status Listen(const std::string& host, int port) {
    ASSIGN_OR_RETURN(acceptor_, Acceptor::Listen({admin_ ? "--admin-listen" : "--http-listen", host,
                                                  port, max_connections_}));
    port_ = acceptor_->port();
    acceptor_->Start([this](int socket, bool has_room) { Admit(socket, has_room); });
    return absl::OkStatus();
  }

  void Stop(Duration grace) {
    if (std::exchange(stopped_, true)) return;
    const Clock::time_point deadline = Clock::now() + grace;
    acceptor_ = nullptr;
    for (Loop& loop : loops_) {
      loop.PostToAll(&Connection::Drain);
      loop.keep_running.reset();
    }
    for (const Loop& loop : loops_) loop.thread.wait_until(deadline);
    for (Loop& loop : loops_) loop.PostToAll(&Connection::Abort);
    const Clock::time_point end = Clock::now() + kLastWordsTime;
    for (const Loop& loop : loops_) loop.thread.wait_until(end);
    for (Loop& loop : loops_) loop.PostToAll(&Connection::Close);
    for (const Loop& loop : loops_) loop.thread.wait();
  }

  int port() const { return port_; }

 private:
  void Admit(int file, bool has_room) {
    Loop& loop = loops_[accepted_++ % loops_.size()];
    Socket socket(loop.io);
    error_code error;
    // Asio uses the protocol only to open sockets.
    if (has_room || refused_ < kMaxRefusals) socket.assign(tcp::v6(), file, error);
    if (!socket.is_open()) return void(close(file));
    std::atomic<int>& count = has_room ? served_ : refused_;
    ++count;
    asio::post(loop.io, [this, &loop, &count, has_room, socket = std::move(socket)]() mutable {
      const auto connection = std::make_shared<Connection>(std::move(socket), context_,
                                                           [&loop, &count](Connection& closed) {
                                                             loop.connections.erase(&closed);
                                                             --count;
                                                           });
      loop.connections.insert(connection.get());
      if (has_room) return connection->Serve();
      connection->Refuse(ErrorReply(absl::ResourceExhaustedError(
          "the server is busy: it has too many connections (--max-connections)")));
    });
  }

  const bool admin_;
  const Router router_;
  const Connection::Context context_;
  const int max_connections_;
  std::atomic<int> admin_served_ = 0;  // Connections open now, as are the next two.
  std::atomic<int>& served_;
  std::atomic<int> refused_ = 0;
  std::deque<Loop> loops_;
  std::unique_ptr<Acceptor> acceptor_;
  size_t accepted_ = 0;
  int port_ = 0;
  bool stopped_ = false;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const std::string& host, int port,
                                                      const Options& options, Service& service) {
  auto listener = std::make_unique<Listener>(options, service);
  RETURN_IF_ERROR(listener->Listen(host, port));
  return std::unique_ptr<Server>(new Server(std::move(listener)));
}

Server::Server(std::unique_ptr<Listener> listener) : listener_(std::move(listener)) {}

Server::~Server() = default;

int Server::port() const { return listener_->port(); }

void Server::Stop(Duration grace) { listener_->Stop(grace); }

}  // namespace mandel::http
