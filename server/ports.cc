#include "server/ports.h"

#include <thread>
#include <utility>

#include "absl/log/absl_log.h"
#include "absl/strings/str_cat.h"
#include "program/status_macros.h"
#include "server/access/client_address.h"

namespace mandel {
namespace {

// An HTTP thread passes on tiles many times faster than a worker can encode them.
constexpr int kWorkersPerHttpThread = 4;

std::string ViewerUrl(const Settings& settings, int port) {
  if (!settings.http.public_url.empty()) return settings.http.public_url + "/";
  Endpoint endpoint = {settings.http_listen.host, port};
  // Browsers refuse the addresses that mean "every interface".
  if (endpoint.host == "0.0.0.0" || endpoint.host == "[::]") endpoint.host = "localhost";
  return absl::StrCat(settings.credentials.tls_cert.empty() ? "http://" : "https://",
                      endpoint.ToString(), "/");
}

void WarnIfOpen(std::string_view flag, const Endpoint& endpoint, const Credentials& credentials) {
  ABSL_LOG_IF(WARNING, !IsLoopback(endpoint.host) && !credentials.restricts_access())
      << flag << " " << endpoint.ToString() << " is beyond loopback, and anyone who reaches it can "
      << "use the server. To restrict it, set --token-file or --tls-client-ca";
}

}  // namespace

absl::StatusOr<Ports> Ports::Open(const Settings& settings, Service& service) {
  WarnIfOpen("--grpc-listen", settings.grpc_listen, service.credentials);
  WarnIfOpen("--http-listen", settings.http_listen, service.credentials);
  Ports ports(settings);
  ASSIGN_OR_RETURN(ports.rpc_, rpc::Server::Start(settings.grpc_listen.host,
                                                  settings.grpc_listen.port, service));
  http::Options options = settings.http;
  options.routes = settings.admin_listen ? http::Routes::kAllButAdmin : http::Routes::kAll;
  options.threads = 1 + (settings.engine.threads - 1) / kWorkersPerHttpThread;
  ASSIGN_OR_RETURN(ports.http_, http::Server::Start(settings.http_listen.host,
                                                    settings.http_listen.port, options, service));
  if (const auto& admin = settings.admin_listen) {
    options.routes = http::Routes::kAdminOnly;
    options.threads = 1;
    ASSIGN_OR_RETURN(ports.admin_, http::Server::Start(admin->host, admin->port, options, service));
  }
  ABSL_LOG(INFO) << "The viewer is at " << ViewerUrl(settings, ports.http_->port());
  return ports;
}

std::string Ports::ReadyLine(std::string_view devices) const {
  std::string line =
      absl::StrCat("ready grpc=", settings_.grpc_listen.host, ":", rpc_->port(),
                   " http=", settings_.http_listen.host, ":", http_->port(), " devices=", devices);
  if (admin_) absl::StrAppend(&line, " admin=", settings_.admin_listen->host, ":", admin_->port());
  return line;
}

void Ports::Drain(Duration grace) {
  const std::jthread http_drain([this, grace] { http_->Stop(grace); });
  rpc_->Stop(grace);
}

}  // namespace mandel
