#include "client/tiles/fetch.h"

#include <algorithm>
#include <deque>

#include "absl/strings/str_cat.h"
#include "client/client.h"
#include "client/replicas.h"
#include "client/tiles/root.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

// Of one tile. The library has its own retries within each.
constexpr int kMaxTries = 3;
// In the tiles that have been asked for and not yet taken.
constexpr int64_t kHeldPixels = 32 << 20;

// Enough to keep the servers busy. Many more would all be worked on by turns, and slow ones would
// then run into a server's timeout together.
absl::StatusOr<int> TilesInFlight(const ServerSettings& servers) {
  ASSIGN_OR_RETURN(const Client client, Client::Create(servers.client));
  ASSIGN_OR_RETURN(const v1::GetServerInfoResponse info, client.GetServerInfo(servers.timeout));
  int64_t lanes = 0;
  for (const v1::Device& device : info.devices()) lanes += device.threads() + device.streams();
  const int64_t each = std::min<int64_t>(8 * lanes, info.limits().max_queued() / 2);
  return std::clamp<int64_t>(each * CountReplicas(servers.client.server), 1, 256);
}

bool IsLost(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsResourceExhausted(status);
}

}  // namespace

absl::Status FetchPyramid(const ServerSettings& servers, const Pyramid& pyramid, uint32_t first,
                          absl::FunctionRef<absl::Status(std::string_view tile)> take) {
  ClientOptions options = servers.client;
  ASSIGN_OR_RETURN(options.max_in_flight, TilesInFlight(servers));
  ASSIGN_OR_RETURN(const Client client, Client::Create(options));
  const auto request = [&pyramid](uint32_t number) {
    return TileBelow(pyramid.root, pyramid.levels.AddressOf(number));
  };
  const size_t window = kHeldPixels / pyramid.root.size() / pyramid.root.size();
  const uint32_t count = pyramid.levels.count();
  std::deque<PendingTile> pending;
  for (uint32_t number = first; number < count; ++number) {
    while (pending.size() < window && number + pending.size() < count) {
      pending.push_back(client.SubmitTile(request(number + pending.size()), servers.timeout));
    }
    TileResult tile = pending.front().Wait();
    pending.pop_front();
    for (int tries = 1; tries < kMaxTries && IsLost(tile.status()); ++tries) {
      tile = client.RenderTile(request(number), servers.timeout);
    }
    RETURN_IF_ERROR(tile.status());
    if (tile->info().pixel_version() != pyramid.pixel_version) {
      return absl::FailedPreconditionError(
          absl::StrCat("the servers have pixel versions ", pyramid.pixel_version, " and ",
                       tile->info().pixel_version(),
                       ", which cannot be mixed. Wait until all run the same release"));
    }
    RETURN_IF_ERROR(take(tile->data()));
  }
  return absl::OkStatus();
}

}  // namespace mandel::cli
