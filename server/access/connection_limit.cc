#include "server/access/connection_limit.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace mandel {
namespace {

// 0 if it is not open.
uint64_t InodeOf(int socket) {
  struct stat file = {};
  return fstat(socket, &file) == 0 && S_ISSOCK(file.st_mode) ? file.st_ino : 0;
}

}  // namespace

bool ConnectionLimit::Admit(int socket, const std::string& address) {
  if (count_ == most_) ForgetClosed();
  if (count_ == most_ && !MakeRoomFor(address)) return false;
  by_address_[address].push_back({socket, InodeOf(socket)});
  ++count_;
  return true;
}

void ConnectionLimit::ForgetClosed() {
  const Clock::time_point start = Clock::now();
  if (start < next_look_) return;
  for (auto& [address, connections] : by_address_) {
    count_ -= static_cast<int>(std::erase_if(
        connections, [](const Connection& held) { return InodeOf(held.socket) != held.inode; }));
  }
  std::erase_if(by_address_, [](const auto& entry) { return entry.second.empty(); });
  // A flood of connections to a full port must not keep the thread from accepting.
  if (count_ == most_) next_look_ = start + 4 * (Clock::now() - start);
}

bool ConnectionLimit::MakeRoomFor(const std::string& address) {
  const auto size = [](const auto& entry) { return entry.second.size(); };
  std::vector<Connection>& most = std::ranges::max_element(by_address_, {}, size)->second;
  const auto own = by_address_.find(address);
  if (most.size() < (own == by_address_.end() ? 0 : size(*own)) + 2) return false;
  // A copy cannot become another socket between the check and the shutdown. The owner then closes.
  const int copy = fcntl(most.back().socket, F_DUPFD_CLOEXEC, 0);
  if (InodeOf(copy) == most.back().inode) shutdown(copy, SHUT_RDWR);
  if (copy >= 0) close(copy);
  most.pop_back();
  --count_;
  return true;
}

}  // namespace mandel
