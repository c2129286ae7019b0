#include "client/zoom/ffmpeg.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "program/writing.h"

namespace mandel::cli {
namespace {

constexpr int kFirstFile = 3;
// With the usual 64 KiB, the two processes would take dozens of turns at each frame.
constexpr int kPipeBytes = 1 << 20;

// Returns 0 or an errno.
int Spawn(std::vector<std::string> command, int input, std::vector<int> files, pid_t& pid) {
  std::vector<char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  int place = kFirstFile;
  for (int& file : files) {
    // In another's place it would be overwritten, and in its own it would stay marked to be closed.
    file = fcntl(file, F_DUPFD_CLOEXEC, kFirstFile + files.size());
    posix_spawn_file_actions_adddup2(&actions, file, place++);
  }
  // It would inherit the InterruptWatcher's blocking of signals.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  const int error = std::ranges::min(files) < 0
                        ? EMFILE
                        : posix_spawnp(&pid, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  for (const int file : files) close(file);
  return error;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Ffmpeg>> Ffmpeg::Start(const std::string& arguments,
                                                      std::initializer_list<int> files,
                                                      const std::stop_token& interrupted) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return WriteError("to ffmpeg");
  fcntl(ends[1], F_SETPIPE_SZ, kPipeBytes);
  pid_t pid = 0;
  const int error = Spawn(absl::StrSplit("ffmpeg -loglevel error -xerror " + arguments, ' '),
                          ends[0], files, pid);
  close(ends[0]);
  if (error == 0) return std::unique_ptr<Ffmpeg>(new Ffmpeg(pid, ends[1], interrupted));
  close(ends[1]);
  return absl::NotFoundError(std::generic_category().message(error));
}

// Left alone after an interrupt, it would complain of half a frame once this process has gone.
Ffmpeg::Ffmpeg(pid_t pid, int input, const std::stop_token& interrupted)
    : pid_(pid),
      input_(input),
      kill_on_interrupt_(std::in_place, interrupted, [pid] { kill(pid, SIGKILL); }) {}

Ffmpeg::~Ffmpeg() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  Finish().IgnoreError();
}

absl::Status Ffmpeg::Write(std::string_view bytes, absl::Time deadline) {
  if (WriteAll(input_, bytes, deadline)) return absl::OkStatus();
  if (errno == ETIMEDOUT) {
    return absl::DeadlineExceededError("ffmpeg did not take a frame within --timeout");
  }
  absl::Status status = Finish();
  status.Update(absl::UnknownError("ffmpeg ended before the last frame"));
  return status;
}

absl::Status Ffmpeg::Finish() {
  close(input_);
  // The id stays ffmpeg's, and safe to kill, until it is reaped.
  siginfo_t ended;
  waitid(P_PID, pid_, &ended, WEXITED | WNOWAIT);
  kill_on_interrupt_.reset();
  int ending = 0;
  if (waitpid(std::exchange(pid_, 0), &ending, 0) < 0) return WriteError("the film");
  if (ending == 0) return absl::OkStatus();
  return absl::UnknownError(WIFEXITED(ending)
                                ? absl::StrCat("ffmpeg failed with status ", WEXITSTATUS(ending))
                                : absl::StrCat("ffmpeg was killed by signal ", WTERMSIG(ending)));
}

}  // namespace mandel::cli
