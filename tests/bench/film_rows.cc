// Films that are cut from an exponential map.

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tests/bench/rows.h"
#include "tests/bench/views.h"
#include "tests/oracle/picture.h"

namespace mandel::bench {
namespace {

constexpr int kFilmHalvings = 30;
constexpr int kFilmFrames = 60 * kFilmHalvings;

// The command for the last so many halvings to a view.
Arguments ZoomTo(const Setup& setup, const ServerProcess& server, const char* name, int halvings) {
  const auto view = std::get<FrameSpec::Centre>(NamedView(name, Format::kPng).view);
  const std::string start = absl::StrFormat("%.17g", std::ldexp(std::stod(view.radius), halvings));
  return setup.mandel +
         Arguments{"zoom",     "--server",  server.address(), "--re", view.re,  "--im",    view.im,
                   "--radius", view.radius, "--start-radius", start,  "--size", "1280x720"};
}

// In place of ffmpeg, it gets a program that throws the frames away.
Arguments WithoutEncoding(const Setup& setup, const Arguments& zoom) {
  const std::filesystem::path folder = setup.scratch_folder;
  std::ofstream(folder / "ffmpeg") << "#!/bin/sh\nexec /bin/cat >/dev/null\n";
  permissions(folder / "ffmpeg", std::filesystem::perms::owner_all);
  return Arguments{"env", "PATH=" + folder.native()} + zoom + Arguments{"-o", folder / "film.mp4"};
}

double FilmSeconds(const Setup& setup, const char* name, const char* method, int frames) {
  const ServerProcess server = CpuServer(setup);
  const Arguments pace = {"--method", method, "--fps", "60", "--frames", absl::StrCat(frames)};
  const Ending zoom =
      MustExecute(WithoutEncoding(setup, ZoomTo(setup, server, name, kFilmHalvings) + pace));
  return zoom.cpu_seconds + server.cpu_seconds();
}

Row FilmCostRow(const Setup& setup, const char* name) {
  // The difference between two films leaves out what each pays only once, such as its survey.
  const auto by_frames = [=]() -> Reading {
    if (setup.full) return FilmSeconds(setup, name, "frames", kFilmFrames);
    const double few = FilmSeconds(setup, name, "frames", 2);
    return {few + (FilmSeconds(setup, name, "frames", 92) - few) / 90 * (kFilmFrames - 2),
            "from 90 frames"};
  };
  return {.title = absl::StrCat("Films: to `", name, "`, by frames / by a map"),
          .value = {absl::StrCat(name, " by frames"), "s", 1, by_frames},
          .over = {{absl::StrCat(name, " by a map"), "s", 1,
                    [=] { return FilmSeconds(setup, name, "map", kFilmFrames); }}},
          .at_least = 10};
}

// For each of seven frames along the way, from the least.
std::vector<double> FrameErrors(const Setup& setup, const char* name) {
  const ServerProcess server = CpuServer(setup);
  const std::string folder = setup.scratch_folder + "/frames";
  MustExecute(ZoomTo(setup, server, name, kFilmHalvings) +
              Arguments{"--method", "map", "--frames", "7", "-o", folder});
  std::vector<double> ratios;
  for (const auto& frame : std::filesystem::directory_iterator(folder)) {
    const auto still = [&](const char* antialias) {
      return oracle::DecodePng(
          MustExecute(setup.mandel + Arguments{"frame", "--server", server.address(), "--from",
                                               frame.path(), "--antialias", antialias, "-o", "-"})
              .out);
    };
    const oracle::Picture best = still("4");
    const oracle::Picture cut =
        oracle::DecodePng((std::ostringstream() << std::ifstream(frame.path()).rdbuf()).str());
    ratios.push_back(oracle::RmsDifference(cut, best) / oracle::RmsDifference(still("2"), best));
  }
  std::filesystem::remove_all(folder);
  std::ranges::sort(ratios);
  return ratios;
}

Rows FilmErrorRows(const Setup& setup, const char* name) {
  const auto errors = std::make_shared<std::vector<double>>();
  const auto row = [&](const char* which, size_t rank) {
    const auto ratio = [=] {
      if (errors->empty()) *errors = FrameErrors(setup, name);
      return (*errors)[rank];
    };
    return Row{.title = absl::StrCat("Films: to `", name, "`, the ", which,
                                     " frame's error / that of `antialias=2`"),
               .value = {absl::StrCat(name, " ", which, " error"), "times", 1, ratio},
               .at_most = 1};
  };
  return {row("median", 3), row("worst", 6)};
}

Row FilmMemoryRow(const Setup& setup) {
  const auto peak = [=] {
    const ServerProcess server = CpuServer(setup);
    const Arguments pace = {"--method", "map", "--size",  "1920x1080",
                            "--fps",    "60",  "--speed", "1"};
    Process zoom(WithoutEncoding(setup, ZoomTo(setup, server, "e113", setup.full ? 60 : 4) + pace));
    const double mib = PeakMemoryMib(zoom);
    ABSL_CHECK_EQ(zoom.Wait().status, 0);
    return mib;
  };
  return {.title = "Films: the command's memory at 1920×1080",
          .value = {"film memory", "MiB", 1, peak},
          .at_most = 512};
}

}  // namespace

Rows FilmRows(const Setup& setup) {
  Rows rows;
  for (const char* name : {"e39", "e113"}) {
    rows.push_back(FilmCostRow(setup, name));
    std::ranges::copy(FilmErrorRows(setup, name), std::back_inserter(rows));
  }
  rows.push_back(FilmMemoryRow(setup));
  return rows;
}

}  // namespace mandel::bench
