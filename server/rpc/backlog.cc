#include "server/rpc/backlog.h"

#include <linux/sockios.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

namespace mandel::rpc {
namespace {

// Nothing, unless `file` is a socket that is connected to `peer`.
std::optional<tcp_info> StateOf(int file, const SocketEnd& peer) {
  if (RemoteEnd(file) != peer) return std::nullopt;
  tcp_info state = {};
  socklen_t size = sizeof state;
  if (getsockopt(file, IPPROTO_TCP, TCP_INFO, &state, &size) != 0) return std::nullopt;
  return state;
}

}  // namespace

Backlog::Backlog(SocketEnd peer) : peer_(std::move(peer)) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    const int file = std::stoi(entry.path().filename());
    const std::optional<tcp_info> state = StateOf(file, peer_);
    if (!state) continue;
    // In this order, an acknowledgement in between makes the end early, never out of reach.
    int queued = 0;
    if (state->tcpi_notsent_bytes > 0 && ioctl(file, SIOCOUTQ, &queued) == 0) {
      socket_ = file;
      end_ = static_cast<int64_t>(state->tcpi_bytes_acked) + queued;
    }
    return;
  }
}

int64_t Backlog::bytes_left() const {
  if (socket_ < 0) return 0;
  // gRPC may have closed the socket, and its number may be another's by now.
  const std::optional<tcp_info> state = StateOf(socket_, peer_);
  return state ? std::max<int64_t>(0, end_ - static_cast<int64_t>(state->tcpi_bytes_acked)) : 0;
}

}  // namespace mandel::rpc
