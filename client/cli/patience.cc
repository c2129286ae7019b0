#include "client/cli/patience.h"

#include "absl/strings/str_cat.h"
#include "client/frontend/progress_bar.h"
#include "client/frontend/time_left.h"
#include "program/console.h"
#include "program/values.h"

namespace mandel::cli {

Flag WaitFlag(absl::Duration& wait) {
  return {"--wait", "TIME", "How long to wait for a server that has gone away. Default 10m",
          ReadInto(ParseDuration, wait)};
}

Servers PatientServers(const Session& session, const Client& client, absl::Duration wait) {
  const auto warn = [wait] {
    EraseProgressLine();
    Warn(absl::StrCat("the server has gone away; waiting up to ", RoughDuration(wait), " for it"));
  };
  return {client, {session.server.client.server, session.server.timeout, wait, warn}};
}

}  // namespace mandel::cli
