// Listens on a TCP port for either protocol, and accepts its connections on a thread of its own.

#ifndef MANDEL_SERVER_ACCESS_ACCEPTOR_H_
#define MANDEL_SERVER_ACCESS_ACCEPTOR_H_

#include <poll.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "server/access/connection_limit.h"

namespace mandel {

class Acceptor {
 public:
  struct Options {
    std::string_view flag;  // That named the port, for errors.
    std::string host;       // A name stands for each of its addresses.
    int port = 0;
    int max_connections = 1;
    // Whether 0.0.0.0 takes IPv6 too, as gRPC's own listener does.
    bool any_means_both = false;
  };
  // It must not block. It owns the socket, which does not block either and has no delay. Without
  // room, it should close it soon.
  using OnConnection = std::function<void(int socket, bool has_room)>;

  static absl::StatusOr<std::unique_ptr<Acceptor>> Listen(const Options& options);
  // Accepts the connections that wait in the kernel, since their clients believe themselves
  // accepted, and closes the port.
  ~Acceptor();

  void Start(OnConnection on_connection);

  // The port in use, which matters when port 0 was asked for.
  int port() const { return port_; }

 private:
  explicit Acceptor(const Options& options)
      : port_(options.port), limit_(options.max_connections) {}

  int Bind(const std::string& host, bool both);
  void Run();
  bool AcceptAll(int listener);

  int port_;
  std::vector<pollfd> files_;  // An event that stops the thread, and then the listeners.
  ConnectionLimit limit_;
  OnConnection on_connection_;
  std::jthread thread_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ACCESS_ACCEPTOR_H_
