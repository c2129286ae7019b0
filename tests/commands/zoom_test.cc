#include <gmpxx.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "client/zoom/radii.h"
#include "formats/location/png_record.h"
#include "formats/png/chunks.h"
#include "gmock/gmock.h"
#include "tests/commands/relay.h"
#include "tests/commands/rig.h"

namespace mandel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int kFrames = 12;
const std::string kZoom =
    "mandel zoom --re 0 --im 1 --radius 1e-20 --frames 12 --size 32x18 --period 512 ";

mpq_class ValueOf(const std::string& text) { return ParseDecimal(text)->value; }

TEST(RadiiTest, HaveTheirEndsAsWrittenAndAConstantRatioAtAnyDepth) {
  for (const auto& [first, last] :
       {std::pair("1.50", "1E-30"), {"2", "3e-9860"}, {"1e-400", "1"}, {"0.5", "0.5"}}) {
    const std::vector<std::string> radii =
        cli::SteadyRadii(*ParseDecimal(first), *ParseDecimal(last), 120);
    ASSERT_EQ(radii.size(), 120U);
    EXPECT_EQ(radii.front(), first);
    EXPECT_EQ(radii.back(), last);
    const mpq_class ratio = ValueOf(radii[1]) / ValueOf(radii[0]);
    for (size_t i = 2; i < radii.size(); ++i) {
      const mpq_class error = ValueOf(radii[i]) / ValueOf(radii[i - 1]) / ratio - 1;
      EXPECT_NEAR(error.get_d(), 0, 1e-22) << radii[i];
    }
  }
}

class ZoomTest : public CommandTest {
 protected:
  location::Location Record(const std::string& folder, int number) const {
    return location::ReadPng(folder_.Read(FramePath(folder, number))).value();
  }

  // Makes `script` the ffmpeg of whatever follows the result. Its output file is $last.
  std::string WithFfmpeg(const std::string& script) const {
    std::filesystem::create_directory(folder_.Path("bin"));
    folder_.Write("bin/ffmpeg", "#!/bin/sh\nfor last; do :; done\n" + script + "\n");
    return "chmod +x bin/ffmpeg; PATH=\"$PWD/bin:$PATH\"; ";
  }

  // Serves the zoom's first pixel and three frames. Those after them stop halfway.
  FakeServer::Script StallAfterThreeFrames() {
    return [relay = Relay(address())](const FakeCall& call, FakeReply& reply) {
      if (call.number <= 4) return relay(call, reply);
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
  ASSERT_THAT(
      Run("mandel frame --re 0 --im 1 --radius 1e-20 --size 32x18 --period 512 -o deepest.png && " +
          kZoom + "-o in && " + kZoom + "--start-radius 1e-20 --radius 1.5 -o out"),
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

TEST_F(ZoomTest, AStoppedRunResumesWithOnlyTheMissingFrames) {
  ASSERT_THAT(Run(kZoom + "-o whole"), Exits(0, ""));
  for (const int signal : {SIGINT, SIGKILL}) {
    const FakeServer stalling(StallAfterThreeFrames());
    Shell shell("rm -rf part; exec " + kZoom + "-o part", folder_, stalling.address());
    stalling.AwaitCalls(4 + 4);  // Four frames are in flight.
    EXPECT_THAT(Run(kZoom + "-o part"), Exits(1, "another zoom is writing"));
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
  EXPECT_THAT(Run(WithFfmpeg("exit 0") + kZoom + "--frames 2000 --radius 1 -o a.mp4"),
              Exits(1, "ffmpeg ended before the last frame"));
  const FakeServer stalling(StallAfterThreeFrames());
  Shell shell(WithFfmpeg("cat >\"$last\"") + "exec " + kZoom + "-o a.mp4", folder_,
              stalling.address());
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
  for (const auto& [flags, message] : {std::pair("--size 33x18 -o a.mp4", "try 34x18"),
                                       {"--size 20000x2 -o a.mp4", "at most 16384"},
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
