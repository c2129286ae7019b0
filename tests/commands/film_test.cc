// A zoom through every number type, with the real ffmpeg.

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/client.h"
#include "formats/location/png_record.h"
#include "gmock/gmock.h"
#include "tests/commands/rig.h"

namespace mandel {
namespace {

using oracle::Picture;
using std::operator""s;
using testing::HasSubstr;

constexpr int kFrames = 120;
// With so low a limit, the first frames are in floats.
const std::string kZoom =
    "mandel zoom --re 0 --im 1 --radius 1e-30 --frames 120 --size 192x108 "
    "--iterations 100 --period 512 ";

// The mean difference in a colour level between `inner` and the middle of `outer`, which shows the
// same place `ratio` times as large, and is moved by some pixels.
double Mismatch(const Picture& outer, const Picture& inner, double ratio, int right, int down) {
  const auto inside = [ratio](int at, int size) {
    return static_cast<int>(std::floor((at + 0.5 - size / 2.0) / ratio + size / 2.0));
  };
  double sum = 0;
  int levels = 0;
  for (int y = 0; y < outer.height; ++y) {
    for (int x = 0; x < outer.width; ++x) {
      const int column = inside(x, outer.width);
      const int row = inside(y, outer.height);
      if (column < 0 || column >= inner.width || row < 0 || row >= inner.height) continue;
      for (int i = 0; i < 3; ++i, ++levels) {
        sum += std::abs(outer.at(x + right, y + down)[i] - inner.at(column, row)[i]);
      }
    }
  }
  return sum / levels;
}

class FilmTest : public CommandTest {
 protected:
  std::string Radius(int number) const {
    return location::ReadPng(folder_.Read(FramePath("frames", number)))->centre.radius;
  }

