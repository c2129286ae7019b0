// Where a frame goes as it arrives. The functions run on the thread that called RenderFrame, or on
// a submitted frame's own. They may block: a slow sink slows its frame and buffers nothing. Any of
// them may be left unset.

#ifndef MANDEL_CLIENT_FRAME_SINK_H_
#define MANDEL_CLIENT_FRAME_SINK_H_

#include <cstdint>
#include <functional>
#include <string_view>

#include "absl/status/status.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel {

// An error from a function cancels the frame and becomes the call's result.
struct FrameSink {
  // Called once, just before the first bytes.
  std::function<absl::Status(const v1::FrameHeader& header)> on_header;
  // The file's next bytes. They make a whole file only if the call succeeds.
  std::function<absl::Status(std::string_view bytes)> on_data;
  // The share computed so far, from 0 to 1. It starts again if the call is retried.
  std::function<void(double share)> on_progress;
  // Follows on_progress while a deep view's reference orbit runs, which is before any pixel. The
  // orbit may end well short of `limit` steps.
  std::function<void(uint32_t steps, uint32_t limit)> on_reference;
};

}  // namespace mandel

#endif  // MANDEL_CLIENT_FRAME_SINK_H_
