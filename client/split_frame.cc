#include "client/split_frame.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/time/clock.h"
#include "client/batch.h"
#include "client/in_order.h"
#include "formats/png/joiner.h"
#include "formats/projection.h"
#include "formats/proto_fields.h"
#include "program/status_macros.h"

namespace mandel {
namespace {

// A smaller frame goes whole. One server gains no speed from strips, so it needs more.
constexpr int64_t kLeastPixels = 1'000'000;
constexpr int64_t kLeastWordsAlone = 3'000'000;
// In the strips that the window holds, if each has up to four bytes.
constexpr int64_t kWindowPixels = 24 << 20;
// Below this, a strip costs more in calls and compression than it gains in balance.
constexpr int64_t kLeastStripPixels = 32 << 10;
// The few strips in flight must still fill a large machine.
constexpr int64_t kLeastStripPixelsAlone = 256 << 10;
// The last window leaves servers idle, so a frame should fill it several times.
constexpr int kWindowsInFrame = 4;
// The height of a block of GPU threads.
constexpr int64_t kRowMultiple = 16;
constexpr int kWarmUpCalls = 4;

int64_t PixelsOf(const v1::Region& region) { return int64_t{region.width()} * region.height(); }

int WordsInPixel(v1::Format format) {
  return format == v1::FORMAT_SAMPLES ? 6 : format == v1::FORMAT_PNG16 ? 2 : 1;
}

// A frame that is out of range goes whole, so that the error speaks of what the user asked for.
bool CanSplit(const v1::RenderFrameRequest& request) {
  const v1::Region region = RegionOf(request);
  const uint32_t most_rows = IsExponential(request.options()) ? kMaxMapRows : kMaxFrameSide;
  return request.width() <= kMaxFrameSide && request.height() <= most_rows &&
         region.height() <= kMaxFrameSide &&
         int64_t{region.x()} + region.width() <= request.width() &&
         int64_t{region.y()} + region.height() <= request.height() &&
         request.options().format() <= v1::FORMAT_PNG16;
}

struct Strips {
  uint32_t rows = UINT32_MAX;
  Pipeline pipeline;
};

absl::StatusOr<Strips> ChooseStrips(const Servers& servers, const v1::RenderFrameRequest& request,
                                    absl::Time deadline, const std::stop_token& cancel) {
  const v1::Region whole = RegionOf(request);
  const int64_t pixels = PixelsOf(whole);
  const int words = WordsInPixel(request.options().format());
  if (!CanSplit(request) || pixels < kLeastPixels) return Strips();
  const int replicas = servers.CountReplicas();
  const bool alone = replicas == 1;
  if (alone && pixels * words < kLeastWordsAlone) return Strips();
  // Calls go only to servers that are connected, so the first to connect would get the whole first
  // burst of strips. These round trips give the others time.
  for (int i = 0; i < (alone ? 1 : kWarmUpCalls); ++i) {
    ASSIGN_OR_RETURN(const v1::GetServerInfoResponse server,
                     servers.client().GetServerInfo(deadline - absl::Now(), cancel));
    if (alone && std::cmp_greater(pixels, server.limits().max_frame_pixels())) return Strips();
  }
  const Pipeline pipeline = Pipeline::For(replicas);
  const int64_t strip_pixels =
      std::max(std::min(pixels / kWindowsInFrame, kWindowPixels / words) / pipeline.window,
               alone ? kLeastStripPixelsAlone : kLeastStripPixels);
  const int64_t rows = std::max<int64_t>(strip_pixels / whole.width(), 1);
  return Strips{static_cast<uint32_t>(rows < kRowMultiple ? rows : rows - rows % kRowMultiple),
                pipeline};
}

std::optional<v1::Region> RecordedRegion(const v1::RenderFrameRequest& request) {
  return request.has_region() ? std::optional(request.region()) : std::nullopt;
}

}  // namespace

absl::StatusOr<v1::RenderInfo> RenderInStrips(Servers& servers,
                                              const v1::RenderFrameRequest& request,
                                              const FrameSink& sink,
                                              const std::stop_token& cancel) {
  const absl::Time deadline = servers.Deadline();
  ASSIGN_OR_RETURN(const Strips strips, ChooseStrips(servers, request, deadline, cancel));
  const v1::Region whole = RegionOf(request);
  const uint32_t rows = strips.rows;
  const auto count = static_cast<int>((std::max(whole.height(), 1U) - 1) / rows + 1);

  Batch batch(servers, PixelsOf(whole), sink);
  const auto fetch = [&](int index, const std::stop_token& stop) {
    if (count == 1) return batch.Fetch(request, deadline, stop);
    v1::RenderFrameRequest strip = request;
    v1::Region& region = *strip.mutable_region() = whole;
    region.set_y(whole.y() + index * rows);
    region.set_height(std::min(rows, whole.height() - index * rows));
    return batch.Fetch(strip, deadline, stop);
  };
  PngJoiner joiner(whole.height(), RecordedRegion(request));
  bool has_begun = false;
  const auto write = [&](const std::string& strip) {
    if (!std::exchange(has_begun, true) && sink.on_header) {
      v1::FrameHeader header = batch.header();
      header.set_height(whole.height());
      RETURN_IF_ERROR(sink.on_header(header));
    }
    if (!sink.on_data) return absl::OkStatus();
    if (count == 1 || schema::IsRaw(request.options().format())) return sink.on_data(strip);
    const absl::StatusOr<std::string> bytes = joiner.Add(strip);
    return bytes.ok() ? sink.on_data(*bytes) : bytes.status();
  };
  RETURN_IF_ERROR(RunInOrder(count, strips.pipeline, fetch, write, cancel));
  return batch.info();
}

}  // namespace mandel
