// Frames that belong together: the parts of a picture, or the frames of a zoom. A batch tries a
// lost frame again, sums up the progress, and refuses a frame that does not match the others.
// Thread-safe.

#ifndef MANDEL_CLIENT_BATCH_H_
#define MANDEL_CLIENT_BATCH_H_

#include <condition_variable>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/servers.h"
#include "program/mutex.h"

namespace mandel {

// The pixels that a request asks for.
v1::Region RegionOf(const v1::RenderFrameRequest& request);

class Batch {
 public:
  // `progress` hears of all the `pixels`, from any thread but one call at a time. Frames must match
  // `model`, or without one the first to end.
  Batch(Servers& servers, int64_t pixels, FrameSink progress,
        std::optional<v1::RenderInfo> model = std::nullopt);

  // Returns the frame's file.
  absl::StatusOr<std::string> Fetch(const v1::RenderFrameRequest& request, absl::Time deadline,
                                    const std::stop_token& stop);

  // That of the latest frame that Fetch began to receive.
  v1::FrameHeader header() const;

  // Of the frames that have ended: their finest number type, and the sums of their times.
  v1::RenderInfo info() const;

 private:
  absl::StatusOr<v1::RenderInfo> RenderWhenRoom(const v1::RenderFrameRequest& request,
                                                const FrameSink& sink, absl::Time deadline,
                                                const std::stop_token& stop);
  absl::Status Add(const v1::RenderInfo& frame, int64_t pixels);

  Servers& servers_;
  const int64_t pixels_;

  mutable Mutex mutex_;
  std::condition_variable call_ended_;
  FrameSink progress_ ABSL_GUARDED_BY(mutex_);
  std::optional<v1::RenderInfo> model_ ABSL_GUARDED_BY(mutex_);
  v1::FrameHeader header_ ABSL_GUARDED_BY(mutex_);
  v1::RenderInfo sum_ ABSL_GUARDED_BY(mutex_);
  int64_t pixels_done_ ABSL_GUARDED_BY(mutex_) = 0;
  int open_calls_ ABSL_GUARDED_BY(mutex_) = 0;
  int successes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace mandel

#endif  // MANDEL_CLIENT_BATCH_H_
