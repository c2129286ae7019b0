// `mandel find`: finds a minibrot.

#ifndef MANDEL_CLIENT_CLI_FIND_COMMAND_H_
#define MANDEL_CLIENT_CLI_FIND_COMMAND_H_

#include "client/cli/session.h"
#include "program/command_line.h"

namespace mandel::cli {

// `session` must outlive the command.
Command FindCommand(const Session& session);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_FIND_COMMAND_H_
