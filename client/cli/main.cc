// mandel: the command-line client.

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <stop_token>

#include "absl/log/initialize.h"
#include "absl/strings/match.h"
#include "client/cli/commands.h"
#include "client/frontend/progress_bar.h"
#include "client/frontend/shared_flags.h"
#include "program/command_line.h"
#include "program/console.h"
#include "program/interrupt_watcher.h"

namespace cli = ::mandel::cli;

namespace {

// A server that restarts or is busy costs a moment, which is not worth a word. One that has fallen
// silent has kept the user waiting already, and will again.
void WarnOfLongRetries(const absl::Status& failure) {
  static std::once_flag once;
  if (!absl::EndsWith(failure.message(), "has stopped answering")) return;
  std::call_once(once, [&failure] {
    cli::EraseProgressLine();
    cli::Warn(cli::Explain(failure) + "; trying again");
  });
}

}  // namespace

int main(int argc, char** argv) {
  absl::InitializeLog();  // Keeps what gRPC notes below an error off the terminal.
  // The main thread may be stuck writing to a pipe, so an interrupt does not wait for it. Open
  // files discard themselves, and the server stops work when the socket closes.
  std::stop_source interrupt;
  const cli::InterruptWatcher watcher([&interrupt](int) {
    interrupt.request_stop();
    cli::EraseProgressLine();
    std::fputs("mandel: interrupted\n", stderr);
    std::_Exit(EXIT_FAILURE);
  });

  cli::Session session = {.interrupted = interrupt.get_token()};
  session.server.client.on_retry = WarnOfLongRetries;
  const int exit_status = cli::RunProgram(
      {.name = "mandel",
       .summary = "Render the Mandelbrot set, its kin and their Julia sets on a Mandel server",
       .examples = "Run `mandel COMMAND --help` for a command's flags.",
       .flags = cli::ServerFlags(session.server),
       .subcommands = {TileCommand(session), FrameCommand(session), ZoomCommand(session),
                       FindCommand(session), InfoCommand(session), TilesCommand(session)}},
      argc, argv);
#ifndef MANDEL_INSTRUMENTED  // The leak check and coverage report at exit.
  // All output has been flushed, and ninety libraries have nothing to clean up that matters.
  std::_Exit(exit_status);
#endif
  return exit_status;
}
