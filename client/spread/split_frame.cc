#include "client/spread/split_frame.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/time/clock.h"
#include "client/spread/batch.h"
#include "client/spread/in_order.h"
#include "client/spread/replicas.h"
#include "formats/png/joiner.h"
#include "formats/schema.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

constexpr int64_t kLeastPixels = 1'000'000;
constexpr int64_t kMaxSide = 65'536;
// In the strips that the window holds, if each has up to four bytes.
constexpr int64_t kWindowPixels = 24 << 20;
// Below this, a strip costs more in calls and compression than it gains in balance.
constexpr int64_t kLeastStripPixels = 32 << 10;
// The last window leaves servers idle, so a frame should fill it several times.
constexpr int kWindowsInFrame = 4;
// The height of a block of GPU threads.
constexpr int64_t kRowMultiple = 16;
constexpr int kWarmUpCalls = 4;

// A frame that is out of range goes whole, so that the error speaks of what the user asked for.
bool IsWorthSplitting(const v1::RenderFrameRequest& request) {
  const v1::Region region = RegionOf(request);
  return request.width() <= kMaxSide && request.height() <= kMaxSide &&
         int64_t{region.x()} + region.width() <= request.width() &&
         int64_t{region.y()} + region.height() <= request.height() &&
         int64_t{region.width()} * region.height() >= kLeastPixels;
}

uint32_t StripRows(int64_t pixels, int64_t width, int window, v1::Format format) {
  const int words = format == v1::FORMAT_SAMPLES ? 6 : format == v1::FORMAT_PNG16 ? 2 : 1;
  const int64_t strip_pixels = std::max(
      std::min(pixels / kWindowsInFrame, kWindowPixels / words) / window, kLeastStripPixels);
  const int64_t rows = std::max<int64_t>(strip_pixels / width, 1);
  return rows < kRowMultiple ? rows : rows - rows % kRowMultiple;
}

std::optional<v1::Region> RecordedRegion(const v1::RenderFrameRequest& request) {
  return request.has_region() ? std::optional(request.region()) : std::nullopt;
}

}  // namespace

absl::StatusOr<v1::RenderInfo> RenderOnReplicas(const Client& client, std::string_view server,
                                                const v1::RenderFrameRequest& request,
                                                const FrameSink& sink, absl::Duration timeout) {
  const int replicas = IsWorthSplitting(request) ? CountReplicas(server) : 1;
  if (replicas == 1) return client.RenderFrame(request, sink, timeout);

  const absl::Time deadline = absl::Now() + timeout;
  // Calls go only to servers that are connected, so the first to connect would get the whole first
  // burst of strips. These round trips give the others time.
  for (int i = 0; i < kWarmUpCalls; ++i) {
    RETURN_IF_ERROR(client.GetServerInfo(deadline - absl::Now()).status());
  }
  const Pipeline pipeline = Pipeline::For(replicas);
  const v1::Region whole = RegionOf(request);
  const int64_t pixels = int64_t{whole.width()} * whole.height();
  const uint32_t rows =
      StripRows(pixels, whole.width(), pipeline.window, request.options().format());

  Batch batch(client, pixels, sink);
  const auto fetch = [&](int index, const std::stop_token& stop) {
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
    if (schema::IsRaw(request.options().format())) return sink.on_data(strip);
    const absl::StatusOr<std::string> bytes = joiner.Add(strip);
    return bytes.ok() ? sink.on_data(*bytes) : bytes.status();
  };
  const auto strips = static_cast<int>((whole.height() + rows - 1) / rows);
  RETURN_IF_ERROR(RunInOrder(strips, pipeline, fetch, write));
  return batch.info();
}

}  // namespace mandel::cli
