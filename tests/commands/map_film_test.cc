// Films that are cut from an exponential map, and long work that outlasts its server.

#include <cmath>
#include <csignal>
#include <string>

#include "absl/strings/str_cat.h"
#include "client/zoom/video.h"
#include "gmock/gmock.h"
#include "tests/commands/relay.h"
#include "tests/commands/rig.h"

namespace mandel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kSpiral = "--re -0.743643887037158704752 --im 0.131825904205311970493 ";
// Three parts and a bit, from doubles to perturbation.
const std::string kVideo =
    "mandel zoom --re 0 --im 1 --start-radius 1e-6 --radius 1e-15 --frames 190 --size 128x72 ";

class MapFilmTest : public CommandTest {
 protected:
  double Difference(const std::string& a, const std::string& b) const {
    return oracle::RmsDifference(Decode(a), Decode(b));
  }

  // Beside the still of its own record with 16 samples a pixel.
  void ExpectAsCleanAsFourSamples(const std::string& frame) {
    const std::string still = "mandel frame --from " + frame + " --antialias ";
    ASSERT_THAT(Run(still + "4 -o 4.png && " + still + "2 -o 2.png"), Exits(0, ""));
    EXPECT_GT(Difference("2.png", "4.png"), 1) << "It has no detail";
    EXPECT_LE(Difference(frame, "4.png"), Difference("2.png", "4.png")) << frame;
  }
};

TEST_F(MapFilmTest, EveryFrameIsAsCleanAsAStillWithFourSamplesAPixel) {
  const std::string zoom = "mandel zoom --method map --frames 3 --iterations 2000 ";
  for (const std::string& flags :
       {kSpiral + "--start-radius 0.5 --radius 1e-4 --size 160x90 --spin 100",
        kSpiral + "--start-radius 1e-3 --radius 0.1 --size 75x121 --flip --spin -500",
        kSpiral +
            "--start-radius 0.1 --radius 0.01 --size 90x60 --flip --rotate 70 --shading slope",
        std::string("--formula burning-ship --re -1.7615 --im -0.0285 --start-radius 0.05 "
                    "--radius 0.02 --size 130x70 --transform 1,0.3,0,0.7 --rotate 20 --period 64"),
        std::string(
            "--re 0 --im 1 --start-radius 1e-400 --radius 1e-402 --size 96x64 --period 9")}) {
    SCOPED_TRACE(flags);
    ASSERT_THAT(Run(absl::StrCat("rm -rf a; ", zoom, flags, " -o a")), Exits(0, ""));
    for (const int number : {1, 2, 3}) ExpectAsCleanAsFourSamples(FramePath("a", number));
  }
}

TEST_F(MapFilmTest, BothMethodsGiveTheSameRecordsAndAnySizeWorks) {
  for (const char* size : {"1", "2x1", "3x40", "65x33"}) {
    const std::string zoom = absl::StrCat(kVideo, "--frames 4 --hold 0.1 --size ", size);
    ASSERT_THAT(Run(absl::StrCat("rm -rf a b; ", zoom, " -o a && ", zoom, " --method map -o b")),
                Exits(0, ""));
    for (int number = 1; number <= 7; ++number) {
      EXPECT_EQ(Decode(FramePath("a", number)).record, Decode(FramePath("b", number)).record);
    }
  }
}

TEST_F(MapFilmTest, AnyFramesThatAreMissingComeOutAsInAnUnbrokenRun) {
  for (const char* way : {"", "--start-radius 1e-15 --radius 1e-6 "}) {
    const std::string zoom = kVideo + way + "--method map --spin 45 -o ";
    ASSERT_THAT(
        Run(absl::StrCat("rm -rf a b; ", zoom,
                         "a && cp -r a b && rm -f b/*[147].png b/frame-0001[0-5]* && ", zoom, "b")),
        Exits(0, ""));
    EXPECT_TRUE(Files("a") == Files("b"));
  }
}

TEST_F(MapFilmTest, AVideoTakesTheCheaperMethodThatItsServerKnows) {
  const auto method = [&](const std::string& flags, const std::string& server) {
    EXPECT_THAT(Run(WithFfmpeg("echo $* >arguments; cat >$last") + kVideo +
                        "--period 9 --iterations 99 " + flags + " -o a.webm",
                    server),
                Exits(0, ""));
    return folder_.Read("arguments").find("rawvideo") == std::string::npos ? "frames" : "map";
  };
  EXPECT_STREQ(method("", address()), "map");
  EXPECT_EQ(folder_.Read("a.webm").size(), 190U * 128 * 72 * 3);
  EXPECT_STREQ(method("--frames 20", address()), "frames");
  EXPECT_STREQ(method("--shading relief", address()), "frames");
  const FakeServer older([relay = Relay(address())](FakeCall call, FakeReply& reply) {
    call.frame.mutable_options()->clear_projection();
    return relay(call, reply);
  });
  EXPECT_STREQ(method("", older.address()), "frames");
  EXPECT_THAT(Run(kVideo + "--period 9 --iterations 99 --method map -o a", older.address()),
              Exits(1, "too old to know the option projection"));
}

