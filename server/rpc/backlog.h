// The bytes that gRPC had handed to the kernel for one client at some moment, and how many of them
// have yet to arrive. gRPC has no interface for either, nor for which socket it uses, so this alone
// looks for the socket in /proc/self/fd. It only reads, and owns nothing.

#ifndef MANDEL_SERVER_RPC_BACKLOG_H_
#define MANDEL_SERVER_RPC_BACKLOG_H_

#include <cstdint>

#include "server/access/client_address.h"

namespace mandel::rpc {

class Backlog {
 public:
  // An empty one.
  Backlog() = default;

  // It looks through all of the process's open files. It is empty if every byte is already on its
  // way.
  explicit Backlog(SocketEnd peer);

  // Those that the peer has not acknowledged, or 0 once the socket is closed.
  int64_t bytes_left() const;

 private:
  SocketEnd peer_;
  int socket_ = -1;
  int64_t end_ = 0;  // Counted from the connection's first byte.
};

}  // namespace mandel::rpc

#endif  // MANDEL_SERVER_RPC_BACKLOG_H_
