#include "client/zoom/film.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "formats/png/encoder.h"
#include "program/console.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

constexpr uint32_t kMaxSide = 16'384;  // Of x264.
constexpr int kOutputDescriptor = 3;

// H.264 with 4:2:0 colour plays everywhere. Players take HD video for BT.709, which ffmpeg would
// not use unasked.
std::vector<std::string> FfmpegCommand(double fps) {
  return absl::StrSplit(
      absl::StrFormat("ffmpeg -loglevel error -xerror -f image2pipe -c:v png -framerate %.10g "
                      "-i pipe:0 -vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
                      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
                      "-c:v libx264 -crf 18 -movflags +faststart -f mp4 -y /dev/fd/%d",
                      fps, kOutputDescriptor),
      ' ');
}

absl::Status CheckSize(Size size) {
  if (std::max(size.width, size.height) > kMaxSide) {
    return absl::InvalidArgumentError(
        absl::StrCat("--size must be at most ", kMaxSide, " pixels a side for MP4"));
  }
  if (size.width % 2 == 0 && size.height % 2 == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "--size must be even for MP4, which colours pixels in pairs: try %dx%d, not %dx%d",
      size.width + size.width % 2, size.height + size.height % 2, size.width, size.height));
}

std::string BlackPng() {
  constexpr int kSide = 16;
  const PngBand band = EncodePngBand(std::vector<uint8_t>(3 * kSide * kSide), 3 * kSide,
                                     PngHead({.width = kSide, .height = kSide, .record = "{}"}));
  PngTail tail;
  tail.Add(band);
  return band.bytes + tail.Bytes();
}

// Returns 0 or an errno. No shell is involved.
int SpawnProcess(std::vector<std::string> command, int input, int output, pid_t& pid) {
  std::vector<char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(), [](std::string& word) { return word.data(); });
  // Were it already in its place, it would stay marked to be closed.
  const int moved_output = fcntl(output, F_DUPFD_CLOEXEC, kOutputDescriptor + 1);
  if (moved_output < 0) return errno;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, moved_output, kOutputDescriptor);
  // It would inherit the InterruptWatcher's blocking of signals.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  const int error = posix_spawnp(&pid, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(moved_output);
  return error;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Film>> Film::Start(const std::string& path, Size size, double fps,
                                                  const std::stop_token& interrupted) {
  RETURN_IF_ERROR(CheckSize(size));
  ASSIGN_OR_RETURN(std::unique_ptr<OutputFile> file, OutputFile::Open(path, interrupted));
  std::unique_ptr<Film> film(new Film(std::move(file)));
  absl::Status status = film->Rehearse(fps, interrupted);
  if (status.ok()) status = film->Spawn(fps, film->file_->descriptor(), interrupted);
  if (!status.ok()) return status;
  return film;
}

Film::~Film() {
  if (ffmpeg_ == 0) return;
  kill(ffmpeg_, SIGKILL);
  Wait().IgnoreError();
}

// ffmpeg looks for its encoder and filters only once it has read a frame, and a real one may take
// minutes to render.
absl::Status Film::Rehearse(double fps, const std::stop_token& interrupted) {
  const int scratch = memfd_create("trial.mp4", MFD_CLOEXEC);
  if (scratch < 0) return WriteError("a trial film");
  absl::Status status = Spawn(fps, scratch, interrupted);
  close(scratch);
  if (!status.ok()) return status;
  WriteAll(input_, BlackPng());  // If this fails, ffmpeg's status says why.
  status = Wait();
  if (status.ok() || interrupted.stop_requested()) return status;
  return absl::FailedPreconditionError(
      absl::StrCat("MP4 needs an ffmpeg built with libx264, and on a trial frame ",
                   status.message(), ". Install one, or give -o a folder to get PNGs"));
}

absl::Status Film::Spawn(double fps, int output, const std::stop_token& interrupted) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return WriteError("to ffmpeg");
  pid_t pid = 0;
  const int error = SpawnProcess(FfmpegCommand(fps), ends[0], output, pid);
  close(ends[0]);
  if (error != 0) {
    close(ends[1]);
    return absl::FailedPreconditionError(absl::StrCat(
        "MP4 needs ffmpeg on the PATH, and it cannot be run: ",
        std::generic_category().message(error), ". Install it, or give -o a folder to get PNGs"));
  }
  ffmpeg_ = pid;
  input_ = ends[1];
  // Left alone, it would complain of half a frame after this process has gone.
  kill_on_interrupt_.emplace(interrupted, [pid] { kill(pid, SIGKILL); });
  return absl::OkStatus();
}

absl::Status Film::Add(std::string_view png, absl::Time deadline) {
  if (WriteAll(input_, png, deadline)) return absl::OkStatus();
  if (errno == ETIMEDOUT) {
    return absl::DeadlineExceededError("ffmpeg did not take a frame within --timeout");
  }
  absl::Status status = Wait();
  status.Update(absl::UnknownError("ffmpeg ended before the last frame"));
  return status;
}

absl::Status Film::Finish() {
  const absl::Status status = Wait();
  return status.ok() ? file_->Commit() : status;
}

absl::Status Film::Wait() {
  close(input_);
  // The id stays ffmpeg's, and safe to kill, until it is reaped.
  siginfo_t ended;
  waitid(P_PID, ffmpeg_, &ended, WEXITED | WNOWAIT);
  kill_on_interrupt_.reset();
  int ending = 0;
  if (waitpid(std::exchange(ffmpeg_, 0), &ending, 0) < 0) return WriteError("the film");
  if (ending == 0) return absl::OkStatus();
  return absl::UnknownError(WIFEXITED(ending)
                                ? absl::StrCat("ffmpeg failed with status ", WEXITSTATUS(ending))
                                : absl::StrCat("ffmpeg was killed by signal ", WTERMSIG(ending)));
}

}  // namespace mandel::cli
