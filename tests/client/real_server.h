// For tests of the library that need real pictures.

#ifndef MANDEL_TESTS_CLIENT_REAL_SERVER_H_
#define MANDEL_TESTS_CLIENT_REAL_SERVER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "client/client.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/rig/process.h"
#include "tests/rig/status_matchers.h"

namespace mandel {

class RealServerTest : public testing::Test {
 protected:
  static ServerProcess StartServer() {
    return ServerProcess({"server/mandel-server", "--devices=cpu"});
  }

  static v1::RenderFrameRequest Frame(uint32_t width, uint32_t height) {
    v1::RenderFrameRequest frame;
    frame.mutable_centre()->set_re("-0.75");
    frame.mutable_centre()->set_im("0.3");
    frame.mutable_centre()->set_radius("1");
    frame.set_width(width);
    frame.set_height(height);
    frame.mutable_options()->set_iterations(30);
    return frame;
  }

  static FrameSink Into(std::string& file) {
    return {.on_data = [&file](std::string_view bytes) {
      file += bytes;
      return absl::OkStatus();
    }};
  }

  std::string Render(const v1::RenderFrameRequest& frame) const {
    std::string file;
    EXPECT_THAT(client_.RenderFrame(frame, Into(file)).status(), IsOk());
    return file;
  }

  ServerProcess server_ = StartServer();
  const Client client_ = Client::Create({.server = server_.address()}).value();
};

}  // namespace mandel

#endif  // MANDEL_TESTS_CLIENT_REAL_SERVER_H_
