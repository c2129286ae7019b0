// Serves an engine over gRPC, with standard health checking and reflection. Those two need no
// token. It closes a connection for which there is no room at once.

#ifndef MANDEL_SERVER_RPC_RPC_SERVER_H_
#define MANDEL_SERVER_RPC_RPC_SERVER_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/service.h"

namespace mandel::rpc {

class Server {
 public:
  // The service must outlive the server.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const std::string& host, int port,
                                                       Service& service);
  ~Server();

  // The port in use, which matters when port 0 was asked for.
  int port() const;

  // Makes health checks say NOT_SERVING from now on. Calls are still served.
  void FailHealthChecks();

  // Refuses new calls, waits up to `grace` for open ones, and then fails them with UNAVAILABLE.
  void Stop(Duration grace);

 private:
  // Keeps gRPC's headers, which are slow to compile, out of this one.
  struct Parts;
  explicit Server(std::unique_ptr<Parts> parts);

  const std::unique_ptr<Parts> parts_;
};

}  // namespace mandel::rpc

#endif  // MANDEL_SERVER_RPC_RPC_SERVER_H_
