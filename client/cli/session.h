// What every subcommand of `mandel` works with.

#ifndef MANDEL_CLIENT_CLI_SESSION_H_
#define MANDEL_CLIENT_CLI_SESSION_H_

#include <stop_token>

#include "client/frontend/shared_flags.h"

namespace mandel::cli {

struct Session {
  ServerSettings server;
  // Triggered just before an interrupt ends the process.
  std::stop_token interrupted;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_SESSION_H_
