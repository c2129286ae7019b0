// `mandel info`: describes the server.

#ifndef MANDEL_CLIENT_CLI_INFO_COMMAND_H_
#define MANDEL_CLIENT_CLI_INFO_COMMAND_H_

#include "client/cli/session.h"
#include "program/command_line.h"

namespace mandel::cli {

// `session` must outlive the command.
Command InfoCommand(const Session& session);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_INFO_COMMAND_H_
