#include "tests/e2e/requests.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "program/status_macros.h"

namespace mandel {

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
