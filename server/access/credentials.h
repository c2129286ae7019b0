// The server's TLS identity and tokens, kept up to date with their files. A replacement that cannot
// be used leaves the old one in force. Thread-safe.

#ifndef MANDEL_SERVER_ACCESS_CREDENTIALS_H_
#define MANDEL_SERVER_ACCESS_CREDENTIALS_H_

#include <atomic>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "program/mutex.h"
#include "server/access/tls_identity.h"
#include "server/access/tokens.h"
#include "server/access/watched_files.h"

namespace mandel {

class Credentials {
 public:
  // An empty path turns its feature off.
  struct Options {
    std::string tls_cert;
    std::string tls_key;
    std::string tls_client_ca;
    std::string token_file;
  };

  // An error names the flag at fault.
  static absl::StatusOr<std::unique_ptr<Credentials>> Load(const Options& options);

  // Plaintext, and open to all.
  Credentials() = default;

  // Null without TLS.
  std::shared_ptr<const TlsIdentity> tls() const;

  // Whether clients need a token or a certificate.
  bool restricts_access() const { return needs_token_ || needs_certificate_; }

  // UNAUTHENTICATED, unless no token is needed or one of those offered is right. "" is no offer.
  // The result tells tokens apart.
  absl::StatusOr<uint64_t> CheckToken(std::initializer_list<std::string_view> offered) const;

  // Whether a file has changed to something that cannot be used.
  bool stale() const { return stale_; }

 private:
  absl::Status WatchTls(const Options& options);
  absl::Status WatchTokens(const std::string& path);
  void Poll(const std::stop_token& stop);

  bool needs_token_ = false;
  bool needs_certificate_ = false;
  mutable Mutex mutex_;
  std::shared_ptr<const TlsIdentity> tls_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const Tokens> tokens_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> stale_ = false;
  std::vector<WatchedFiles> watched_;
  std::jthread poller_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ACCESS_CREDENTIALS_H_
