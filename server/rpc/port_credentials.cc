#include "server/rpc/port_credentials.h"

#include <grpc/credentials.h>

#include <utility>

#include "program/mutex.h"

namespace mandel::rpc {
namespace {

// gRPC asks it for news before each handshake. Its own file watcher would load a half-written
// renewal, and fail every handshake.
struct Fetcher {
  static grpc_ssl_certificate_config_reload_status Fetch(
      void* fetcher, grpc_ssl_server_certificate_config** config) {
    Fetcher& self = *static_cast<Fetcher*>(fetcher);
    const Lock lock(self.mutex);
    const std::shared_ptr<const TlsIdentity> tls = self.credentials.tls();
    if (std::exchange(self.given, tls) == tls) return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    const grpc_ssl_pem_key_cert_pair pair = {tls->key.c_str(), tls->certificates.c_str()};
    *config = grpc_ssl_server_certificate_config_create(
        tls->client_ca.empty() ? nullptr : tls->client_ca.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const Credentials& credentials;
  Mutex mutex;
  std::shared_ptr<const TlsIdentity> given ABSL_GUARDED_BY(mutex);
};

class RenewingCredentials final : public grpc::ServerCredentials {
 public:
  explicit RenewingCredentials(std::unique_ptr<Fetcher> fetcher)
      : ServerCredentials(grpc_ssl_server_credentials_create_with_options(
            grpc_ssl_server_credentials_create_options_using_config_fetcher(
                fetcher->credentials.tls()->client_ca.empty()
                    ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                    : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY,
                Fetcher::Fetch, fetcher.get()))),
        fetcher_(std::move(fetcher)) {}

 private:
  const std::unique_ptr<Fetcher> fetcher_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> PortCredentials(const Credentials& credentials) {
  if (credentials.tls() == nullptr) return grpc::InsecureServerCredentials();
  return std::make_shared<RenewingCredentials>(std::make_unique<Fetcher>(credentials));
}

}  // namespace mandel::rpc
