#include "program/pem.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include "absl/strings/match.h"

namespace mandel::cli {
namespace {

auto Open(std::string_view text) {
  return std::unique_ptr<BIO, decltype(&BIO_free)>(
      BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())), BIO_free);
}

// Otherwise OpenSSL would ask on the terminal.
int NoPassphrase(char*, int, int, void*) { return -1; }

}  // namespace

absl::StatusOr<Certificates> ParseCertificates(std::string_view pem) {
  const auto input = Open(pem);
  Certificates certificates;
  while (X509* certificate = PEM_read_bio_X509(input.get(), nullptr, NoPassphrase, nullptr)) {
    certificates.emplace_back(certificate, X509_free);
  }
  const bool ended = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  ERR_clear_error();
  if (!ended) {
    return absl::InvalidArgumentError("must hold whole certificates (one is damaged or cut short)");
  }
  if (certificates.empty()) {
    return absl::InvalidArgumentError("must hold a certificate in PEM form (BEGIN CERTIFICATE)");
  }
  return certificates;
}

absl::StatusOr<PrivateKey> ParsePrivateKey(std::string_view pem) {
  EVP_PKEY* key = PEM_read_bio_PrivateKey(Open(pem).get(), nullptr, NoPassphrase, nullptr);
  ERR_clear_error();
  if (key != nullptr) return PrivateKey(key, EVP_PKEY_free);
  return absl::InvalidArgumentError(absl::StrContains(pem, "ENCRYPTED")
                                        ? "must hold a key with no passphrase (it is encrypted)"
                                        : "must hold a whole private key in PEM form");
}

bool IsPair(const Certificates& chain, const PrivateKey& key) {
  const bool matches = X509_check_private_key(chain.front().get(), key.get()) == 1;
  ERR_clear_error();
  return matches;
}

}  // namespace mandel::cli
