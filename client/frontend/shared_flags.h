// The flags that `mandel` and `mandel-load` both take. The flags write to the argument, which must
// outlive them.

#ifndef MANDEL_CLIENT_FRONTEND_SHARED_FLAGS_H_
#define MANDEL_CLIENT_FRONTEND_SHARED_FLAGS_H_

#include "absl/time/time.h"
#include "client/options.h"
#include "mandel/v1/renderer.pb.h"
#include "program/command_line.h"

namespace mandel::cli {

// Which server to call, and how.
struct ServerSettings {
  ClientOptions client;
  absl::Duration timeout = absl::InfiniteDuration();
};

Flags ServerFlags(ServerSettings& settings);

// A flag for each field of `options`. The server checks their ranges.
Flags RenderFlags(v1::Options& options);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_FRONTEND_SHARED_FLAGS_H_
