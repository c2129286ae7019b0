#include "server/access/acceptor.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <span>
#include <system_error>
#include <utility>

#include "absl/log/absl_log.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/access/client_address.h"

namespace mandel {
namespace {

// Accepting fails when file descriptors run out, and would fail again at once.
constexpr int kPauseAfterErrorMs = 100;
constexpr int kUnknownHost = -1;

void SetOption(int socket, int level, int name, int value) {
  setsockopt(socket, level, name, &value, sizeof value);
}

std::string Reason(int error) {
  if (error == kUnknownHost) return "the host is not known";
  if (error == EADDRNOTAVAIL) return "the address is not this machine's";
  return error == EADDRINUSE ? "the port is in use" : std::generic_category().message(error);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Acceptor>> Acceptor::Listen(const Options& options) {
  std::unique_ptr<Acceptor> acceptor(new Acceptor(options));
  acceptor->files_.push_back({eventfd(0, EFD_CLOEXEC), POLLIN});
  const std::string host(absl::StripSuffix(absl::StripPrefix(options.host, "["), "]"));
  const bool both = options.any_means_both && (host == "0.0.0.0" || host == "::");
  int error = acceptor->files_[0].fd < 0 ? errno : acceptor->Bind(both ? "::" : host, both);
  if (both && error != 0 && error != EADDRINUSE) error = acceptor->Bind("0.0.0.0", false);
  if (error == 0) return acceptor;
  return absl::UnavailableError(absl::StrCat("cannot listen on ", options.host, ":", options.port,
                                             ": ", Reason(error), ". Choose another with ",
                                             options.flag));
}

// Returns an error number. An address that the machine lacks is passed over, if it has another.
int Acceptor::Bind(const std::string& host, bool both) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &list) != 0) return kUnknownHost;
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(list, freeaddrinfo);
  int error = 0;
  for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
    const int listener = socket(entry->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0) {
      error = errno;
      continue;
    }
    SetOption(listener, SOL_SOCKET, SO_REUSEADDR, 1);
    if (both) SetOption(listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    // IPv6 has its port in the same place.
    reinterpret_cast<sockaddr_in*>(entry->ai_addr)->sin_port = htons(port_);
    if (bind(listener, entry->ai_addr, entry->ai_addrlen) == 0 &&
        listen(listener, SOMAXCONN) == 0) {
      files_.push_back({listener, POLLIN});
      port_ = LocalEnd(listener).port;
      continue;
    }
    error = errno;
    close(listener);
    if (error == EADDRINUSE && files_.size() == 1) break;
  }
  return files_.size() > 1 ? 0 : error;
}

Acceptor::~Acceptor() {
  eventfd_write(files_[0].fd, 1);
  thread_ = {};
  for (const pollfd& file : files_) close(file.fd);
}

void Acceptor::Start(OnConnection on_connection) {
  on_connection_ = std::move(on_connection);
  thread_ = std::jthread([this] { Run(); });
}

void Acceptor::Run() {
  pthread_setname_np(pthread_self(), "mandel-accept");
  while (files_[0].revents == 0) {
    poll(files_.data(), files_.size(), -1);
    for (const pollfd& listener : std::span(files_).subspan(1)) {
      if (!AcceptAll(listener.fd)) poll(files_.data(), 1, kPauseAfterErrorMs);
    }
  }
}

// Returns false after an error.
bool Acceptor::AcceptAll(int listener) {
  for (int i = 0; i < SOMAXCONN; ++i) {
    const int socket = accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket >= 0) {
      SetOption(socket, IPPROTO_TCP, TCP_NODELAY, 1);
      on_connection_(socket, limit_.Admit(socket, RemoteEnd(socket).address));
    } else if (const int error = errno; error == EAGAIN) {
      break;
    } else if (error != ECONNABORTED) {
      ABSL_LOG_EVERY_N_SEC(WARNING, 10) << "Cannot accept a connection: " << Reason(error);
      return false;
    }
  }
  return true;
}

}  // namespace mandel
