// Errors of accept(2) that a test cannot provoke, so this program has its own.

#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "gtest/gtest.h"
#include "server/http/http_server.h"
#include "tests/http/open_service.h"
#include "tests/http/peer.h"

namespace {

// What the next connection meets.
std::atomic<bool> is_aborted = false;
std::atomic<bool> lacks_descriptor = false;

}  // namespace

extern "C" int accept4(int listener, sockaddr* address, socklen_t* size, int flags) {
  if (lacks_descriptor.exchange(false)) {
    errno = EMFILE;
    return -1;
  }
  const auto connection = static_cast<int>(syscall(SYS_accept4, listener, address, size, flags));
  if (connection < 0 || !is_aborted.exchange(false)) return connection;
  close(connection);
  errno = ECONNABORTED;
  return -1;
}

namespace mandel::http {
namespace {

class AcceptTest : public testing::Test {
 protected:
  OpenService open_;
  const std::unique_ptr<Server> server_ = Server::Start("127.0.0.1", 0, {}, open_.service).value();
};

TEST_F(AcceptTest, AnAbortedConnectionDoesNotHoldUpTheOthers) {
  Peer other(server_->port());
  ASSERT_EQ(other.Get("/healthz").status, 200);
  is_aborted = true;
  ASSERT_TRUE(Peer(server_->port()).Ended());
  EXPECT_EQ(other.Get("/healthz").status, 200);
}

TEST_F(AcceptTest, AConnectionWaitsOutALackOfDescriptors) {
  lacks_descriptor = true;
  EXPECT_EQ(Peer(server_->port()).Get("/healthz").status, 200);
  EXPECT_FALSE(lacks_descriptor);
}

}  // namespace
}  // namespace mandel::http
