#include "tests/rig/specs.h"

#include <algorithm>

namespace mandel {
namespace {

v1::Options ToMessage(const RenderOptions& options) {
  v1::Options message;
  if (options.iterations)
    message.set_iterations(std::min<int64_t>(*options.iterations, UINT32_MAX));
  if (options.iterations > int64_t{UINT32_MAX}) message.set_iterations64(*options.iterations);
  message.set_format(static_cast<v1::Format>(static_cast<int>(options.format) + 1));
  message.set_palette(options.palette);
  message.set_curve(options.curve);
  message.set_channels(options.channels);
  if (options.period) message.set_period(*options.period);
  if (options.offset) message.set_offset(*options.offset);
  if (options.shading) {
    message.set_shading(static_cast<v1::Shading>(static_cast<int>(*options.shading) + 1));
  }
  if (options.antialias) message.set_antialias(*options.antialias);
  message.set_formula(options.fractal.formula);
  if (options.fractal.power) message.set_power(*options.fractal.power);
  message.set_julia(options.fractal.julia);
  message.set_transform(options.transform);
  if (options.rotate) message.set_rotate(*options.rotate);
  if (options.exponential) message.set_projection(v1::PROJECTION_EXPONENTIAL);
  return message;
}

}  // namespace

v1::RenderTileRequest ToMessage(const TileSpec& tile) {
  v1::RenderTileRequest message;
  message.set_z(tile.z);
  message.set_x(tile.x);
  message.set_y(tile.y);
  if (tile.size) message.set_size(*tile.size);
  *message.mutable_options() = ToMessage(tile.options);
  return message;
}

v1::RenderFrameRequest ToMessage(const FrameSpec& frame) {
  v1::RenderFrameRequest message;
  if (const auto* centre = std::get_if<FrameSpec::Centre>(&frame.view)) {
    message.mutable_centre()->set_re(centre->re);
    message.mutable_centre()->set_im(centre->im);
    message.mutable_centre()->set_radius(centre->radius);
  } else if (const auto* bounds = std::get_if<FrameSpec::Bounds>(&frame.view)) {
    message.mutable_bounds()->set_left(bounds->left);
    message.mutable_bounds()->set_right(bounds->right);
    message.mutable_bounds()->set_bottom(bounds->bottom);
    message.mutable_bounds()->set_top(bounds->top);
  }
  message.set_width(frame.width);
  message.set_height(frame.height);
  message.set_flip(frame.flip);
  if (frame.region) *message.mutable_region() = ToMessage(*frame.region);
  *message.mutable_options() = ToMessage(frame.options);
  return message;
}

v1::Region ToMessage(const FrameSpec::Region& region) {
  v1::Region message;
  message.set_x(region.x);
  message.set_y(region.y);
  message.set_width(region.width);
  message.set_height(region.height);
  return message;
}

v1::FindMinibrotRequest SearchAround(const FrameSpec::Centre& area) {
  v1::FindMinibrotRequest message;
  message.set_re(area.re);
  message.set_im(area.im);
  message.set_radius(area.radius);
  return message;
}

FrameSpec::Centre ViewOf(const v1::FindMinibrotResponse& found) {
  return {found.re(), found.im(), found.radius()};
}

}  // namespace mandel
