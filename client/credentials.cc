#include "client/credentials.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "grpcpp/security/credentials.h"
#include "program/text.h"

namespace mandel::client_internal {
namespace {

constexpr int kSecondsBetweenReads = 1;

// Without either, gRPC finds the system's authorities, wherever OpenSSL was built.
std::string CaFile(const TlsOptions& tls) {
  const char* from_environment = std::getenv("SSL_CERT_FILE");
  return tls.ca_file.empty() && from_environment != nullptr ? from_environment : tls.ca_file;
}

}  // namespace

absl::Status CheckCredentials(const ClientOptions& options) {
  if (!std::ranges::all_of(options.token, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError("token must be ASCII, with no space or line break");
  }
  const TlsOptions& tls = options.tls;
  if (!tls.in_use()) return absl::OkStatus();
  if (tls.cert_file.empty() != tls.key_file.empty()) {
    return absl::InvalidArgumentError("a TLS certificate and its key must be given together");
  }
  for (const auto& [name, path] :
       {std::pair{tls.ca_file.empty() ? "SSL_CERT_FILE" : "tls.ca_file", CaFile(tls)},
        {"tls.cert_file", tls.cert_file},
        {"tls.key_file", tls.key_file}}) {
    if (!path.empty() && std::ifstream(path).peek() == std::ifstream::traits_type::eof()) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " must be a PEM file that can be read, not ", text::Quote(path)));
    }
  }
  return absl::OkStatus();
}

std::shared_ptr<grpc::ChannelCredentials> ChannelCredentials(const TlsOptions& tls) {
  if (!tls.in_use()) return grpc::InsecureChannelCredentials();
  const std::string ca_file = CaFile(tls);
  grpc::experimental::TlsChannelCredentialsOptions options;
  if (!ca_file.empty() || !tls.cert_file.empty()) {
    options.set_certificate_provider(
        std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
            tls.key_file, tls.cert_file, ca_file, kSecondsBetweenReads));
  }
  if (!ca_file.empty()) options.watch_root_certs();
  if (!tls.cert_file.empty()) options.watch_identity_key_cert_pairs();
  return grpc::experimental::TlsCredentials(options);
}

}  // namespace mandel::client_internal