  v1::NumberType NumberType(int number) {
    v1::RenderFrameRequest request;
    request.mutable_centre()->set_re("0");
    request.mutable_centre()->set_im("1");
    request.mutable_centre()->set_radius(Radius(number));
    request.set_width(192);
    request.set_height(108);
    request.mutable_options()->set_iterations(100);
    return Client::Create({.server = address()})->RenderFrame(request, {})->number_type();
  }
};

TEST_F(FilmTest, TheRatioIsConstantAndNothingJumpsWhereTheNumberTypeChanges) {
  ASSERT_THAT(Run(kZoom + "-o frames"), Exits(0, ""));
  const double ratio = std::pow(1e-30 / 1.5, 1.0 / (kFrames - 1));
  std::vector<double> at_changes;
  std::vector<double> elsewhere;
  for (int number = 2; number <= kFrames; ++number) {
    EXPECT_NEAR(std::stod(Radius(number)) / std::stod(Radius(number - 1)), ratio, 1e-14);
    const Picture outer = Decode(FramePath("frames", number - 1));
    const Picture inner = Decode(FramePath("frames", number));
    const double mismatch = Mismatch(outer, inner, ratio, 0, 0);
    for (const auto& [right, down] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      EXPECT_LT(mismatch, Mismatch(outer, inner, ratio, right, down)) << number;
    }
    // The first frames show the whole set, and look unlike the rest.
    if (number <= 10) continue;
    (NumberType(number) == NumberType(number - 1) ? elsewhere : at_changes).push_back(mismatch);
  }
  std::ranges::sort(elsewhere);
  const double usual = elsewhere[elsewhere.size() / 2];
  ASSERT_EQ(at_changes.size(), 2U);
  std::printf("Mismatch: %.2f and %.2f at the changes, %.2f usually\n", at_changes[0],
              at_changes[1], usual);
  EXPECT_THAT(at_changes, testing::Each(testing::Lt(1.5 * usual)));
}

TEST_F(FilmTest, FfprobeConfirmsTheSizeRateLengthAndTagsOfAFilmInParts) {
  for (const auto& [ending, codec] : {std::pair(".mp4", "h264"), {".webm", "vp9"}}) {
    const std::string name = std::string("-a:%d") + ending;
    ASSERT_THAT(
        Run(absl::StrCat(kZoom, "--frames 610 --fps 29.97 -o ", name, " && mv ./", name, " film")),
        Exits(0, ""));
    const Ending probe = Run("ffprobe -v error -count_frames -show_streams film");
    for (const std::string& line :
         {"codec_name=" + std::string(codec), "pix_fmt=yuv420p"s, "width=192"s, "height=108"s,
          "color_range=tv"s, "color_space=bt709"s, "color_transfer=bt709"s,
          "color_primaries=bt709"s, "nb_read_frames=610"s}) {
      EXPECT_THAT(probe.out, HasSubstr("\n" + line + "\n"));
    }
    std::istringstream times(
        Run("ffprobe -v error -show_entries frame=pts_time -of default=nw=1:nk=1 film").out);
    for (int frame = 0; frame < 610; ++frame) {
      double seconds = -1;
      times >> seconds;
      ASSERT_NEAR(seconds, frame / 29.97, 0.001) << ending;
    }
  }
}

TEST_F(FilmTest, ADecodedFrameHasItsSourcesColours) {
  // Smooth and saturated, so that the codec loses little, and another matrix would err by 20
  // levels.
  const std::string zoom =
      "mandel zoom --re 1.5 --im 1 --start-radius 0.6 --radius 0.3 --frames 70 "
      "--size 320x180 --palette ff0000,00ff00,0000ff --period 4 ";
  for (const std::string method : {"map", "frames"}) {
    ASSERT_THAT(Run(absl::StrCat("rm -rf frames; ", zoom, "--method ", method, " -o frames")),
                Exits(0, ""));
    for (const std::string name : {"a.mp4", "a.webm"}) {
      ASSERT_THAT(
          Run(absl::StrCat(zoom, "--method ", method, " -o ", name, " && ffmpeg -v error -i ", name,
                           " -sws_flags accurate_rnd+full_chroma_int -y decoded-%d.png")),
          Exits(0, ""));
      for (const int number : {1, 59, 61, 70}) {
        const Picture decoded = Decode(absl::StrCat("decoded-", number, ".png"));
        EXPECT_LT(oracle::RmsDifference(decoded, Decode(FramePath("frames", number))), 3)
            << method << name;
      }
    }
  }
}

TEST_F(FilmTest, AFilmThatOutgrowsTheDiskLeavesTheEarlierOne) {
  folder_.Write("film.mp4", "earlier");
  EXPECT_THAT(Run("ulimit -f 16; " + kZoom + "-o film.mp4"), Exits(1, "ffmpeg"));
  EXPECT_THAT(folder_.Names(), testing::ElementsAre("film.mp4"));
  EXPECT_EQ(folder_.Read("film.mp4"), "earlier");
}

TEST_F(FilmTest, AnFfmpegWithoutTheEncoderIsRefusedBeforeAServerIsCalled) {
  std::filesystem::create_directory(folder_.Path("bin"));
  folder_.Write("bin/ffmpeg", "#!/bin/sh\nexec $REAL $(echo \"$*\" | sed s/libx264/absent/)\n");
  EXPECT_THAT(
      Run("chmod +x bin/*; REAL=$(command -v ffmpeg) PATH=$PWD/bin:$PATH " + kZoom + "-o a.mp4"),
      Exits(1, "MP4 needs an ffmpeg built with libx264"));
  EXPECT_EQ(Client::Create({.server = address()})->GetServerInfo()->activity().requests(), 0U);
  EXPECT_THAT(folder_.Names(), testing::ElementsAre("bin"));
}

TEST_F(FilmTest, ARunThatIsKilledAndResumedGivesTheSameFrames) {
  const std::string zoom = kZoom + "--size 640x360 -o ";
  Shell shell("exec " + zoom + "resumed", folder_, address());
  while (!std::filesystem::exists(folder_.Path(FramePath("resumed", 20)))) {
    absl::SleepFor(absl::Milliseconds(1));
  }
  shell.Signal(SIGKILL);
  ASSERT_EQ(shell.Wait().status, -1);
  ASSERT_FALSE(std::filesystem::exists(folder_.Path(FramePath("resumed", kFrames))));
  ASSERT_THAT(Run(zoom + "resumed && " + zoom + "whole"), Exits(0, ""));
  EXPECT_EQ(Files("resumed").size(), size_t{kFrames});
  EXPECT_TRUE(Files("resumed") == Files("whole"));
}

}  // namespace
}  // namespace mandel
