// The client's end of a connection on loopback. It sends any bytes at all, and shares no code with
// the server. Calls block, and it is not thread-safe.

#ifndef MANDEL_TESTS_HTTP_PEER_H_
#define MANDEL_TESTS_HTTP_PEER_H_

#include <openssl/types.h>

#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace mandel::http {

struct Response {
  int status = 0;  // 0 if the connection ended first.
  std::map<std::string, std::string> headers;
  std::string body;
  bool complete = false;  // Whether the body ended as its framing says it must.
};

// `headers` are whole lines.
std::string GetRequest(std::string_view target, std::string_view headers = "");

// The port of HOST:PORT.
int PortOf(std::string_view address);

// PEM files. The last two may be empty.
struct PeerTls {
  std::string ca_file;
  std::string cert_file;
  std::string key_file;
};

class Peer {
 public:
  // It calls from 127.0.0.`host`.
  explicit Peer(int port, uint8_t host = 1);
  // It is connected only if it trusts the server.
  Peer(int port, const PeerTls& tls);
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer();

  bool connected() const { return connected_; }
  Peer& Send(std::string_view bytes);
  // Returns false if the connection has ended.
  bool TrySend(std::string_view bytes);
  void EndSending();

  Response ReadHead();
  // Adds the body to a head that has been read.
  Response ReadBody(Response head);
  Response Read() { return ReadBody(ReadHead()); }
  Response Get(std::string_view target) { return Send(GetRequest(target)).Read(); }

  // Waits for the next event, and returns whether it is the end of the connection.
  bool Ended() { return std::getc(input_) == EOF; }

 private:
  ssize_t Receive(char* bytes, size_t size);
  std::string ReadLine();
  bool ReadBytes(size_t count, std::string& out);

  const int socket_;
  std::shared_ptr<SSL> tls_;
  FILE* input_ = nullptr;
  bool connected_ = false;
};

}  // namespace mandel::http

#endif  // MANDEL_TESTS_HTTP_PEER_H_
