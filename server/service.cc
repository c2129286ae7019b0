#include "server/service.h"

#include "formats/schema.h"
#include "program/version.h"
#include "server/plan/options.h"

namespace mandel {

void Service::Record(const RequestRecord& request) {
  const Duration time = Clock::now() - request.start;
  metrics.Count(request, time);
  log.Write(request, time);
}

v1::GetServerInfoResponse Service::Describe() const {
  v1::GetServerInfoResponse info;
  info.set_version(kVersion);
  info.set_pixel_version(kPixelVersion);
  for (const DeviceInfo& device : engine.devices()) {
    v1::Device& message = *info.add_devices();
    message.set_name(device.name);
    message.set_description(device.description);
    message.set_streams(device.streams);
    message.set_threads(device.threads);
  }
  v1::Limits& accepted = *info.mutable_limits();
  schema::SetWhole(accepted, *v1::Limits::descriptor()->FindFieldByName("max_iterations"),
                   limits.max_iterations);
  accepted.set_max_frame_pixels(limits.max_frame_pixels);
  accepted.set_max_frame_side(kMaxFrameSide);
  for (const int size : kTileSizes) accepted.add_tile_sizes(size);
  accepted.set_max_depth_bits(kMaxTileDepthBits);
  accepted.set_max_frame_depth_bits(kMaxDepthBits);
  accepted.set_max_queued(engine.options().max_queued);
  for (const std::string& name : PaletteNames()) info.add_palettes(name);
  const Engine::Activity activity = engine.activity();
  info.mutable_activity()->set_requests(activity.requests);
  info.mutable_activity()->set_renders(activity.renders);
  info.mutable_activity()->set_open_requests(activity.open_requests);
  info.mutable_activity()->set_cache_bytes(activity.cache_bytes);
  DescribeOptions(limits, info);
  return info;
}

}  // namespace mandel
