// How `frame` and `zoom` outlast a restart of their servers.

#ifndef MANDEL_CLIENT_CLI_PATIENCE_H_
#define MANDEL_CLIENT_CLI_PATIENCE_H_

#include "absl/time/time.h"
#include "client/cli/commands.h"
#include "client/servers.h"
#include "program/command_line.h"

namespace mandel::cli {

inline constexpr absl::Duration kDefaultWait = absl::Minutes(10);

// It writes to `wait`, which must outlive it.
Flag WaitFlag(absl::Duration& wait);

// They warn whenever they begin to wait.
Servers PatientServers(const Session& session, const Client& client, absl::Duration wait);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_PATIENCE_H_
