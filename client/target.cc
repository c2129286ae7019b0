#include "client/target.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "program/text.h"

namespace mandel::client_internal {
namespace {

struct Address {
  enum class Kind : char { kName, kIpv4, kIpv6 };

  Kind kind = Kind::kName;
  std::string host;  // Without brackets.
  int port = 50051;
};

bool IsIp(int family, const std::string& host) {
  in6_addr ignored;
  return inet_pton(family, host.c_str(), &ignored) == 1;
}

bool IsName(absl::string_view host) {
  const auto allowed = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("._-", c); };
  return std::ranges::all_of(host, allowed) && std::ranges::any_of(host, absl::ascii_isalpha);
}

bool IsLoopback(const Address& address) {
  if (address.kind == Address::Kind::kIpv4) return address.host.starts_with("127.");
  return address.host == "::1" || absl::EqualsIgnoreCase(address.host, "localhost");
}

std::optional<Address> ParseAddress(absl::string_view text) {
  Address address;
  const size_t colon = text.rfind(':');
  if (colon != absl::string_view::npos && !absl::EndsWith(text, "]")) {
    if (!absl::SimpleAtoi(text.substr(colon + 1), &address.port)) return std::nullopt;
    if (address.port < 1 || address.port > 65535) return std::nullopt;
    text = text.substr(0, colon);
  }
  const bool bracketed = absl::StartsWith(text, "[") && absl::EndsWith(text, "]");
  address.host = std::string(bracketed ? text.substr(1, text.size() - 2) : text);
  if (bracketed) {
    if (!IsIp(AF_INET6, address.host)) return std::nullopt;
    address.kind = Address::Kind::kIpv6;
  } else if (IsIp(AF_INET, address.host)) {
    address.kind = Address::Kind::kIpv4;
  } else if (!IsName(address.host)) {
    return std::nullopt;
  }
  return address;
}

// A gRPC list has one address family, so IPv4 addresses among IPv6 ones take their mapped form.
std::string ListUri(const std::vector<Address>& addresses) {
  const bool ipv6 = std::ranges::count(addresses, Address::Kind::kIpv6, &Address::kind) > 0;
  const auto format = [ipv6](std::string* out, const Address& address) {
    const char* open = address.kind == Address::Kind::kIpv4 ? "[::ffff:" : "[";
    absl::StrAppend(out, ipv6 ? open : "", address.host, ipv6 ? "]:" : ":", address.port);
  };
  return absl::StrCat(ipv6 ? "ipv6:" : "ipv4:", absl::StrJoin(addresses, ",", format));
}

}  // namespace

absl::StatusOr<Target> ParseTarget(std::string_view server) {
  const std::vector<std::string> items = absl::StrSplit(std::string(server), ',');
  std::vector<Address> addresses;
  for (const std::string& item : items) {
    const std::optional<Address> address = ParseAddress(absl::StripAsciiWhitespace(item));
    if (!address || (address->kind == Address::Kind::kName && items.size() > 1)) {
      return absl::InvalidArgumentError(
          absl::StrCat("server must be one HOST:PORT or a comma-separated list of IP:PORT, not ",
                       text::Quote(item)));
    }
    addresses.push_back(*address);
  }
  const Address& first = addresses.front();
  return Target{
      .uri = first.kind == Address::Kind::kName
                 ? absl::StrCat("dns:///", first.host, ":", first.port)
                 : ListUri(addresses),
      .authority = first.kind == Address::Kind::kIpv6
                       ? absl::StrCat("[", first.host, "]:", first.port)
                       : absl::StrCat(first.host, ":", first.port),
      .loopback = std::ranges::all_of(addresses, IsLoopback),
  };
}

}  // namespace mandel::client_internal
