// Renders a large frame as strips of whole rows, in bounded memory. So several servers can share
// it, and a restart loses only the strips that were under way.

#ifndef MANDEL_CLIENT_SPLIT_FRAME_H_
#define MANDEL_CLIENT_SPLIT_FRAME_H_

#include <stop_token>

#include "absl/status/statusor.h"
#include "client/servers.h"

namespace mandel {

// Does what Client::RenderFrame does, with the same pixels and record. The sink gets its progress
// from other threads.
absl::StatusOr<v1::RenderInfo> RenderInStrips(Servers& servers,
                                              const v1::RenderFrameRequest& request,
                                              const FrameSink& sink,
                                              const std::stop_token& cancel = {});

}  // namespace mandel

#endif  // MANDEL_CLIENT_SPLIT_FRAME_H_
