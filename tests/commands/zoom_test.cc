#include <gmpxx.h>

#include <cmath>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "client/zoom/film.h"
#include "formats/location/png_record.h"
#include "formats/png/chunks.h"
#include "gmock/gmock.h"
#include "tests/commands/relay.h"
#include "tests/commands/rig.h"

namespace mandel {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Gt;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Lt;

constexpr int kFrames = 12;
const std::string kZoom =
    "mandel zoom --re 0 --im 1 --radius 1e-20 --frames 12 --size 32x18 --period 512 --iterations "
    "500 ";

mpq_class ValueOf(const std::string& text) { return ParseDecimal(text)->value; }

TEST(ShotsTest, HaveTheirEndsAsWrittenAndAConstantRatioAtAnyDepth) {
  for (const auto& [first, last] :
       {std::pair("1.50", "1E-30"), {"2", "3e-9860"}, {"1e-400", "1"}, {"0.5", "0.5"}}) {
    const std::vector<cli::Shot> shots =
        cli::ShotsBetween(*ParseDecimal(first), *ParseDecimal(last), {.shots = 120});
    ASSERT_EQ(shots.size(), 120U);
    EXPECT_EQ(shots.front().radius, first);
    EXPECT_EQ(shots.back().radius, last);
    const mpq_class ratio = ValueOf(shots[1].radius) / ValueOf(shots[0].radius);
    for (size_t i = 2; i < shots.size(); ++i) {
      const mpq_class error = ValueOf(shots[i].radius) / ValueOf(shots[i - 1].radius) / ratio - 1;
      EXPECT_NEAR(error.get_d(), 0, 1e-22) << shots[i].radius;
    }
  }
}

TEST(ShotsTest, EasingStartsAndStopsFromRestAndTheSpinKeepsStep) {
  const std::vector<cli::Shot> shots =
      cli::ShotsBetween(*ParseDecimal("1024"), *ParseDecimal("1"),
                        {.shots = 121, .eased_shots = 20, .spin_degrees = 90});
  const auto step = [&](int i) { return shots[i + 1].halvings - shots[i].halvings; };
  EXPECT_LT(step(0), 0.001);
  for (int i = 0; i < 120; ++i) {
    EXPECT_NEAR(step(i), step(119 - i), 1e-12);
    EXPECT_NEAR(std::log2(1024 / std::stod(shots[i].radius)), shots[i].halvings, 1e-12);
    EXPECT_NEAR(shots[i].degrees, 9 * shots[i].halvings, 1e-9);
  }
  for (int i = 0; i < 20; ++i) EXPECT_THAT(step(i + 1) - step(i), AllOf(Gt(0), Lt(0.008)));
  for (int i = 20; i < 100; ++i) EXPECT_NEAR(step(i), 0.1, 1e-12);
  EXPECT_EQ(shots.back().degrees, 90);
}

class ZoomTest : public CommandTest {
 protected:
  location::Location Record(const std::string& folder, int number) const {
    return location::ReadPng(folder_.Read(FramePath(folder, number))).value();
  }

