// Uses every declaration of the released C++ library, as a program outside the project would. Add
// to this file, but never change a line to make it compile.

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "client/client.h"
#include "client/frame_sink.h"
#include "client/options.h"
#include "gtest/gtest.h"
#include "mandel/v1/renderer.grpc.pb.h"
#include "mandel/v1/renderer.pb.h"
#include "tests/rig/process.h"

namespace {

static_assert(std::is_same_v<mandel::Client::Options, mandel::ClientOptions>);
static_assert(std::is_same_v<mandel::TileResult, absl::StatusOr<mandel::v1::RenderTileResponse>>);
static_assert(std::is_copy_constructible_v<mandel::Client>);
static_assert(std::is_nothrow_move_constructible_v<mandel::PendingTile>);
static_assert(std::is_nothrow_move_assignable_v<mandel::PendingTile>);
static_assert(std::is_class_v<mandel::v1::Renderer::Stub>);

class ReleasedLibraryTest : public testing::Test {
 protected:
  mandel::ServerProcess server_{{"server/mandel-server", "--devices=cpu"}};
  // Designated initialisers also fix the order of the fields.
  const mandel::Client client_ = *mandel::Client::Create(
      {.server = server_.address(),
       .max_in_flight = 4,
       .retry = mandel::RetryOptions{.max_attempts = 2,
                                     .initial_backoff = absl::Milliseconds(1),
                                     .max_backoff = absl::Seconds(1)},
       .tls =
           mandel::TlsOptions{
               .enabled = false, .ca_file = "", .cert_file = "", .key_file = "", .server_name = ""},
       .token = ""});
  const absl::Duration timeout_ = absl::Minutes(1);
};

// A field that allocates would break this.
static_assert(mandel::RetryOptions{}.max_attempts > 1);

TEST(ReleasedOptionsTest, KeepTheirDefaults) {
  const mandel::ClientOptions options;
  EXPECT_EQ(options.server, "127.0.0.1:50051");
  EXPECT_EQ(options.max_in_flight, 256);
  EXPECT_EQ(options.retry.max_attempts, 8);
  EXPECT_EQ(options.retry.initial_backoff, absl::Milliseconds(100));
  EXPECT_EQ(options.retry.max_backoff, absl::Seconds(2));
  EXPECT_FALSE(options.tls.in_use());
  EXPECT_TRUE(mandel::Client::Create().ok());
}

TEST_F(ReleasedLibraryTest, RendersTiles) {
  mandel::v1::RenderTileRequest request;
  request.set_x("0");
  request.set_y("0");
  const mandel::TileResult tile = client_.RenderTile(request);
  ASSERT_TRUE(tile.ok()) << tile.status();
  EXPECT_EQ(client_.RenderTile(request, timeout_, std::stop_token())->data(), tile->data());

  mandel::PendingTile pending = client_.SubmitTile(request);
  pending.Cancel();
  std::string seen;
  pending = client_.SubmitTile(request, timeout_,
                               [&](const mandel::TileResult& result) { seen = result->data(); });
  EXPECT_EQ(pending.Wait()->data(), tile->data());
  EXPECT_TRUE(pending.done());
  EXPECT_EQ(seen, tile->data());
}

TEST_F(ReleasedLibraryTest, RendersFrames) {
  mandel::v1::RenderFrameRequest request;
  request.mutable_centre()->set_re("0");
  request.mutable_centre()->set_im("1");
  request.mutable_centre()->set_radius("1");
  request.set_width(8);
  request.set_height(4);
  uint32_t width = 0;
  std::string file;
  double progress = 0;
  const mandel::FrameSink sink = {.on_header =
                                      [&](const mandel::v1::FrameHeader& header) {
                                        width = header.width();
                                        return absl::OkStatus();
                                      },
                                  .on_data =
                                      [&](std::string_view bytes) {
                                        file += bytes;
                                        return absl::OkStatus();
                                      },
                                  .on_progress = [&](double share) { progress = share; },
                                  .on_reference = std::function<void(uint32_t, uint32_t)>()};
  const absl::StatusOr<mandel::v1::RenderInfo> info = client_.RenderFrame(request, sink);
  ASSERT_TRUE(info.ok()) << info.status();
  EXPECT_EQ(width, 8);
  EXPECT_TRUE(file.starts_with("\x89PNG"));
  EXPECT_EQ(progress, 1);
  EXPECT_TRUE(client_.RenderFrame(request, {}, timeout_, std::stop_token()).ok());
}

TEST_F(ReleasedLibraryTest, FindsMinibrotsAndDescribesTheServer) {
  mandel::v1::FindMinibrotRequest request;
  request.set_re("-1.75");
  request.set_im("0");
  request.set_radius("0.01");
  const absl::StatusOr<mandel::v1::FindMinibrotResponse> found = client_.FindMinibrot(request);
  EXPECT_EQ(found->period(), 3);
  EXPECT_EQ(client_.FindMinibrot(request, timeout_, std::stop_token())->period(), 3);
  const absl::StatusOr<mandel::v1::GetServerInfoResponse> info = client_.GetServerInfo();
  EXPECT_EQ(info->palettes(0), "dusk");
  EXPECT_TRUE(client_.GetServerInfo(timeout_, std::stop_token()).ok());
}

}  // namespace
