// Holds a port to its most connections without letting one address keep others out. A lone address
// may have them all. But once the port is full, a newcomer displaces the latest connection of the
// address that has most, if that leaves the two more nearly equal. Not thread-safe.
//
// gRPC does not say when it closes a socket, so this asks the kernel. It owns no socket.

#ifndef MANDEL_SERVER_ACCESS_CONNECTION_LIMIT_H_
#define MANDEL_SERVER_ACCESS_CONNECTION_LIMIT_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "server/clock.h"

namespace mandel {

class ConnectionLimit {
 public:
  explicit ConnectionLimit(int most) : most_(most) {}

  // Whether there is room for a socket that has just been accepted from `address`.
  bool Admit(int socket, const std::string& address);

 private:
  struct Connection {
    int socket = -1;
    uint64_t inode = 0;  // Which tells it from a later socket with the same number.
  };

  void ForgetClosed();
  bool MakeRoomFor(const std::string& address);

  const int most_;
  std::map<std::string, std::vector<Connection>> by_address_;  // The latest last.
  int count_ = 0;                                              // Some may have been closed.
  Clock::time_point next_look_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ACCESS_CONNECTION_LIMIT_H_
