#include "tests/http/peer.h"

#include <netinet/in.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "absl/log/absl_check.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace mandel::http {

std::string GetRequest(std::string_view target, std::string_view headers) {
  return absl::StrCat("GET ", target, " HTTP/1.1\r\nHost: localhost\r\n", headers, "\r\n");
}

int PortOf(std::string_view address) {
  return std::stoi(std::string(address.substr(address.rfind(':') + 1)));
}

Peer::Peer(int port, uint8_t host) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  input_ = fopencookie(this, "r", {.read = [](void* self, char* bytes, size_t size) {
                         return static_cast<Peer*>(self)->Receive(bytes, size);
                       }});
  ABSL_PCHECK(socket_ >= 0 && input_ != nullptr);
  const sockaddr_in own = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK - 1 + host)}};
  ABSL_PCHECK(host == 1 || bind(socket_, reinterpret_cast<const sockaddr*>(&own), sizeof own) == 0);
  const sockaddr_in address = {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  connected_ = connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

Peer::Peer(int port, const PeerTls& tls) : Peer(port) {
  std::signal(SIGPIPE, SIG_IGN);
  const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  ABSL_CHECK(SSL_CTX_load_verify_file(context.get(), tls.ca_file.c_str()));
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  if (!tls.cert_file.empty()) {
    ABSL_CHECK(SSL_CTX_use_certificate_chain_file(context.get(), tls.cert_file.c_str()) &&
               SSL_CTX_use_PrivateKey_file(context.get(), tls.key_file.c_str(), SSL_FILETYPE_PEM));
  }
  tls_.reset(SSL_new(context.get()), SSL_free);
  connected_ = connected_ && SSL_set_fd(tls_.get(), socket_) && SSL_connect(tls_.get()) == 1;
}

Peer::~Peer() {
  std::fclose(input_);
  close(socket_);
}

Peer& Peer::Send(std::string_view bytes) {
  ABSL_PCHECK(TrySend(bytes));
  return *this;
}

bool Peer::TrySend(std::string_view bytes) {
  if (tls_) return SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size())) > 0;
  return send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

ssize_t Peer::Receive(char* bytes, size_t size) {
  if (!tls_) return recv(socket_, bytes, size, 0);
  const int count = SSL_read(tls_.get(), bytes, static_cast<int>(size));
  if (count > 0) return count;
  // An end that the server did not announce is an error.
  return SSL_get_shutdown(tls_.get()) & SSL_RECEIVED_SHUTDOWN ? 0 : -1;
}

void Peer::EndSending() { ABSL_PCHECK(shutdown(socket_, SHUT_WR) == 0); }

Response Peer::ReadHead() {
  Response head;
  const std::string first = ReadLine();
  if (!first.starts_with("HTTP/1.1 ")) return head;
  head.status = std::stoi(first.substr(first.find(' ')));
  for (std::string line = ReadLine(); !line.empty(); line = ReadLine()) {
    const std::pair<std::string, std::string> header =
        absl::StrSplit(line, absl::MaxSplits(": ", 1));
    head.headers.insert(header);
  }
  return head;
}

Response Peer::ReadBody(Response head) {
  if (head.headers.contains("Content-Length")) {
    head.complete = ReadBytes(std::stoul(head.headers["Content-Length"]), head.body);
  } else if (head.headers.contains("Transfer-Encoding")) {
    size_t size = 0;
    while (!head.complete && absl::SimpleHexAtoi(ReadLine(), &size) && ReadBytes(size, head.body) &&
           ReadLine().empty()) {
      head.complete = size == 0;
    }
  } else if (head.status == 200) {
    while (ReadBytes(1 << 16, head.body)) {
    }
    head.complete = std::ferror(input_) == 0;
  }
  return head;
}

std::string Peer::ReadLine() {
  std::string line;
  for (int c = std::getc(input_); c != '\n' && c != EOF; c = std::getc(input_)) {
    if (c != '\r') line += static_cast<char>(c);
  }
  return line;
}

bool Peer::ReadBytes(size_t count, std::string& out) {
  std::string bytes(count, 0);
  const size_t read = std::fread(bytes.data(), 1, count, input_);
  out.append(bytes, 0, read);
  return read == count;
}

}  // namespace mandel::http
