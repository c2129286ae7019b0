// Replaces `auto` in a frame's options by what the server's survey finds. The command does that
// itself, so that all parts of a picture share one survey and its progress can be shown.

#ifndef MANDEL_CLIENT_CLI_TUNING_H_
#define MANDEL_CLIENT_CLI_TUNING_H_

#include "absl/status/status.h"
#include "client/servers.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::cli {

// Its options, with `auto` for whatever a deep picture has not been given.
v1::Options WithDeepDefaults(const v1::RenderFrameRequest& frame);

// Gives `frame` the `options`, which are its own with such defaults. An older server can do without
// those. It surveys `view` only if it must, and warns of a picture that will be black.
absl::Status Tune(Servers& servers, v1::RenderFrameRequest& frame, v1::Options options,
                  const v1::RenderFrameRequest& view);

// After a render, names --auto if the server's default limit has left much undecided.
void SuggestAuto(const v1::Options& options, const v1::RenderInfo& info);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_TUNING_H_
