#include "server/access/tls_identity.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <ctime>
#include <ranges>
#include <string_view>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "program/pem.h"
#include "program/status_macros.h"

namespace mandel {
namespace {

std::shared_ptr<SSL_CTX> NewContext() {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  ABSL_CHECK(context != nullptr);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  // Sessions resume by ticket, which costs the server no memory.
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  constexpr unsigned char kSessionName[] = "mandel";
  SSL_CTX_set_session_id_context(context.get(), kSessionName, sizeof kSessionName);
  return context;
}

// OpenSSL refuses, for one, a key that is too short to be safe.
absl::Status UsePair(SSL_CTX* context, const cli::Certificates& chain, const cli::PrivateKey& key) {
  bool used = SSL_CTX_use_certificate(context, chain.front().get()) == 1 &&
              SSL_CTX_use_PrivateKey(context, key.get()) == 1;
  for (const auto& issuer : chain | std::views::drop(1)) {
    used = used && SSL_CTX_add1_chain_cert(context, issuer.get()) == 1;
  }
  if (used) return absl::OkStatus();
  const std::string_view reason =
      absl::NullSafeStringView(ERR_reason_error_string(ERR_get_error()));
  ERR_clear_error();
  return absl::InvalidArgumentError(absl::StrCat("must be fit for TLS (", reason, ")"));
}

void RequireClientCertificates(SSL_CTX* context, const cli::Certificates& authorities) {
  for (const auto& authority : authorities) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority.get());
    // By these names a browser knows which of its certificates to offer.
    SSL_CTX_add_client_CA(context, authority.get());
  }
  // As on the gRPC port, an authority need not be a root.
  X509_STORE_set_flags(SSL_CTX_get_cert_store(context), X509_V_FLAG_PARTIAL_CHAIN);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
}

absl::Time ExpiryOf(const X509* certificate) {
  std::tm time = {};
  ASN1_TIME_to_tm(X509_get0_notAfter(certificate), &time);
  return absl::FromTM(time, absl::UTCTimeZone());
}

}  // namespace

absl::StatusOr<TlsIdentity> TlsIdentity::Create(const FlagFile& certificates, const FlagFile& key,
                                                const FlagFile* client_ca) {
  ASSIGN_OR_RETURN(const cli::Certificates chain, certificates.Parse(cli::ParseCertificates));
  ASSIGN_OR_RETURN(const cli::PrivateKey private_key, key.Parse(cli::ParsePrivateKey));
  if (!cli::IsPair(chain, private_key)) {
    return key.Blame("must be the key of the first certificate in " + certificates.flag);
  }
  TlsIdentity identity = {.certificates = certificates.text,
                          .key = key.text,
                          .context = NewContext(),
                          .expiry = ExpiryOf(chain.front().get())};
  if (const absl::Status used = UsePair(identity.context.get(), chain, private_key); !used.ok()) {
    return certificates.Blame(used.message());
  }
  if (client_ca != nullptr) {
    ASSIGN_OR_RETURN(const cli::Certificates authorities, client_ca->Parse(cli::ParseCertificates));
    RequireClientCertificates(identity.context.get(), authorities);
    identity.client_ca = client_ca->text;
  }
  return identity;
}

}  // namespace mandel
