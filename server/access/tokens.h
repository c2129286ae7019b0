// The bearer tokens that a server accepts. Immutable.

#ifndef MANDEL_SERVER_ACCESS_TOKENS_H_
#define MANDEL_SERVER_ACCESS_TOKENS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mandel {

class Tokens {
 public:
  explicit Tokens(const std::vector<std::string>& tokens);

  // A number that stands for the token, if it is accepted. Its time tells nothing of the tokens: it
  // compares digests, all of them, in constant time.
  std::optional<uint64_t> Identify(std::string_view token) const;

 private:
  using Digest = std::array<unsigned char, 32>;
  static Digest DigestOf(std::string_view token);

  std::vector<Digest> digests_;
};

// The token of "Bearer TOKEN", or "" if the header has another form.
std::string_view BearerToken(std::string_view authorization);

}  // namespace mandel

#endif  // MANDEL_SERVER_ACCESS_TOKENS_H_
