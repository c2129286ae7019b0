// Certificates and keys from PEM text. An error's message suits a flag, as in "must hold a
// certificate". The functions are pure.

#ifndef MANDEL_PROGRAM_PEM_H_
#define MANDEL_PROGRAM_PEM_H_

#include <openssl/types.h>

#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace mandel::cli {

using Certificates = std::vector<std::shared_ptr<X509>>;
using PrivateKey = std::shared_ptr<EVP_PKEY>;

// At least one, in the order of the text. A block that is damaged or cut short is an error.
absl::StatusOr<Certificates> ParseCertificates(std::string_view pem);

absl::StatusOr<PrivateKey> ParsePrivateKey(std::string_view pem);

// Whether `key` belongs to the first certificate of `chain`.
bool IsPair(const Certificates& chain, const PrivateKey& key);

}  // namespace mandel::cli

#endif  // MANDEL_PROGRAM_PEM_H_
