#include "client/frame_reader.h"

#include <utility>

#include "client/echo.h"

namespace mandel::client_internal {

absl::Status FrameReader::Read(const v1::RenderFrameResponse& message) {
  // A kind of message that a later server adds.
  if (message.part_case() == v1::RenderFrameResponse::PART_NOT_SET) return absl::OkStatus();

  if (message.has_header() && !header_) {
    header_ = message.header();
    v1::Options echoed = header_->options();
    echoed.set_iterations_auto(header_->has_survey());
    return CheckEcho(asked_, echoed);
  }
  if (message.has_header() || !header_ || info_) {
    return absl::DataLossError("the server sent the parts of the frame out of order");
  }
  if (message.has_chunk()) return ReadChunk(*header_, message.chunk());
  info_ = message.info();
  return absl::OkStatus();
}

absl::Status FrameReader::ReadChunk(const v1::FrameHeader& header, const v1::FrameChunk& chunk) {
  if (sink_.on_progress) sink_.on_progress(chunk.progress());
  if (sink_.on_reference && chunk.progress() == 0 && chunk.reference_steps() > 0) {
    sink_.on_reference(chunk.reference_steps(), header.options().iterations());
  }
  if (chunk.data().empty()) return absl::OkStatus();

  // The header is held back until now so that the sink sees one, however often the call is retried.
  if (!std::exchange(delivered_, true) && sink_.on_header) {
    if (absl::Status status = sink_.on_header(header); !status.ok()) return status;
  }
  return sink_.on_data ? sink_.on_data(chunk.data()) : absl::OkStatus();
}

absl::StatusOr<v1::RenderInfo> FrameReader::Finish() const {
  if (!info_ || !delivered_) {
    return absl::DataLossError("the server ended the frame before it was complete");
  }
  return *info_;
}

}  // namespace mandel::client_internal
