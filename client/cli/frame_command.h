// `mandel frame`: streams a picture of any view into a file.

#ifndef MANDEL_CLIENT_CLI_FRAME_COMMAND_H_
#define MANDEL_CLIENT_CLI_FRAME_COMMAND_H_

#include "client/cli/session.h"
#include "program/command_line.h"

namespace mandel::cli {

// `session` must outlive the command.
Command FrameCommand(const Session& session);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_FRAME_COMMAND_H_
