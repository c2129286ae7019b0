#include "server/engine/engine.h"

#include <algorithm>
#include <utility>

#include "program/status_macros.h"

namespace mandel {
namespace {

// Pixels enough to fill every frame stream of a GPU, and the encoders behind it.
constexpr int64_t kFrameWindowBytes = 32 << 20;
// On a small budget the window shrinks, so that one frame leaves room for others.
constexpr int64_t kWindowsInBudget = 16;
constexpr int64_t kIdleReferencesInBudget = 8;

}  // namespace

Engine::Engine(Options options, std::vector<std::unique_ptr<Device>> devices)
    : options_(std::move(options)),
      admission_({options_.max_queued, options_.memory_bytes}, [this] { references_.DropIdle(); }),
      scheduler_(
          [this](Lane lane) {
            for (const auto& device : devices_) device->Wake(lane);
          },
          [this](Lane lane, std::string name) {
            workers_.Post(Lane::kTile, [this, lane, name = std::move(name)] {
              for (const auto& device : devices_) {
                if (device->info().name == name) device->Wake(lane);
              }
            });
          }),
      tiles_(options_.cache_bytes, admission_,
             [this](Plan plan, const Caller& caller, const Banding& banding) {
               return Start(std::move(plan), Lane::kTile, caller, banding, {});
             }),
      workers_(options_.threads),
      background_(workers_),
      references_(options_.memory_bytes / kIdleReferencesInBudget, admission_, background_),
      devices_(std::move(devices)) {
  const auto on_failure = [this](const absl::Status& status) {
    open_renders_.FailAll(status);
    if (options_.on_device_failure) options_.on_device_failure(status);
  };
  for (const auto& device : devices_) {
    device->Start({&scheduler_, &workers_, on_failure});
    scheduler_.AddDevice(device->info());
  }
}

Engine::~Engine() { workers_.Stop(); }

std::unique_ptr<TileService::Call> Engine::RenderTile(Plan plan, TileService::Callback callback,
                                                      const Caller& caller) {
  ++requests_;
  return tiles_.Request(std::move(plan), std::move(callback), caller);
}

absl::StatusOr<std::unique_ptr<PictureStream>> Engine::RenderFrame(Plan plan,
                                                                   const Caller& caller) {
  ++requests_;
  const Banding banding(plan,
                        std::min(kFrameWindowBytes, options_.memory_bytes / kWindowsInBudget));
  ASSIGN_OR_RETURN(auto reservation,
                   admission_.Reserve({caller.address, Lane::kFrame}, {1, banding.memory_bytes()}));
  return Start(std::move(plan), Lane::kFrame, caller, banding, std::move(reservation));
}

std::unique_ptr<SearchCall> Engine::FindMinibrot(SearchPlan plan, SearchCall::Callback callback,
                                                 const Caller& caller) {
  return std::make_unique<SearchCall>(std::move(plan), caller, options_.now, options_.tile_timeout,
                                      admission_, background_, std::move(callback));
}

std::unique_ptr<PictureStream> Engine::Start(Plan plan, Lane lane, const Caller& caller,
                                             const Banding& banding,
                                             Admission::Reservation reservation) {
  ++renders_;
  const std::optional<ReferenceSpec> reference = plan.reference;
  const auto render =
      std::make_shared<Render>(std::move(plan), lane, caller, banding, scheduler_, workers_);
  const Duration timeout = lane == Lane::kTile ? options_.tile_timeout : options_.frame_timeout;
  auto stream =
      std::make_unique<PictureStream>(render, open_renders_, timeout, std::move(reservation));
  if (reference) {
    references_.Supply(render, *reference, banding.memory_bytes());
  } else {
    scheduler_.Offer(render);
  }
  return stream;
}

std::vector<DeviceInfo> Engine::devices() const {
  std::vector<DeviceInfo> infos;
  infos.reserve(devices_.size());
  for (const auto& device : devices_) infos.push_back(device->info());
  return infos;
}

Engine::Activity Engine::activity() const {
  const Admission::Amount used = admission_.used();
  const TileService::CacheUse cache = tiles_.cache_use();
  return {.requests = requests_,
          .renders = renders_,
          .open_requests = used.requests,
          .cache_bytes = cache.bytes,
          .reserved_bytes = used.bytes,
          .cache_hits = cache.hits,
          .cache_misses = cache.misses,
          .waiting_tiles = scheduler_.waiting(Lane::kTile),
          .waiting_frames = scheduler_.waiting(Lane::kFrame)};
}

}  // namespace mandel
