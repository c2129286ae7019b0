#include "server/rpc/messages.h"

#include <chrono>
#include <string>
#include <utility>

#include "server/plan/field_error.h"
#include "program/status_macros.h"
#include "program/version.h"

namespace mandel::rpc {
namespace {

// Each protobuf enum lists the same values in the same order as ours, after an unspecified 0.
template <class To, class From>
To FromWire(From value) {
  return static_cast<To>(value - 1);
}
template <class To, class From>
To ToWire(From value) {
  return static_cast<To>(static_cast<int>(value) + 1);
}

absl::StatusOr<RenderOptions> ReadOptions(const v1::Options& message) {
  if (!v1::Format_IsValid(message.format())) {
    return FieldError("format", "must be png, png8 or counts", std::to_string(message.format()));
  }
  const bool shaded = message.format() != v1::FORMAT_COUNTS;
  if (shaded && !v1::Shading_IsValid(message.shading())) {
    return FieldError("shading", "must be smooth, banded or relief",
                      std::to_string(message.shading()));
  }
  RenderOptions options = {.palette = message.palette()};
  if (message.has_iterations()) options.iterations = message.iterations();
  if (message.format() != v1::FORMAT_UNSPECIFIED) {
    options.format = FromWire<Format>(message.format());
  }
  if (message.has_period()) options.period = message.period();
  if (message.has_offset()) options.offset = message.offset();
  if (shaded && message.shading() != v1::SHADING_UNSPECIFIED) {
    options.shading = FromWire<Shading>(message.shading());
  }
  if (message.has_antialias()) options.antialias = message.antialias();
  return options;
}

void WriteOptions(const RenderOptions& options, v1::Options& message) {
  if (options.iterations) message.set_iterations(*options.iterations);
  message.set_format(ToWire<v1::Format>(options.format));
  message.set_palette(options.palette);
  if (options.period) message.set_period(*options.period);
  if (options.offset) message.set_offset(*options.offset);
  if (options.shading) message.set_shading(ToWire<v1::Shading>(*options.shading));
  if (options.antialias) message.set_antialias(*options.antialias);
}

double Milliseconds(Duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

}  // namespace

absl::StatusOr<Plan> PlanRequest(const v1::RenderTileRequest& request, const PlanLimits& limits) {
  TileSpec tile = {.z = request.z(), .x = request.x(), .y = request.y()};
  if (request.has_size()) tile.size = request.size();
  ASSIGN_OR_RETURN(tile.options, ReadOptions(request.options()));
  return PlanTile(std::move(tile), limits);
}

absl::StatusOr<Plan> PlanRequest(const v1::RenderFrameRequest& request, const PlanLimits& limits) {
  FrameSpec frame = {.width = request.width(), .height = request.height(), .flip = request.flip()};
  if (request.has_centre()) {
    const v1::Centre& centre = request.centre();
    frame.view = FrameSpec::Centre{centre.re(), centre.im(), centre.radius()};
  } else if (request.has_bounds()) {
    const v1::Bounds& bounds = request.bounds();
    frame.view = FrameSpec::Bounds{bounds.left(), bounds.right(), bounds.bottom(), bounds.top()};
  }
  if (request.has_region()) {
    const v1::Region& region = request.region();
    frame.region = {region.x(), region.y(), region.width(), region.height()};
  }
  ASSIGN_OR_RETURN(frame.options, ReadOptions(request.options()));
  return PlanFrame(std::move(frame), limits);
}

absl::StatusOr<SearchPlan> PlanRequest(const v1::FindMinibrotRequest& request,
                                       const PlanLimits& limits) {
  return SearchPlan::Create({request.re(), request.im(), request.radius()}, limits);
}

void WriteReply(const Tile& tile, v1::RenderTileResponse& response) {
  response.set_data(*tile.bytes);
  *response.mutable_info() = InfoOf(tile.report);
}

void WriteReply(const Minibrot& minibrot, v1::FindMinibrotResponse& response) {
  response.set_period(minibrot.period);
  response.set_re(minibrot.view.re);
  response.set_im(minibrot.view.im);
  response.set_size(minibrot.size);
  response.set_radius(minibrot.view.radius);
  response.set_iterations(minibrot.iterations);
  response.set_bulb(minibrot.bulb);
}

v1::FrameHeader HeaderOf(const Plan& plan) {
  v1::FrameHeader header;
  header.set_width(plan.rect().width);
  header.set_height(plan.rect().height);
  WriteOptions(plan.options, *header.mutable_options());
  header.set_pixel_version(kPixelVersion);
  return header;
}

v1::RenderInfo InfoOf(const RenderReport& report) {
  v1::RenderInfo info;
  info.mutable_devices()->Assign(report.devices.begin(), report.devices.end());
  info.set_number_type(ToWire<v1::NumberType>(report.number_type));
  info.set_iterations(report.iterations);
  info.set_pixel_version(kPixelVersion);
  info.set_cached(report.cached);
  info.set_undecided(report.undecided);
  info.set_queue_ms(Milliseconds(report.queue_time));
  info.set_compute_ms(Milliseconds(report.compute_time));
  info.set_encode_ms(Milliseconds(report.encode_time));
  return info;
}

v1::GetServerInfoResponse ServerInfoOf(const Engine& engine, const PlanLimits& limits) {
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
  accepted.set_max_iterations(limits.max_iterations);
  accepted.set_max_frame_pixels(limits.max_frame_pixels);
  accepted.set_max_frame_side(kMaxFrameSide);
  for (const int size : kTileSizes) accepted.add_tile_sizes(size);
  accepted.set_max_depth_bits(kMaxDepthBits);
  accepted.set_max_queued(engine.options().max_queued);
  for (const std::string& name : PaletteNames()) info.add_palettes(name);
  const Engine::Activity activity = engine.activity();
  info.mutable_activity()->set_requests(activity.requests);
  info.mutable_activity()->set_renders(activity.renders);
  info.mutable_activity()->set_open_requests(activity.open_requests);
  info.mutable_activity()->set_cache_bytes(activity.cache_bytes);
  return info;
}

}  // namespace mandel::rpc
