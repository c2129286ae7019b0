// The subcommands of `mandel`, each in a file of its own, and what they all work with.

#ifndef MANDEL_CLIENT_CLI_COMMANDS_H_
#define MANDEL_CLIENT_CLI_COMMANDS_H_

#include <stop_token>

#include "client/frontend/shared_flags.h"
#include "program/command_line.h"

namespace mandel::cli {

struct Session {
  ServerSettings server;
  // Triggered just before an interrupt ends the process.
  std::stop_token interrupted;
};

// `session` must outlive the command.
Command TileCommand(const Session& session);
Command TilesCommand(const Session& session);
Command FrameCommand(const Session& session);
Command ZoomCommand(const Session& session);
Command FindCommand(const Session& session);
Command InfoCommand(const Session& session);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_COMMANDS_H_
