#include "server/http/http_server.h"

#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/packaged_task.hpp>
#include <boost/asio/post.hpp>
#include <chrono>
#include <deque>
#include <future>
#include <unordered_set>
#include <utility>
#include <vector>

#include "absl/log/absl_log.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "program/status_macros.h"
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
// So many are accepted at a time, and then the connections of the same thread get their turn.
constexpr int kAcceptBatch = 16;
// Accepting fails when file descriptors run out, and would fail again at once.
constexpr Duration kPauseAfterAcceptError = std::chrono::milliseconds(100);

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

// The listening socket lives on the first loop, and deals connections to all of them in turn.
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

  absl::Status Listen(std::string_view host, int port) {
    try {
      const std::string_view name = absl::StripSuffix(absl::StripPrefix(host, "["), "]");
      const tcp::endpoint endpoint =
          *tcp::resolver(home()).resolve(name, absl::StrCat(port), tcp::resolver::passive).begin();
      acceptor_ = tcp::acceptor(home(), endpoint);
      acceptor_.non_blocking(true);
      // Otherwise Asio hides an aborted connection by waiting for the next, non-blocking or not.
      acceptor_.set_option(tcp::acceptor::enable_connection_aborted(true));
      port_ = acceptor_.local_endpoint().port();
    } catch (const boost::system::system_error& error) {
      const bool in_use = error.code() == asio::error::address_in_use;
      return absl::UnavailableError(
          absl::StrCat("cannot listen on ", host, ":", port, ": ",
                       in_use ? "the port is in use" : error.code().message(),
                       ". Choose another with ", admin_ ? "--admin-listen" : "--http-listen"));
    }
    asio::post(home(), [this] { AwaitConnections(); });
    return absl::OkStatus();
  }

  void Stop(Duration grace) {
    if (std::exchange(stopped_, true)) return;
    const Clock::time_point deadline = Clock::now() + grace;
    asio::post(home(), std::packaged_task<void()>([this] { StopAccepting(); })).wait();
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
  asio::io_context& home() { return loops_.front().io; }

  void AwaitConnections() {
    acceptor_.async_wait(tcp::acceptor::wait_read, [this](const error_code&) {
      if (acceptor_.is_open() && Accept(kAcceptBatch)) AwaitConnections();
    });
  }

  // Admits up to `most` waiting connections. Returns false if it has paused for an error.
  bool Accept(int most) {
    for (int i = 0; i < most; ++i) {
      Loop& loop = loops_[accepted_ % loops_.size()];
      error_code error;
      Socket socket = acceptor_.accept(loop.io, error);
      if (error == asio::error::would_block) break;
      if (error == asio::error::connection_aborted) continue;
      if (error) {
        PauseAccepting(error);
        return false;
      }
      ++accepted_;
      Admit(std::move(socket), loop);
    }
    return true;
  }

  void PauseAccepting(const error_code& error) {
    ABSL_LOG_EVERY_N_SEC(WARNING, 10) << "Cannot accept an HTTP connection: " << error.message();
    pause_.expires_after(kPauseAfterAcceptError);
    pause_.async_wait([this](const error_code&) {
      if (acceptor_.is_open()) AwaitConnections();
    });
  }

  void StopAccepting() {
    // Clients whose connections wait in the kernel believe themselves accepted.
    if (acceptor_.is_open()) Accept(tcp::acceptor::max_listen_connections);
    error_code ignored;
    acceptor_.close(ignored);
    pause_.cancel();
  }

  void Admit(Socket socket, Loop& loop) {
    const bool has_room = served_ < max_connections_;
    if (!has_room && refused_ >= kMaxRefusals) return;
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
  tcp::acceptor acceptor_{home()};
  Timer pause_{home()};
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
