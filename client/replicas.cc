#include "client/replicas.h"

#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "client/target.h"

namespace mandel {
namespace {

int CountAddresses(const std::string& host) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &list) != 0) return 1;
  // A hosts file may repeat an address.
  std::map<int, std::set<std::string>> by_family;
  size_t most = 1;
  for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
    std::set<std::string>& addresses = by_family[entry->ai_family];
    addresses.emplace(reinterpret_cast<const char*>(entry->ai_addr), entry->ai_addrlen);
    most = std::max(most, addresses.size());
  }
  freeaddrinfo(list);
  return static_cast<int>(most);
}

}  // namespace

int CountReplicas(std::string_view server) {
  const absl::StatusOr<client_internal::Target> target = client_internal::ParseTarget(server);
  if (!target.ok()) return 1;
  const std::string& uri = target->uri;
  if (constexpr std::string_view kScheme = "dns:///"; uri.starts_with(kScheme)) {
    return CountAddresses(uri.substr(kScheme.size(), uri.rfind(':') - kScheme.size()));
  }
  return 1 + static_cast<int>(std::ranges::count(uri, ','));
}

}  // namespace mandel
