#include <algorithm>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/client.h"
#include "formats/schema.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::cli {
namespace {

std::string AsText(const v1::GetServerInfoResponse& info) {
  std::string text;
  const auto row = [&text](std::string_view label, const auto&... parts) {
    absl::StrAppendFormat(&text, "%-11s %s\n", label, text::Printable(absl::StrCat(parts...)));
  };
  row("Version", info.version(), ", pixel version ", info.pixel_version());
  for (const v1::Device& device : info.devices()) {
    const bool gpu = device.streams() > 0;
    row("Device", device.name(), ": ", device.description(), gpu ? ", streams " : ", threads ",
        gpu ? device.streams() : device.threads());
  }
  row("Palettes", absl::StrJoin(info.palettes(), ", "));
  const v1::Limits& limits = info.limits();
  row("Iterations", "up to ",
      limits.has_max_iterations64() ? limits.max_iterations64() : limits.max_iterations());
  row("Tiles", absl::StrJoin(limits.tile_sizes(), ", "), " pixels a side");
  row("Frames", "up to ", limits.max_frame_side(), " pixels a side and ", limits.max_frame_pixels(),
      " in all");
  row("Depth", "pixels down to 2^-",
      std::max(limits.max_depth_bits(), limits.max_frame_depth_bits()), " apart");
  const v1::Activity& activity = info.activity();
  row("Requests", activity.requests(), " so far, ", activity.open_requests(), " open of at most ",
      limits.max_queued());
  row("Renders", activity.renders(), " so far");
  row("Cache",
      absl::StrFormat("%.1f MiB", static_cast<double>(activity.cache_bytes()) / (1 << 20)));
  return text;
}

absl::Status RunInfo(const Session& session, bool json) {
  ASSIGN_OR_RETURN(const Client client, Client::Create(session.server.client));
  ASSIGN_OR_RETURN(const v1::GetServerInfoResponse info,
                   client.GetServerInfo(session.server.timeout));
  return json ? Print(schema::JsonText(info)) : Print(AsText(info));
}

}  // namespace

Command InfoCommand(const Session& session) {
  const auto json = std::make_shared<bool>(false);
  return {
      .name = "info",
      .summary = "Show the server's devices, palettes and limits",
      .flags = {{"--json", "", "Print JSON", ReadSwitch(*json)}},
      .run = [&session, json] { return RunInfo(session, *json); },
  };
}

}  // namespace mandel::cli
