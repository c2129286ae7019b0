// The client against a name whose address changes, in a name server of the test's own.

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <optional>
#include <string>
#include <thread>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "client/channel.h"
#include "client/connection.h"
#include "gmock/gmock.h"
#include "tests/client/fake_server.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using namespace std::string_literals;

// Says that every name is 127.0.0.`host`, and has no other records.
class NameServer {
 public:
  NameServer() {
    socklen_t size = sizeof address_;
    ABSL_PCHECK(bind(socket_, reinterpret_cast<sockaddr*>(&address_), size) == 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&address_), &size);
    thread_ = std::jthread([this] { Serve(); });
  }
  ~NameServer() {
    shutdown(socket_, SHUT_RDWR);
    thread_ = {};
    close(socket_);
  }

  int port() const { return ntohs(address_.sin_port); }

  std::atomic<char> host = 1;

 private:
  void Serve() {
    constexpr size_t kHeadBytes = 12;
    std::string query(512, '\0');
    sockaddr asker = {};
    socklen_t size = sizeof asker;
    while (recvfrom(socket_, query.data(), query.size(), 0, &asker, &size) > 0) {
      // A question is a name, a type and a class.
      const size_t type = query.find('\0', kHeadBytes) + 1;
      const bool is_ipv4 = query.substr(type, 2) == "\0\1"s;
      std::string reply = query.substr(0, 2) + "\x81\x80\0\1\0"s + static_cast<char>(is_ipv4) +
                          "\0\0\0\0"s + query.substr(kHeadBytes, type + 4 - kHeadBytes);
      if (is_ipv4) reply += "\xc0\x0c\0\1\0\1\0\0\0\0\0\4\x7f\0\0"s + host.load();
      sendto(socket_, reply.data(), reply.size(), 0, &asker, size);
    }
  }

  const int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  sockaddr_in address_ = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  std::jthread thread_;
};

TEST(LookupTest, DefaultRetriesFindReplicasThatHaveAllJustMoved) {
  const FakeServer::Script script = [](const FakeCall&, FakeReply& reply) {
    return reply.Whole("a");
  };
  NameServer names;
  std::optional<FakeServer> replica(script);
  const std::string port = replica->address().substr(replica->address().find(':'));
  client_internal::Connection connection(
      client_internal::CreateChannel(
          {.uri = absl::StrCat("dns://127.0.0.1:", names.port(), "/fleet.test.", port),
           .authority = "fleet.test",
           .loopback = true},
          {}),
      {});
  ASSERT_THAT(connection.RenderTile({}, {absl::InfiniteFuture()}), IsOk());
  replica.emplace(script, "127.0.0.2" + port);
  names.host = 2;
  EXPECT_THAT(connection.RenderTile({}, {absl::InfiniteFuture()}), IsOk());
}

}  // namespace
}  // namespace mandel
