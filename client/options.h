// The settings of a mandel::Client: plain values, read once by Client::Create.

#ifndef MANDEL_CLIENT_OPTIONS_H_
#define MANDEL_CLIENT_OPTIONS_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace grpc {
class Channel;
class ChannelArguments;
class ChannelCredentials;
}  // namespace grpc

namespace mandel {

struct RetryOptions {
  // Tries of one call, the first included. 1 turns retries off.
  int max_attempts = 8;
  // The pause before the first retry. It doubles with each, up to `max_backoff`, and jitter takes
  // off up to half. A server's pushback is added to it.
  absl::Duration initial_backoff = absl::Milliseconds(100);
  absl::Duration max_backoff = absl::Seconds(2);
};

// The files are PEM. They are read again every second, so that new connections use a renewal.
struct TlsOptions {
  // Setting any other field also turns TLS on.
  bool enabled = false;
  // The authorities to trust. If empty, those of $SSL_CERT_FILE, or else the system's.
  std::string ca_file;
  // The client's own certificate and key, for a server that asks for one.
  std::string cert_file;
  std::string key_file;
  // What each server's certificate must name. If empty, the first host of ClientOptions::server.
  std::string server_name;

  bool in_use() const { return enabled || !(ca_file + cert_file + key_file + server_name).empty(); }
};

// For Client::RenderSplitFrame.
struct SplitOptions {
  // How many servers there are. 0 counts the addresses of ClientOptions::server, which is too few
  // behind a proxy.
  int replicas = 0;
  // How long they may all be away, once one has answered.
  absl::Duration wait = absl::ZeroDuration();
  // If set, it hears once of each such absence, on any thread.
  std::function<void()> on_wait;
};

struct ClientOptions {
  // One HOST:PORT, or a comma-separated list of IP:PORT. IPv6 addresses go in brackets. The port
  // defaults to 50051. Calls go in turn to each healthy address of the name or list.
  std::string server = "127.0.0.1:50051";
  // Submitted tiles that are sent at a time. The rest wait in the client, in order.
  int max_in_flight = 256;
  RetryOptions retry;
  TlsOptions tls;
  // Sent with each call as `authorization: Bearer`, unless it is empty.
  std::string token;
  // If set, it hears of each failure that will be retried, on any thread. It must not block.
  std::function<void(const absl::Status&)> on_retry;
  // If set, Create calls it once in place of grpc::CreateCustomChannel, with what `server` and
  // `tls` give. It may add arguments or interceptors, or return any other channel.
  std::function<std::shared_ptr<grpc::Channel>(
      const std::string& target, const std::shared_ptr<grpc::ChannelCredentials>& credentials,
      const grpc::ChannelArguments& arguments)>
      make_channel;
};

}  // namespace mandel

#endif  // MANDEL_CLIENT_OPTIONS_H_
