// Checks the order of a frame's messages and hands their contents to a sink. One object reads one
// stream, and is not thread-safe.

#ifndef MANDEL_CLIENT_FRAME_READER_H_
#define MANDEL_CLIENT_FRAME_READER_H_

#include <optional>

#include "absl/status/statusor.h"
#include "client/frame_sink.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::client_internal {

class FrameReader {
 public:
  // The arguments must outlive the reader.
  FrameReader(const v1::Options& asked, const FrameSink& sink) : asked_(asked), sink_(sink) {}

  // Takes the next message. Returns the sink's error, or DATA_LOSS for a message out of order.
  absl::Status Read(const v1::RenderFrameResponse& message);

  // Call when the stream has ended with OK. Returns DATA_LOSS if the frame is not whole.
  absl::StatusOr<v1::RenderInfo> Finish() const;

  // Whether the sink has had any bytes. Until then another stream can take this one's place.
  bool delivered() const { return delivered_; }

 private:
  absl::Status ReadChunk(const v1::FrameHeader& header, const v1::FrameChunk& chunk);

  const v1::Options& asked_;
  const FrameSink& sink_;
  std::optional<v1::FrameHeader> header_;
  std::optional<v1::RenderInfo> info_;
  bool delivered_ = false;
};

}  // namespace mandel::client_internal

#endif  // MANDEL_CLIENT_FRAME_READER_H_
