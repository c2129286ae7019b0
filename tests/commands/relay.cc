#include "tests/commands/relay.h"

#include <atomic>
#include <memory>
#include <utility>

#include "client/client.h"

namespace mandel {

FakeServer::Script Relay(const std::string& address, int releases_ahead) {
  return [client = Client::Create({.server = address}).value(), releases_ahead](
             const FakeCall& call, FakeReply& reply) {
    reply.Header(call.frame.options());
    const auto pass = [&reply](std::string_view bytes) {
      reply.Data(bytes);
      return absl::OkStatus();
    };
    absl::StatusOr<v1::RenderInfo> info = client.RenderFrame(call.frame, {.on_data = pass});
    if (!info.ok()) return info.status();
    info->set_pixel_version(info->pixel_version() + releases_ahead);
    reply.Info(*info);
    return absl::OkStatus();
  };
}

FakeServer::Script LoseCalls(FakeServer::Script script, std::set<int> numbers) {
  return [script = std::move(script), numbers = std::move(numbers),
          calls = std::make_shared<std::atomic<int>>()](const FakeCall& call, FakeReply& reply) {
    if (!numbers.contains(++*calls)) return script(call, reply);
    reply.Header(call.frame.options());
    reply.Data("half");
    return absl::UnavailableError("lost");
  };
}

}  // namespace mandel
