#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "client/client.h"
#include "gmock/gmock.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/support/client_interceptor.h"
#include "gtest/gtest.h"
#include "tests/client/fake_server.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using Factory = grpc::experimental::ClientInterceptorFactoryInterface;

class MethodLog : public Factory {
 public:
  explicit MethodLog(std::vector<std::string>& methods) : methods_(methods) {}

  grpc::experimental::Interceptor* CreateClientInterceptor(
      grpc::experimental::ClientRpcInfo* call) override {
    methods_.emplace_back(call->method());
    return nullptr;
  }

 private:
  std::vector<std::string>& methods_;
};

TEST(OwnChannelTest, AnInterceptorSeesEachTry) {
  const FakeServer server([](const FakeCall& call, FakeReply& reply) {
    return call.number == 1 ? absl::UnavailableError("draining") : reply.Whole("picture");
  });
  std::vector<std::string> methods;
  ClientOptions options = {.server = server.address(),
                           .retry = {.initial_backoff = absl::Milliseconds(1)}};
  options.make_channel = [&](const auto& target, const auto& credentials, const auto& arguments) {
    std::vector<std::unique_ptr<Factory>> interceptors;
    interceptors.push_back(std::make_unique<MethodLog>(methods));
    return grpc::experimental::CreateCustomChannelWithInterceptors(target, credentials, arguments,
                                                                   std::move(interceptors));
  };
  EXPECT_EQ(Client::Create(options)->RenderTile({}).value().data(), "picture");
  EXPECT_EQ(methods, std::vector<std::string>(2, "/mandel.v1.Renderer/RenderTile"));
}

TEST(OwnChannelTest, ReplacesTheServersAddress) {
  const FakeServer server(FakeServer::Serve("picture"));
  const DeadAddress dead;
  ClientOptions options = {.server = dead.address()};
  options.make_channel = [&](const auto&, const auto& credentials, const auto& arguments) {
    return grpc::CreateCustomChannel(server.address(), credentials, arguments);
  };
  EXPECT_EQ(Client::Create(options)->RenderTile({}).value().data(), "picture");

  options.make_channel = [](const auto&...) { return nullptr; };
  EXPECT_THAT(Client::Create(options), StatusIs(absl::StatusCode::kInvalidArgument));
}

}  // namespace
}  // namespace mandel