TEST_F(MapFilmTest, KillingTheServerAndThenTheCommandChangesNoFrame) {
  for (const char* method : {"map", "frames"}) {
    const std::string zoom = absl::StrCat(kVideo, "--method ", method, " -o ");
    ASSERT_THAT(Run(WithFfmpeg() + zoom + "whole.mp4"), Exits(0, ""));
    // After the trial and the first part, each run of this one says so and waits to be let on.
    const std::string gated = WithFfmpeg(
        "echo >>runs; [ $(wc -l <runs) -le 2 ] || { echo part; read x <gate; }; cat >$last");
    auto server = StartServer();
    const std::string address = server->address();
    Shell shell(
        absl::StrCat("rm -f runs gate; mkfifo gate; ", gated, "exec ", zoom, "broken.mp4 2>&1"),
        folder_, address);
    EXPECT_THAT(shell.ReadLine(), HasSubstr("190 frames"));
    EXPECT_THAT(shell.ReadLine(), HasSubstr("part"));
    server.reset();
    folder_.Write("gate", "\n");
    std::string line = shell.ReadLine();
    const bool is_in_third_part = line.starts_with("part");
    if (is_in_third_part) line = shell.ReadLine();
    EXPECT_THAT(line, HasSubstr("the server has gone away; waiting up to 10 min"));
    const auto restarted = RestartServer(address);
    if (!is_in_third_part) {
      EXPECT_THAT(shell.ReadLine(), HasSubstr("part"));
    }
    shell.Signal(SIGKILL);
    folder_.Write("gate", "\n");
    shell.Wait();
    ASSERT_THAT(Run("rm runs; " + WithFfmpeg("echo >>runs; cat >$last") + zoom + "broken.mp4"),
                Exits(0, ""));
    EXPECT_EQ(folder_.Read("runs").size(), 1U + 2) << "A trial, and the last two parts";
    EXPECT_TRUE(folder_.Read("broken.mp4") == folder_.Read("whole.mp4"));
    EXPECT_THAT(folder_.Names(), ElementsAre("bin", "broken.mp4", "gate", "runs", "whole.mp4"));
  }
}

TEST_F(MapFilmTest, ThePartsOfAnotherFilmAreNeitherUsedNorLostUntilOneIsWhole) {
  const std::string fail_in_second_part =
      WithFfmpeg("echo >>runs; cat >$last; [ $(wc -l <runs) -le 2 ]");
  for (const char* flags : {"", "--palette ember", "--spin 1", "--fps 25"}) {
    EXPECT_THAT(Run(absl::StrCat("rm -f runs; ", fail_in_second_part, kVideo, flags, " -o a.mp4")),
                Exits(1, "ffmpeg failed"));
  }
  EXPECT_EQ(Files("a.mp4.parts").size(), 4U);
  ASSERT_THAT(Run("touch a.mp4.parts/notes; " + WithFfmpeg() + kVideo + "-o a.mp4"), Exits(0, ""));
  EXPECT_THAT(Files("a.mp4.parts"), ElementsAre(testing::Key("notes")));
}

TEST_F(MapFilmTest, APosterGoesOnFromItsLastWholeStripWhenTheServerIsBack) {
  const std::string poster =
      "mandel frame --re -0.75 --im 0.3 --radius 1 --iterations 30 --size 2000x3000 ";
  ASSERT_THAT(Run(poster + "-o whole.png"), Exits(0, ""));
  auto server = StartServer();
  const std::string address = server->address();
  // The reader takes one byte, and then waits to be let on.
  Shell shell("mkfifo gate; exec 3>&1; " + poster +
                  "-o - 2>&3 | "
                  "{ dd bs=1 count=1 2>&-; echo begun >&3; read x <gate; cat; } >broken.png",
              folder_, address);
  EXPECT_THAT(shell.ReadLine(), HasSubstr("begun"));
  server.reset();
  folder_.Write("gate", "\n");
  EXPECT_THAT(shell.ReadLine(), HasSubstr("the server has gone away"));
  const FakeServer back(Relay(this->address()), address);
  EXPECT_THAT(shell.Wait(), Exits(0, ""));
  EXPECT_TRUE(folder_.Read("broken.png") == folder_.Read("whole.png"));
  for (const FakeCall& call : back.calls()) EXPECT_GT(call.frame.region().y(), 0U);
}

TEST_F(MapFilmTest, WaitingEndsAtItsLimitAndNeverBeginsForAServerThatNeverAnswered) {
  const FakeServer::Script gone = [](const FakeCall&, FakeReply& reply) {
    reply.PushBack("-1");  // That spares the library's own retries.
    return absl::UnavailableError("gone");
  };
  const std::string frame = "mandel frame --re 0 --im 1 --radius 1 --size 8 -o a.png ";
  const FakeServer never(gone);
  const Ending at_once = Run(frame, never.address());
  EXPECT_THAT(at_once, Exits(1, "gone"));
  EXPECT_THAT(at_once.err, testing::Not(HasSubstr("waiting")));
  const FakeServer once(LoseCalls(gone, {1}));
  EXPECT_THAT(Run(frame + "--wait 200ms", once.address()), Exits(1, "waiting up to"));
  EXPECT_THAT(folder_.Names(), testing::IsEmpty());
}

// A later release must find what this one left.
TEST_F(MapFilmTest, PartsOfVersion1KeepTheirNames) {
  cli::Film film = {
      .shots = {{"1.5"}, {"1e-9", 30, 12.5}}, .frames = 61, .fps = 30, .pixel_version = 3};
  film.frame.mutable_centre()->set_im("1");
  film.frame.set_width(16);
  film.frame.set_height(8);
  ASSERT_THAT(Run("mkdir a.mp4.parts; touch a.mp4.parts/v1-dc916952fc3e01aa-000001-000060.mp4"),
              Exits(0, ""));
  cli::Video video({folder_.Path("a.mp4"), cli::Codec::For("a.mp4")});
  EXPECT_THAT(video.Resume(film).value(), ElementsAre(60));
}

}  // namespace
}  // namespace mandel
