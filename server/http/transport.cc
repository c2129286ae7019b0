#include "server/http/transport.h"

#include <boost/asio/ssl/stream.hpp>

#include "absl/log/die_if_null.h"
#include "server/access/client_address.h"

namespace mandel::http {

namespace asio = boost::asio;
using boost::system::error_code;

struct Transport::Tls : asio::ssl::stream<Socket&> {
  using stream::stream;
};

Transport::Transport(Socket socket, SSL_CTX* tls) : socket_(std::move(socket)) {
  if (tls == nullptr) return;
  tls_ = std::make_unique<Tls>(socket_, ABSL_DIE_IF_NULL(SSL_new(tls)));
  SSL_set_accept_state(tls_->native_handle());
}

Transport::~Transport() = default;

std::string Transport::peer() { return RemoteEnd(socket_.native_handle()).address; }

bool Transport::has_input() const {
  error_code ignored;
  return socket_.available(ignored) > 0;
}

void Transport::ReadTls(asio::mutable_buffer buffer, Done done) {
  tls_->async_read_some(
      buffer, [this, done = std::move(done)](const error_code& error, size_t bytes) {
        // OpenSSL now fails every read. The next one will show whether the socket has ended.
        if (tls_ended_) return done({}, 0);
        // Many clients just close the socket. No request is taken to end there, so that is safe.
        done(error == asio::ssl::error::stream_truncated ? asio::error::eof : error, bytes);
      });
}

void Transport::WriteTls(const Buffers& buffers, Done done) {
  tls_->async_write_some(buffers, std::move(done));
}

void Transport::EndTls(std::function<void()> done) {
  if (!tls_) return done();
  tls_ended_ = true;
  SSL_set_shutdown(tls_->native_handle(), SSL_RECEIVED_SHUTDOWN);
  tls_->async_shutdown([done = std::move(done)](const error_code&) { done(); });
}

void Transport::DropTls() { tls_ = nullptr; }

void Transport::EndSending() {
  error_code ignored;
  socket_.shutdown(Socket::shutdown_send, ignored);
}

void Transport::ResetOnClose(bool on) {
  error_code ignored;
  socket_.set_option(Socket::linger(on, 0), ignored);
}

void Transport::Close() {
  error_code ignored;
  socket_.close(ignored);
}

bool Transport::IsTlsError(const error_code& error) {
  return error.category() == asio::error::get_ssl_category();
}

bool Transport::IsPlainHttp(const error_code& error) {
  return IsTlsError(error) && ERR_GET_REASON(error.value()) == SSL_R_HTTP_REQUEST;
}

}  // namespace mandel::http