  // Serves the zoom's first pixel and three frames. Those after them stop halfway.
  FakeServer::Script StallAfterThreeFrames() {
    return [relay = Relay(address())](const FakeCall& call, FakeReply& reply) {
      if (call.number == 1 || std::stod(call.frame.centre().radius()) > 1e-4)
        return relay(call, reply);
      reply.Header();
      reply.Data("half");
      return reply.Hang();
    };
  }
};

TEST_F(ZoomTest, TheDocumentedCommandGivesTheTenRedGrapesViews) {
  const std::string docs =
      (std::ostringstream() << std::ifstream("docs/commands.md").rdbuf()).str();
  const size_t start = docs.find("mandel zoom --re 0.418");
  ASSERT_NE(start, std::string::npos);
  const std::string command = docs.substr(start, docs.find("\n```", start) - start);
  EXPECT_THAT(command, HasSubstr("--size 4096x4096"));
  ASSERT_THAT(Run(command + " --size 16 -o frames"), Exits(0, ""));
  EXPECT_EQ(Files("frames").size(), 10U);
  mpq_class radius = 1;
  for (int number = 1; number <= 10; ++number) {
    radius *= mpq_class(3, 4);
    const location::Location frame = Record("frames", number);
    EXPECT_TRUE(ValueOf(frame.centre.radius) == radius) << frame.centre.radius;
    EXPECT_EQ(frame.centre.re + " " + frame.centre.im, "0.41820187155955555 0.32743154895555555");
    EXPECT_TRUE(frame.flip);
    EXPECT_EQ(frame.options.at("iterations"), "1000");
    EXPECT_EQ(frame.options.at("palette") + " " + frame.options.at("shading"), "cosine banded");
  }
}

TEST_F(ZoomTest, EveryFrameHasTheOptionsOfTheDeepest) {
  const std::string view = " --re 0 --im 1 --radius 1e-9 --size 32x18 ";
  const std::string zoom = "mandel zoom" + view + "--frames 12 ";
  ASSERT_THAT(Run("mandel frame" + view + "-o deepest.png && " + zoom + "-o in && " + zoom +
                  "--start-radius 1e-9 --radius 1.5 -o out"),
              Exits(0, ""));
  const auto options = location::ReadPng(folder_.Read("deepest.png"))->options;
  for (int number = 1; number <= kFrames; ++number) {
    EXPECT_EQ(Record("in", number).options, options);
    EXPECT_EQ(Record("out", number).options, options);
  }
  ASSERT_THAT(Run("mandel zoom --from deepest.png --duration 2s --fps 6 -o from"), Exits(0, ""));
  EXPECT_TRUE(Files("from") == Files("in"));
  EXPECT_TRUE(folder_.Read(FramePath("in", kFrames)) == folder_.Read("deepest.png"));
}

TEST_F(ZoomTest, ReliefAndAntialiasReachEveryFrame) {
  ASSERT_THAT(Run(kZoom + "--frames 2 --shading relief --antialias 2 -o a"), Exits(0, ""));
  for (const int number : {1, 2}) {
    EXPECT_EQ(Record("a", number).options.at("shading"), "relief");
    EXPECT_EQ(Record("a", number).options.at("antialias"), "2");
  }
}

TEST_F(ZoomTest, SpeedEaseHoldAndSpinDirectIt) {
  const std::string zoom =
      "mandel zoom --re 0 --im 1 --start-radius 1 --radius 0.0625 --size 8 --fps 10 --iterations "
      "99 ";
  const Ending steady = Run(zoom + "--speed 2 -o a");
  EXPECT_EQ(steady.err, "20 frames, 2 s, at 2.11 halvings a second\n");
  EXPECT_THAT(Run(zoom + "--speed 4 -o b"),
              Exits(0, "jumps by 1.36x, and over 1.2x is not smooth: try --speed"));
  const std::string directed =
      zoom + "--speed 2 --ease 500ms --hold 0.3 --rotate 30 --spin 330 -o c";
  ASSERT_THAT(Run(directed), Exits(0, "28 frames, 2.8 s"));
  EXPECT_EQ(Record("c", 1).options.at("rotate"), "30.0");
  EXPECT_EQ(Record("c", 13).options.at("rotate"), "195.0");
  EXPECT_EQ(Record("c", 13).centre.radius, "0.25");
  EXPECT_FALSE(Record("c", 25).options.contains("rotate"));
  EXPECT_TRUE(folder_.Read(FramePath("c", 28)) == folder_.Read(FramePath("c", 25)));
  const auto before = Files("c");
  EXPECT_THAT(Run("rm c/frame-00002[27].png && " + directed), Exits(0, ""));
  EXPECT_TRUE(Files("c") == before);
  EXPECT_THAT(Run(directed + " --spin 10"), Exits(2, "differs in its --rotate"));
}

TEST_F(ZoomTest, AStoppedRunResumesWithOnlyTheMissingFrames) {
  ASSERT_THAT(Run(kZoom + "-o whole"), Exits(0, ""));
  for (const int signal : {SIGINT, SIGKILL}) {
    const FakeServer stalling(StallAfterThreeFrames());
    Shell shell("rm -rf part; exec " + kZoom + "-o part", folder_, stalling.address());
    stalling.AwaitCalls(4 + 4);  // Four frames are in flight.
    ASSERT_THAT(Run("until [ -e part/frame-000003.png ]; do :; done"), Exits(0, ""));
    EXPECT_THAT(Run(kZoom + "-o part"), Exits(1, "another run is writing"));
    shell.Signal(signal);
    shell.Wait();
    if (signal == SIGINT) {
      EXPECT_EQ(Files("part").size(), 3U);
    }

    const FakeServer relay(Relay(address()));
    ASSERT_THAT(Run(kZoom + "-o part", relay.address()), Exits(0, ""));
    EXPECT_EQ(relay.calls().size(), 1U + kFrames - 3);
    EXPECT_TRUE(Files("part") == Files("whole"));
  }
}

TEST_F(ZoomTest, ResumingMendsCutFramesAndRemovesOnlyItsOwnLeftovers) {
  ASSERT_THAT(Run(kZoom +
                  "-o a && touch a/notes a/.mandel-1.part && cp -r a b && "
                  "truncate -s -20 b/frame-000002.png && : >b/frame-000005.png && "
                  "touch b/.mandel-zoom-1.part && " +
                  kZoom + "-o b"),
              Exits(0, ""));
  EXPECT_TRUE(Files("a") == Files("b"));
  EXPECT_THAT(Run(kZoom + "--im +1.00 --radius 10e-21 -o b"), Exits(0, ""));
}

TEST_F(ZoomTest, FramesOfAnotherZoomAreNeitherUsedNorHarmed) {
  ASSERT_THAT(Run(kZoom + "-o a && rm a/frame-000001.png"), Exits(0, ""));
  const auto before = Files("a");
  for (const auto& [flags, cause] : {std::pair("--re 1e-25", "centre"),
                                     {"--radius 1e-19", "radius"},
                                     {"--frames 13", "radius"},
                                     {"--size 32", "size"},
                                     {"--flip", "view"},
                                     {"--iterations 99", "--iterations"},
                                     {"--offset 0.1", "--offset"}}) {
    EXPECT_THAT(Run(kZoom + flags + " -o a"),
                Exits(2, std::string("frame-000002.png differs in its ") + cause));
  }
  EXPECT_THAT(Run("cp a/frame-000002.png a/frame-000013.png; " + kZoom + "-o a"),
              Exits(2, "frame-000013.png is not among"));
  EXPECT_THAT(Run("mv a/frame-000013.png x; echo note >a/frame-000001.png; " + kZoom + "-o a"),
              Exits(2, "it is not a PNG"));
  std::filesystem::remove(folder_.Path(FramePath("a", 1)));
  EXPECT_TRUE(Files("a") == before);
}

TEST_F(ZoomTest, PixelVersionsAreNeverMixed) {
  const FakeServer upgraded([relay = Relay(address()), newer = Relay(address(), 1)](
                                const FakeCall& call, FakeReply& reply) {
    return (call.number == 1 ? relay : newer)(call, reply);
  });
  EXPECT_THAT(Run(kZoom + "-o a", upgraded.address()), Exits(1, "cannot be mixed"));
  EXPECT_THAT(Files("a"), IsEmpty());

  ASSERT_THAT(Run(kZoom + "-o a"), Exits(0, ""));
  std::string file = folder_.Read(FramePath("a", 3));
  const size_t at = file.find("tEXt") - 4;
  std::string_view rest = std::string_view(file).substr(at);
  const png::Chunk chunk = png::TakeChunk(rest).value();
  std::string record(chunk.data);
  record.insert(record.find("\"pixel_version\":") + 16, "9");
  folder_.Write(FramePath("a", 3),
                file.replace(at, chunk.bytes.size(), png::MakeChunk("tEXt", record)));
  EXPECT_THAT(Run(kZoom + "-o a"), Exits(2, "frame-000003.png differs in its pixel version"));
}

TEST_F(ZoomTest, FramesSpreadOverReplicasAndALostOneIsRenderedAgain) {
  const FakeServer::Script script = LoseCalls(Relay(address()), {2, 3, 4});
  const FakeServer first(script);
  const FakeServer second(script);
  ASSERT_THAT(Run(kZoom + "--frames 40 -o a"), Exits(0, ""));
  ASSERT_THAT(Run(kZoom + "--frames 40 -o b", first.address() + "," + second.address()),
              Exits(0, ""));
  EXPECT_TRUE(Files("a") == Files("b"));
  EXPECT_THAT(first.calls(), testing::Not(IsEmpty()));
  EXPECT_THAT(second.calls(), testing::Not(IsEmpty()));
}

TEST_F(ZoomTest, FfmpegGetsEveryFrameInOrderAndNeverTheFileName) {
  const std::string name = "-a:%d $(x);.MP4";
  ASSERT_THAT(Run(WithFfmpeg("echo \"$*\" >arguments; cat >\"$last\"") + kZoom +
                  "--fps 29.97 -o '" + name + "' && " + kZoom + "-o a && cat a/* >all"),
              Exits(0, ""));
  EXPECT_TRUE(folder_.Read(name) == folder_.Read("all"));
  EXPECT_THAT(folder_.Read("arguments"), HasSubstr("-framerate 29.97 "));
  EXPECT_THAT(folder_.Read("arguments"), testing::Not(HasSubstr("a:%d")));
}

TEST_F(ZoomTest, AFilmThatFailsOrIsInterruptedLeavesTheEarlierOne) {
  folder_.Write("a.mp4", "earlier");
  EXPECT_THAT(
      Run(WithFfmpeg("cat >\"$last\"; rm tried 2>&- && exit 3; touch tried") + kZoom + "-o a.mp4"),
      Exits(1, "mandel: ffmpeg failed with status 3"));
  EXPECT_THAT(Run(WithFfmpeg("rm tried 2>&- && exit; touch tried; cat >/dev/null") + kZoom +
                  "--size 640x360 --radius 1 --frames 60 --method map -o a.mp4"),
              Exits(1, "ffmpeg ended before the last frame"));
  const FakeServer stalling(StallAfterThreeFrames());
  Shell shell(WithFfmpeg() + "exec " + kZoom + "-o a.mp4", folder_, stalling.address());
  stalling.AwaitCalls(5);
  shell.Signal(SIGINT);
  EXPECT_THAT(shell.Wait(), Exits(1, "interrupted"));
  EXPECT_THAT(folder_.Names(), ElementsAre("a.mp4", "bin"));
  EXPECT_EQ(folder_.Read("a.mp4"), "earlier");
}

TEST_F(ZoomTest, AFailedWriteLeavesNoPartOfAFrame) {
  EXPECT_THAT(Run("ulimit -f 2; " + kZoom + "--size 256 -o a"), Exits(1, "File too large"));
  EXPECT_THAT(Files("a"), IsEmpty());
}

TEST_F(ZoomTest, WhatCannotWorkIsExplainedBeforeAnyRendering) {
  const FakeServer server(FakeServer::Hang());
  EXPECT_THAT(Run("m=$(command -v mandel); PATH=/absent $m" + kZoom.substr(6) + "-o a.mp4",
                  server.address()),
              Exits(1, "MP4 needs ffmpeg"));
  EXPECT_THAT(
      Run(WithFfmpeg("read -r frame; echo Unknown encoder >&2; exit 8") + kZoom + "-o a.mp4",
          server.address()),
      Exits(1, "Unknown encoder\nmandel: MP4 needs an ffmpeg built with libx264"));
  std::filesystem::remove_all(folder_.Path("bin"));
  for (const auto& [flags, message] :
       {std::pair("--size 33x18 -o a.mp4", "try 34x18"),
        {"--size 20000x2 -o a.mp4", "at most 16384"},
        {"--size 16384 -o a.mp4", "the area of 8192x4352"},
        {"--size 8192x4353 -o a.WebM", "for WebM"},
        {"-o a --speed 2", "--frames cannot go with --speed"},
        {"-o a --ease 1s", "--ease must be at most half of the zoom's 0.4 s"},
        {"-o a --hold 100h", "--hold must leave"},
        {"-o a --spin 1,5", "--spin must be"},
        {"-o a --method fast", "one of map, frames"},
        {"-o a --method map --format png16", "--format must be png for"},
        {"-o a --projection exponential", "--projection must be flat"},
        {"-o a.mkv", "--output must be"},
        {"-o -", "--output must be"},
        {"-o a --frames 1", "--frames must be"},
        {"-o a --duration 2s", "cannot go with --duration"},
        {"-o a --fps 0", "--fps must be"},
        {"-o a --start-radius 0", "--start-radius must be greater"},
        {"-o a --radius 0,5", "--radius must be a decimal"},
        {"-o a --format counts", "--format must be"}}) {
    EXPECT_THAT(Run(kZoom + flags, server.address()), Exits(2, message)) << flags;
  }
  EXPECT_THAT(server.calls(), IsEmpty());
  EXPECT_THAT(Run(kZoom + "--radius 1e-300100 -o a"), Exits(2, "too deep"));
  EXPECT_THAT(folder_.Names(), IsEmpty());
}

}  // namespace
}  // namespace mandel
