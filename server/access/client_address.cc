#include "server/access/client_address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace mandel {
namespace {

constexpr int kIpv4InIpv6Bits = 96;

SocketEnd EndOf(int socket, int (*get_name)(int, sockaddr*, socklen_t*)) {
  sockaddr_in6 storage = {};  // IPv4's address is shorter, and has its port in the same place.
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  char host[NI_MAXHOST];
  if (get_name(socket, address, &size) != 0 || size > sizeof storage ||
      getnameinfo(address, size, host, sizeof host, nullptr, 0, NI_NUMERICHOST) != 0) {
    return {};
  }
  return {ParseAddress(host).value_or("unknown"), ntohs(storage.sin6_port)};
}

// The network of that address alone.
std::optional<Network> NetworkOf(const std::string& address) {
  Network network = {.bits = 128};
  const std::string ipv6 = absl::StrContains(address, ':') ? address : "::ffff:" + address;
  if (inet_pton(AF_INET6, ipv6.c_str(), network.start.data()) != 1) return std::nullopt;
  return network;
}

bool IsIn(const std::vector<Network>& networks, const std::string& address) {
  const std::optional<Network> own = NetworkOf(address);
  if (!own) return false;
  return std::ranges::any_of(networks, [&own](const Network& network) {
    for (int bit = 0; bit < network.bits; ++bit) {
      const int differing = own->start[bit / 8] ^ network.start[bit / 8];
      if ((differing & (0x80 >> bit % 8)) != 0) return false;
    }
    return true;
  });
}

}  // namespace

SocketEnd LocalEnd(int socket) { return EndOf(socket, getsockname); }
SocketEnd RemoteEnd(int socket) { return EndOf(socket, getpeername); }

std::optional<std::string> ParseAddress(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (absl::ConsumePrefix(&text, "[")) {
    text = text.substr(0, text.find(']'));
  } else if (std::ranges::count(text, ':') == 1) {
    text = text.substr(0, text.find(':'));
  }
  // After a percent sign comes the interface of a link-local address.
  const std::string host(text.substr(0, text.find('%')));
  const int family = absl::StrContains(host, ':') ? AF_INET6 : AF_INET;
  in6_addr address;
  if (inet_pton(family, host.c_str(), &address) != 1) return std::nullopt;
  char written[INET6_ADDRSTRLEN];
  if (family == AF_INET6 && IN6_IS_ADDR_V4MAPPED(&address)) {
    return inet_ntop(AF_INET, &address.s6_addr[12], written, sizeof written);
  }
  return inet_ntop(family, &address, written, sizeof written);
}

absl::StatusOr<std::vector<Network>> ParseNetworks(std::string_view text) {
  absl::Status malformed = absl::InvalidArgumentError(
      "must be a list of IP addresses or networks, such as 10.0.0.0/8,192.0.2.7,fd00::/8");
  std::vector<Network> networks;
  for (const std::string_view item :
       absl::StrSplit(text, absl::ByAnyChar(", \t\r\n"), absl::SkipEmpty())) {
    const size_t slash = item.find('/');
    const std::string address(
        absl::StripSuffix(absl::StripPrefix(item.substr(0, slash), "["), "]"));
    std::optional<Network> network = NetworkOf(address);
    if (!network) return malformed;
    if (slash != std::string_view::npos) {
      const int implied = absl::StrContains(address, ':') ? 0 : kIpv4InIpv6Bits;
      int bits = 0;
      if (!absl::SimpleAtoi(item.substr(slash + 1), &bits) || bits < 0 || bits > 128 - implied) {
        return malformed;
      }
      network->bits = implied + bits;
    }
    networks.push_back(*network);
  }
  return networks;
}

std::string ClientAddress(std::string_view peer, std::string_view forwarded_for,
                          const Proxies& proxies) {
  std::string client(peer);
  if (proxies.hops == 0 && proxies.trusted.empty()) return client;
  std::vector<std::string_view> callers = absl::StrSplit(forwarded_for, ',');
  if (proxies.hops > 0) {
    if (std::ssize(callers) < proxies.hops) return client;
    return ParseAddress(callers[callers.size() - proxies.hops]).value_or(client);
  }
  for (; !callers.empty() && IsIn(proxies.trusted, client); callers.pop_back()) {
    std::optional<std::string> caller = ParseAddress(callers.back());
    if (!caller) break;
    client = *std::move(caller);
  }
  return client;
}

bool IsLoopback(std::string_view host) {
  const std::string address = ParseAddress(host).value_or("");
  return address.starts_with("127.") || address == "::1" ||
         absl::EqualsIgnoreCase(host, "localhost");
}

}  // namespace mandel
