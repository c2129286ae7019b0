#include <csignal>
#include <string>
#include <utility>

#include "client/client.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/client/fake_server.h"
#include "tests/client/real_server.h"
#include "tests/rig/scratch_folder.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using testing::HasSubstr;
using enum absl::StatusCode;

class LocationTest : public RealServerTest {
 protected:
  absl::StatusOr<v1::ReadLocationResponse> Read(const std::string& data) const {
    v1::ReadLocationRequest request;
    request.set_data(data);
    return client_.ReadLocation(request);
  }

  absl::StatusOr<v1::ReadLocationResponse> ReadFile(const std::string& bytes) const {
    folder_.Write("file", bytes);
    return client_.ReadLocationFile(folder_.Path("file"));
  }

  ScratchFolder folder_;
};

TEST_F(LocationTest, TellsEachKindOfTextByItsContents) {
  for (const char* text :
       {" http://localhost/#re=-0.75&im=0.125&radius=0.5&iterations=77\n",
        "Re: -0.75\r\nIm: 0.125\r\nZoom: 4\r\nIterations: 77\r\n",
        "# Re: a=b\nlocation.real = \"-0.75\"\nlocation.imag = \"0.125\"\nlocation.zoom = \"4\"\n"
        "bailout.iterations = 77\n",
        R"({"version":1,"pixel_version":1,"frame":{"centre":{"re":"-0.75","im":"0.125",)"
        R"("radius":"0.5"},"width":4,"height":5,"flip":false},"options":{"iterations":77}})"}) {
    const auto location = Read(text);
    ASSERT_THAT(location.status(), IsOk()) << text;
    EXPECT_EQ(std::stod(location->frame().centre().re()), -0.75) << text;
    EXPECT_EQ(std::stod(location->centre().radius()), 0.5) << text;
    EXPECT_EQ(location->frame().options().iterations(), 77) << text;
  }
}

TEST_F(LocationTest, GivesADefaultSizeAndWarnings) {
  const v1::ReadLocationResponse link = Read("#re=0&im=0&radius=1").value();
  EXPECT_FALSE(link.sized());
  EXPECT_EQ(link.frame().width(), 1920);
  EXPECT_THAT(Read("location.real = \"0\"\nlocation.imag = \"0\"\nlocation.zoom = \"1\"\n"
                   "transform.exponential_map = true")
                  .value()
                  .warnings(),
              testing::ElementsAre("its exponential map is ignored"));
}

TEST_F(LocationTest, APictureGivesTheRequestThatMakesItAgain) {
  for (const v1::Format format : {v1::FORMAT_PNG, v1::FORMAT_WEBP}) {
    v1::RenderFrameRequest frame = Frame(40, 30);
    frame.set_flip(true);
    frame.mutable_options()->set_format(format);
    frame.mutable_options()->set_formula(v1::FORMULA_TRICORN);
    const std::string picture = Render(frame);
    const v1::ReadLocationResponse location = Read(picture).value();
    EXPECT_TRUE(location.sized() && location.has_pixel_version() && !location.has_tile());
    EXPECT_EQ(Render(location.frame()), picture);
  }

  v1::RenderTileRequest tile;
  tile.set_z(3);
  tile.set_x("5");
  tile.set_y("2");
  tile.mutable_options()->set_iterations(20);
  const std::string picture = client_.RenderTile(tile).value().data();
  EXPECT_EQ(client_.RenderTile(Read(picture).value().tile()).value().data(), picture);
}

TEST_F(LocationTest, OnlyAPictureMayBeLargerThanTheLimit) {
  const std::string padding(3 << 20, ' ');
  EXPECT_EQ(ReadFile(Render(Frame(40, 30)) + padding).value().frame().width(), 40);
  EXPECT_THAT(ReadFile("Re: 0\nIm: 0\nZoom: 1\n" + padding).status(),
              StatusIs(kInvalidArgument, HasSubstr("larger than the limit of 1 MiB")));
  const std::string endless_chunk("\x89PNG\r\n\x1a\n\0\x7f\0\0IDAT", 16);
  EXPECT_THAT(
      ReadFile(endless_chunk + padding).status(),
      StatusIs(kInvalidArgument, HasSubstr("no record of its view within the MiB that was sent")));
}

TEST_F(LocationTest, SaysWhatIsWrong) {
  folder_.Write("place.kfr", "Re: 0\nIm: 0\nZoom: 1\n");
  for (const auto& [data, fault] : {std::pair<std::string, std::string>{"", "it is empty"},
                                    {folder_.Path("place.kfr"), "it has no place"},
                                    {"\x89PNG\r\n\x1a\n", "it is cut short"},
                                    {"#re=0&im=0&radius=1&power=x", "power must be"},
                                    {"#re=0&im=0&radius=1&palette=%ff", "must be UTF-8"}}) {
    EXPECT_THAT(Read(data).status(), StatusIs(kInvalidArgument, HasSubstr(fault)));
  }
  EXPECT_THAT(client_.ReadLocationFile(folder_.Path("absent")).status(),
              StatusIs(kInvalidArgument, HasSubstr("No such file")));
  EXPECT_THAT(client_.ReadLocationFile(folder_.Path("")).status(),
              StatusIs(kInvalidArgument, HasSubstr("Is a directory")));
}

TEST_F(LocationTest, TheLogHoldsNoneOfItsText) {
  EXPECT_THAT(Read("#re=secret&im=0&radius=1").status(),
              StatusIs(kInvalidArgument, HasSubstr("secret")));
  server_.Signal(SIGTERM);
  EXPECT_THAT(server_.Wait().err,
              testing::AllOf(HasSubstr("route=location"), testing::Not(HasSubstr("secret"))));
}

TEST(OldServerTest, CannotReadLocations) {
  const FakeServer server(FakeServer::Hang());
  EXPECT_THAT(Client::Create({.server = server.address()})->ReadLocation({}).status(),
              StatusIs(kUnimplemented, HasSubstr("too old to read locations")));
}

}  // namespace
}  // namespace mandel
