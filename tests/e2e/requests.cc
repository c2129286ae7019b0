#include "tests/e2e/requests.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "program/status_macros.h"

namespace mandel {
namespace {

v1::Options ToMessage(const RenderOptions& options) {
  v1::Options message;
  if (options.iterations) message.set_iterations(*options.iterations);
  message.set_format(static_cast<v1::Format>(static_cast<int>(options.format) + 1));
  message.set_palette(options.palette);
  if (options.period) message.set_period(*options.period);
  if (options.offset) message.set_offset(*options.offset);
  if (options.shading) {
    message.set_shading(static_cast<v1::Shading>(static_cast<int>(*options.shading) + 1));
  }
  if (options.antialias) message.set_antialias(*options.antialias);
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
  if (frame.region) {
    message.mutable_region()->set_x(frame.region->x);
    message.mutable_region()->set_y(frame.region->y);
    message.mutable_region()->set_width(frame.region->width);
    message.mutable_region()->set_height(frame.region->height);
  }
  *message.mutable_options() = ToMessage(frame.options);
  return message;
}

absl::StatusOr<std::string> Fetch(const Client& client, const TileSpec& tile) {
  ASSIGN_OR_RETURN(v1::RenderTileResponse reply, client.RenderTile(ToMessage(tile)));
  return std::move(*reply.mutable_data());
}

absl::StatusOr<std::string> Fetch(const Client& client, const FrameSpec& frame) {
  std::string file;
  const auto append = [&file](std::string_view bytes) {
    file += bytes;
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(client.RenderFrame(ToMessage(frame), {.on_data = append}).status());
  return file;
}

std::string Exactly(double value) { return absl::StrFormat("%.80f", value); }

FrameSpec RedGrapesFrame(int number, int side) {
  const double radius = std::pow(0.75, number);
  const double half_pixel = radius / side;
  return {.view = FrameSpec::Centre{Exactly(0.41820187155955555 - half_pixel),
                                    Exactly(0.32743154895555555 - half_pixel), Exactly(radius)},
          .width = side,
          .height = side,
          .flip = true,
          .options = {.iterations = 1000, .palette = "cosine", .shading = Shading::kBanded}};
}

}  // namespace mandel
