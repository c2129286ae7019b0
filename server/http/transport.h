// A client's socket, with TLS or without. The handshake is part of the first read or write, and so
// shares its time limit. One read and one write may be under way at a time, and the transport must
// outlive them. Not thread-safe.

#ifndef MANDEL_SERVER_HTTP_TRANSPORT_H_
#define MANDEL_SERVER_HTTP_TRANSPORT_H_

#include <openssl/types.h>

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "server/http/socket.h"

namespace mandel::http {

class Transport {
 public:
  using Buffers = std::array<boost::asio::const_buffer, 3>;

  // `tls` is null for plaintext.
  Transport(Socket socket, SSL_CTX* tls);
  ~Transport();

  Executor executor() { return socket_.get_executor(); }
  std::string peer();
  bool has_input() const;

  // `done` gets an error code and a count of bytes. These are templates to spare plaintext an
  // allocation.
  template <class Handler>
  void ReadSome(boost::asio::mutable_buffer buffer, Handler done) {
    if (tls_ && !tls_ended_) return ReadTls(buffer, std::move(done));
    socket_.async_read_some(buffer, std::move(done));
  }
  template <class Handler>
  void WriteSome(const Buffers& buffers, Handler done) {
    if (tls_) return WriteTls(buffers, std::move(done));
    socket_.async_write_some(buffers, std::move(done));
  }

  // Tells the client that nothing was cut off, and does not wait for it to say the same. What is
  // read from then on is good only to be discarded. Without TLS, it calls `done` at once.
  void EndTls(std::function<void()> done);
  // Goes on in plaintext, as it must after an error of TLS. Nothing may be under way.
  void DropTls();

  void EndSending();
  // While this is on, closing resets the connection, even if the process is killed. That tells the
  // client that a body was cut short, also where there are no chunks to show it.
  void ResetOnClose(bool on);
  void Close();

  // Whether `error` says that the client broke the rules of TLS, or was not trusted.
  static bool IsTlsError(const boost::system::error_code& error);
  // Whether it says that the client spoke HTTP with no TLS.
  static bool IsPlainHttp(const boost::system::error_code& error);

 private:
  // Keeps Asio's TLS headers, which are slow to compile, out of this one.
  struct Tls;
  using Done = std::function<void(const boost::system::error_code&, size_t bytes)>;

  void ReadTls(boost::asio::mutable_buffer buffer, Done done);
  void WriteTls(const Buffers& buffers, Done done);

  Socket socket_;
  std::unique_ptr<Tls> tls_;
  bool tls_ended_ = false;
};

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_TRANSPORT_H_
