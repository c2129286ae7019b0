// `mandel tile`: saves one map tile.

#ifndef MANDEL_CLIENT_CLI_TILE_COMMAND_H_
#define MANDEL_CLIENT_CLI_TILE_COMMAND_H_

#include "client/cli/session.h"
#include "program/command_line.h"

namespace mandel::cli {

// `session` must outlive the command.
Command TileCommand(const Session& session);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_TILE_COMMAND_H_
