// `mandel zoom`: renders a steady zoom to numbered PNGs or to a film.

#ifndef MANDEL_CLIENT_CLI_ZOOM_COMMAND_H_
#define MANDEL_CLIENT_CLI_ZOOM_COMMAND_H_

#include "client/cli/session.h"
#include "program/command_line.h"

namespace mandel::cli {

// `session` must outlive the command.
Command ZoomCommand(const Session& session);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_ZOOM_COMMAND_H_
