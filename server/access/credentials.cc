#include "server/access/credentials.h"

#include <algorithm>
#include <condition_variable>
#include <utility>

#include "absl/log/absl_log.h"
#include "absl/time/clock.h"
#include "program/credential_files.h"
#include "program/status_macros.h"

namespace mandel {

absl::StatusOr<std::unique_ptr<Credentials>> Credentials::Load(const Options& options) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return absl::InvalidArgumentError("--tls-cert and --tls-key must be given together");
  }
  if (options.tls_cert.empty() && !options.tls_client_ca.empty()) {
    return absl::InvalidArgumentError("--tls-client-ca needs --tls-cert and --tls-key");
  }
  auto credentials = std::make_unique<Credentials>();
  if (!options.tls_cert.empty()) {
    RETURN_IF_ERROR(credentials->WatchTls(options));
  }
  if (!options.token_file.empty()) {
    RETURN_IF_ERROR(credentials->WatchTokens(options.token_file));
  }
  if (!credentials->watched_.empty()) {
    credentials->poller_ =
        std::jthread([self = credentials.get()](const std::stop_token& stop) { self->Poll(stop); });
  }
  return credentials;
}

std::shared_ptr<const TlsIdentity> Credentials::tls() const {
  const Lock lock(mutex_);
  return tls_;
}

absl::StatusOr<uint64_t> Credentials::CheckToken(
    std::initializer_list<std::string_view> offered) const {
  if (!needs_token_) return 0;
  Lock lock(mutex_);
  const std::shared_ptr<const Tokens> tokens = tokens_;
  lock.unlock();
  for (const std::string_view token : offered) {
    if (const auto number = token.empty() ? std::nullopt : tokens->Identify(token)) return *number;
  }
  return absl::UnauthenticatedError(std::ranges::all_of(offered, &std::string_view::empty)
                                        ? "this server needs a token"
                                        : "the token is wrong");
}

absl::Status Credentials::WatchTls(const Options& options) {
  WatchedFiles::Files names = {{"--tls-cert", options.tls_cert}, {"--tls-key", options.tls_key}};
  needs_certificate_ = !options.tls_client_ca.empty();
  if (needs_certificate_) names.push_back({"--tls-client-ca", options.tls_client_ca});
  const auto adopt = [this](const WatchedFiles::Files& files) -> absl::Status {
    ASSIGN_OR_RETURN(
        TlsIdentity identity,
        TlsIdentity::Create(files[0], files[1], needs_certificate_ ? &files[2] : nullptr));
    ABSL_LOG_IF(WARNING, identity.expiry < absl::Now())
        << "The certificate in --tls-cert expired at "
        << absl::FormatTime(identity.expiry, absl::UTCTimeZone()) << ", so clients will refuse it";
    const Lock lock(mutex_);
    tls_ = std::make_shared<TlsIdentity>(std::move(identity));
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(WatchedFiles files, WatchedFiles::Open("TLS files", std::move(names), adopt));
  watched_.push_back(std::move(files));
  return absl::OkStatus();
}

absl::Status Credentials::WatchTokens(const std::string& path) {
  needs_token_ = true;
  const auto adopt = [this](const WatchedFiles::Files& files) -> absl::Status {
    ASSIGN_OR_RETURN(const std::vector<std::string> tokens, files[0].Parse(cli::ParseTokens));
    const Lock lock(mutex_);
    tokens_ = std::make_shared<Tokens>(tokens);
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(WatchedFiles file,
                   WatchedFiles::Open("tokens", {{"--token-file", path}}, adopt));
  watched_.push_back(std::move(file));
  return absl::OkStatus();
}

void Credentials::Poll(const std::stop_token& stop) {
  constexpr std::chrono::seconds kPeriod(1);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any pause;
  while (!pause.wait_for(lock, stop, kPeriod, [&stop] { return stop.stop_requested(); })) {
    for (WatchedFiles& files : watched_) files.Poll();
    stale_ = std::ranges::any_of(watched_, &WatchedFiles::stale);
  }
}

}  // namespace mandel
