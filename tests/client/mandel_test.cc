#include <csignal>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "program/version.h"
#include "tests/client/fake_server.h"
#include "tests/rig/scratch_folder.h"
#include "tests/rig/shell.h"

namespace mandel {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const std::string kFrame = "mandel frame --re 0 --im 0 --radius 1 ";

// Compares a message with its text format.
MATCHER_P(IsProto, text, "") {
  auto expected = arg;
  return google::protobuf::TextFormat::ParseFromString(text, &expected) &&
         expected.SerializeAsString() == arg.SerializeAsString();
}

class MandelTest : public testing::Test {
 protected:
  Ending Run(const std::string& script) { return Run(script, server_); }
  Ending Run(const std::string& script, const FakeServer& server) {
    return Shell(script, folder_, server.address()).Wait();
  }

  void ExpectOnlyTheEarlierFile() {
    EXPECT_THAT(folder_.Names(), ElementsAre("out"));
    EXPECT_EQ(folder_.Read("out"), "earlier");
  }

  const ScratchFolder folder_;
  const FakeServer server_{FakeServer::Serve("picture")};
};

TEST_F(MandelTest, ATileIsSavedSilentlyWithEveryOption) {
  const Ending exit =
      Run("mandel tile 010 -1 ' 123456789012345678901234567890' --size 512 --iterations 1e6 "
          "--format PNG8 --palette Gray --period 64 --offset −.5 --shading Banded --antialias 2 "
          "-o out");
  EXPECT_THAT(exit, Exits(0, ""));
  EXPECT_EQ(exit.out + exit.err, "");
  EXPECT_THAT(folder_.Names(), ElementsAre("out"));
  EXPECT_EQ(folder_.Read("out"), "picture");
  EXPECT_THAT(server_.calls().at(0).tile, IsProto(R"(
      z: 10 x: "-1" y: " 123456789012345678901234567890" size: 512
      options { iterations: 1000000 format: FORMAT_PNG8 palette: "gray" period: 64 offset: -0.5
                shading: SHADING_BANDED antialias: 2 })"));
}

TEST_F(MandelTest, CoordinatesReachTheServerUntouched) {
  EXPECT_EQ(Run("mandel frame --re -.75 --im ' −0,1' --radius=1E-400 -o -").out, "picture");
  EXPECT_THAT(server_.calls().at(0).frame, IsProto(R"(
      centre { re: "-.75" im: " −0,1" radius: "1E-400" } width: 1920 height: 1080 options {})"));
}

TEST_F(MandelTest, AFrameTakesBoundsFlipAndRegion) {
  EXPECT_THAT(Run("mandel frame --bounds -2,0.47,-1.12,1.12 --size 512×256 --flip "
                  "--region '1, 2, 3, 4' -o out"),
              Exits(0, ""));
  EXPECT_THAT(server_.calls().at(0).frame, IsProto(R"(
      bounds { left: "-2" right: "0.47" bottom: "-1.12" top: "1.12" } width: 512 height: 256
      flip: true region { x: 1 y: 2 width: 3 height: 4 } options {})"));
}

TEST_F(MandelTest, ServerFlagsStandOnEitherSideOfTheCommandAndBeatTheEnvironment) {
  const FakeServer other(FakeServer::Serve("other"));
  const std::string flags = " --server " + other.address() + " --timeout 1h ";
  EXPECT_EQ(Run("mandel" + flags + "tile 0 0 0 -o -").out, "other");
  EXPECT_EQ(Run("mandel tile 0 0 0 -o -" + flags).out, "other");
  for (const FakeCall& call : other.calls()) EXPECT_NE(call.deadline, absl::InfiniteFuture());
}

TEST_F(MandelTest, InfoIsTextOrJson) {
  EXPECT_THAT(Run("mandel info").out, HasSubstr("Palettes    plain\n"));
  EXPECT_THAT(Run("mandel info --json").out, HasSubstr(R"("version": "9.8.7")"));
  ASSERT_THAT(Run("mandel tile 0 0 0 -o -"), Exits(0, ""));
  EXPECT_THAT(Run("mandel info --json").out, HasSubstr(R"("requests": 1,)"));
}

TEST_F(MandelTest, HelpAndVersionGoToStandardOutput) {
  EXPECT_EQ(Run("mandel --version").out, std::string("mandel ") + kVersion + "\n");
  const Ending help = Run("mandel frame --help");
  EXPECT_THAT(help, Exits(0, ""));
  EXPECT_THAT(help.out, HasSubstr("--bounds"));
}

TEST_F(MandelTest, BadUsageExitsWith2AndNamesItsCause) {
  folder_.Write("out", "earlier");
  const std::pair<std::string, std::string> cases[] = {
      {"mandel", "a command is required: tile, frame, zoom, find, info, tiles"},
      {"mandel tyle", R"(unexpected argument "tyle")"},
      {"mandel tile 0 0 -o out", "y is required"},
      {"mandel tile 0 0 0", "--output is required"},
      {"mandel tile 0 0 0 -o", "--output"},
      {"mandel tile 0 0 0 -o ''", "--output must be"},
      {"mandel tile 0 0 0 -o out.JPG", "--output must be a name for a PNG"},
      {"true | mandel info --tls-ca /dev/stdin", "--tls-ca must be a file and not a pipe"},
      {kFrame + "-o out --flip=no", "flip is a switch, and takes no value"},
      {"mandel tile -1 0 0 -o out", "z must be"},
      {"mandel tile 0 0 0 -o out --colour red", R"(unknown flag "--colour")"},
      {"mandel tile 0 0 0 -o out --size 64x128", "--size must be"},
      {"mandel tile 0 0 0 -o out --server http://x", "server must be"},
      {"mandel frame --re 0 --radius 1 -o out", "--im is missing"},
      {"mandel frame --re --im 0 --radius 1 -o out", "--re needs a value"},
      {"mandel frame --bounds -2,0,47,-1,1 -o out", "--bounds must be four"},
      {kFrame + "-o out --bounds 0,1,0,1", "--bounds cannot go with"},
      {kFrame + "-o out --offset -0,75", "--offset must be"},
      {kFrame + "-o out --iterations 1e30", "--iterations must be"},
      {kFrame + "-o out --region 1,2,3", "--region must be"},
      {kFrame + "-o out --timeout 0", "--timeout must be"},
      {kFrame + "-o out --format '\x1b[2J'", R"(counts, samples, png16, webp, not "\x1b[2J")"},
      {kFrame + "-o out --re '\xff'", R"(re must be UTF-8 text, not "\xff")"},
      {kFrame + "-o out " + std::string(1000, 'a'), '"' + std::string(64, 'a') + "\"..."},
  };
  for (const auto& [script, message] : cases) EXPECT_THAT(Run(script), Exits(2, message)) << script;
  EXPECT_THAT(server_.calls(), IsEmpty());
  ExpectOnlyTheEarlierFile();
}

TEST_F(MandelTest, ARefusalExitsWith2AndAnyOtherErrorWith1) {
  folder_.Write("out", "earlier");
  EXPECT_THAT(Run("mandel tile 3 -1 2 -o out",
                  FakeServer(FakeServer::Fail(absl::OutOfRangeError("x is\noutside")))),
              Exits(2, "mandel: x is\\x0aoutside\n"));
  EXPECT_THAT(Run(kFrame + "-o out", FakeServer(FakeServer::Fail(absl::InternalError("oops")))),
              Exits(1, "oops"));
  EXPECT_THAT(Run(kFrame + "-o out --timeout 20ms", FakeServer(FakeServer::Hang())),
              Exits(1, "timed out"));
  EXPECT_THAT(Run(kFrame + "-o out --server " + DeadAddress().address()), Exits(1, "./run serve"));
  ExpectOnlyTheEarlierFile();
}

TEST_F(MandelTest, NoCommandBelievesAServerThatDroppedAnOption) {
  const std::string place = " --re 0 --im 1 --radius 1e-20 ";
  for (const std::string& command : {std::string("tile 0 0 0 -o a"), "frame -o a" + place,
                                     "zoom --auto -o a/" + place, "find -o a.kfr" + place}) {
    for (const auto& [name, value] : {std::pair("formula", "celtic"),
                                      {"power", "3"},
                                      {"julia", "0,1"},
                                      {"transform", "2,0,0,1"},
                                      {"rotate", "30"}}) {
      EXPECT_THAT(Run(absl::StrCat("mandel ", command, " --", name, " ", value)),
                  Exits(1, absl::StrCat("too old to know the option ", name)))
          << command;
    }
  }
  EXPECT_THAT(folder_.Names(), IsEmpty());
}

TEST_F(MandelTest, OptionsThatChangeNothingAreNotSent) {
  const std::string flags =
      " --formula Mandelbrot --power 2 --julia OFF --transform 1.0,0,0,1 --rotate -360";
  EXPECT_THAT(Run(kFrame + "-o out" + flags), Exits(0, ""));
  EXPECT_THAT(server_.calls().at(0).frame.options(), IsProto(""));
  EXPECT_THAT(Run("mandel find --re 0 --im 0 --radius 1" + flags), Exits(1, "no minibrot"));
}

TEST_F(MandelTest, AFrameThatBreaksOffLeavesTheEarlierFile) {
  folder_.Write("out", "earlier");
  const FakeServer server([](const FakeCall&, FakeReply& reply) {
    reply.Header();
    reply.Data("half");
    return absl::OkStatus();
  });
  EXPECT_THAT(Run(kFrame + "-o out", server), Exits(1, "before it was complete"));
  ExpectOnlyTheEarlierFile();
}

TEST_F(MandelTest, AServerThatAnsweredIsNotCalledUnavailable) {
  const FakeServer server([](const FakeCall&, FakeReply& reply) {
    reply.Header();
    reply.Data("half");
    return absl::UnavailableError("GPU cuda:0 failed");
  });
  EXPECT_EQ(Run(kFrame + "-o out", server).err, "mandel: the render failed: GPU cuda:0 failed\n");
}

TEST_F(MandelTest, AnInterruptLeavesTheEarlierFileAndStopsTheServer) {
  folder_.Write("out", "earlier");
  for (const int signal : {SIGINT, SIGTERM}) {
    const FakeServer server(FakeServer::Hang());
    Shell shell("exec " + kFrame + "-o out", folder_, server.address());
    server.AwaitCalls(1);
    shell.Signal(signal);
    EXPECT_THAT(shell.Wait(), Exits(1, "interrupted"));
    server.AwaitEnded(1);
    ExpectOnlyTheEarlierFile();
  }
}

TEST_F(MandelTest, AFailedWriteLeavesTheEarlierFile) {
  folder_.Write("out", "earlier");
  const FakeServer server(FakeServer::Serve(std::string(1 << 20, 'x')));
  EXPECT_THAT(Run("ulimit -f 8; " + kFrame + "-o out", server), Exits(1, "File too large"));
  EXPECT_THAT(Run(kFrame + "-o - | true", server).err, HasSubstr("Broken pipe"));
  ExpectOnlyTheEarlierFile();
}

TEST_F(MandelTest, APathThatCannotBeWrittenFailsBeforeAnyRendering) {
  EXPECT_THAT(Run(kFrame + "-o absent/out"), Exits(1, "No such file"));
  EXPECT_THAT(Run(kFrame + "-o ."), Exits(1, "Is a directory"));
  EXPECT_THAT(Run("ln -s loop loop; " + kFrame + "-o loop"), Exits(1, "symbolic links"));
  EXPECT_THAT(server_.calls(), IsEmpty());
}

TEST_F(MandelTest, AReplacedFileKeepsItsPermissionsAndANewOneFollowsTheUmask) {
  EXPECT_EQ(Run("umask 027; touch old; chmod 604 old; " + kFrame + "-o old; " + kFrame +
                "-o new; stat -c %a old new")
                .out,
            "604\n640\n");
}

TEST_F(MandelTest, ALinkIsWrittenThroughEvenIfItDangles) {
  EXPECT_THAT(Run("mkdir links; ln -s ../out links/link; " + kFrame +
                  "-o links/link && test -L links/link"),
              Exits(0, ""));
  EXPECT_EQ(folder_.Read("out"), "picture");
}

TEST_F(MandelTest, AFifoOrAnOpenDescriptorIsWrittenToAndNotReplaced) {
  EXPECT_EQ(Run("mkfifo fifo; cat fifo & " + kFrame + "-o fifo; wait; test -p fifo && echo !").out,
            "picture!\n");
  folder_.Write("log", "earlier ");
  EXPECT_THAT(Run(kFrame + "-o /dev/fd/3 3>>log"), Exits(0, ""));
  EXPECT_EQ(folder_.Read("log"), "earlier picture");
}

}  // namespace
}  // namespace mandel
