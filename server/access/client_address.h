// Who is calling, for fair shares and the log.

#ifndef MANDEL_SERVER_ACCESS_CLIENT_ADDRESS_H_
#define MANDEL_SERVER_ACCESS_CLIENT_ADDRESS_H_

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace mandel {

// The IP address in text such as "192.0.2.1", "192.0.2.1:80", "::1" or "[::1]:80", in the one way
// that it is written here. An IPv4 address mapped into IPv6 is written as IPv4.
std::optional<std::string> ParseAddress(std::string_view text);

// One end of a connection.
struct SocketEnd {
  std::string address = "unknown";
  int port = 0;

  auto operator<=>(const SocketEnd&) const = default;
};

SocketEnd LocalEnd(int socket);
SocketEnd RemoteEnd(int socket);

// The addresses that begin with the same `bits`. IPv4's are in the form that IPv6 gives them.
struct Network {
  std::array<uint8_t, 16> start = {};
  int bits = 0;
};

// A list such as "10.0.0.0/8, 192.0.2.7, fd00::/8".
absl::StatusOr<std::vector<Network>> ParseNetworks(std::string_view text);

// Who may add to X-Forwarded-For: so many proxies in a row, or else those with these addresses.
struct Proxies {
  int hops = 0;
  std::vector<Network> trusted;
};

// Each proxy appends to X-Forwarded-For the address that called it, and anything further left is
// the client's own claim. So the client is the first address from the right that is not a proxy's.
std::string ClientAddress(std::string_view peer, std::string_view forwarded_for,
                          const Proxies& proxies);

// Whether only this machine can reach a listener on `host`.
bool IsLoopback(std::string_view host);

}  // namespace mandel

#endif  // MANDEL_SERVER_ACCESS_CLIENT_ADDRESS_H_
