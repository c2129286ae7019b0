#include "server/access/tokens.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <cstring>

#include "absl/log/absl_check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace mandel {

Tokens::Tokens(const std::vector<std::string>& tokens) {
  for (const std::string& token : tokens) digests_.push_back(DigestOf(token));
}

std::optional<uint64_t> Tokens::Identify(std::string_view token) const {
  const Digest offered = DigestOf(token);
  bool accepted = false;
  for (const Digest& digest : digests_) {
    accepted |= CRYPTO_memcmp(digest.data(), offered.data(), digest.size()) == 0;
  }
  if (!accepted) return std::nullopt;
  uint64_t number = 0;
  std::memcpy(&number, offered.data(), sizeof number);
  return number;
}

Tokens::Digest Tokens::DigestOf(std::string_view token) {
  Digest digest;
  ABSL_CHECK(
      SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data()));
  return digest;
}

std::string_view BearerToken(std::string_view authorization) {
  constexpr std::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) return {};
  return absl::StripAsciiWhitespace(authorization.substr(kScheme.size()));
}

}  // namespace mandel
