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

constexpr char kTileTimedOut[] =
    "the tile outlasted the server's --tile-timeout; try fewer iterations";
constexpr char kFrameTimedOut[] = "the frame outlasted the server's --frame-timeout";
constexpr char kSurveyTimedOut[] = "the survey outlasted the server's --frame-timeout";
constexpr char kSearchTimedOut[] = "the search outlasted the server's --tile-timeout";

}  // namespace

Engine::Engine(Options options, std::vector<std::unique_ptr<Device>> devices)
    : options_(std::move(options)),
      admission_({options_.max_queued, options_.memory_bytes}, [this] { references_.DropIdle(); }),
      scheduler_(options_.now, [this] { workers_.Wake(); }),
      references_(options_.memory_bytes / kIdleReferencesInBudget, admission_, scheduler_),
      tiles_(options_.cache_bytes, options_.costly_tile_time,
             TermsOf({options_.tile_timeout, kTileTimedOut}), admission_,
             [this](Plan plan, const Banding& banding, Scheduler::JobPtr job,
                    const Account& account, const std::shared_ptr<const KeptSamples>& kept) {
               auto render = std::make_shared<Render>(std::move(plan), banding, scheduler_,
                                                      std::move(job), admission_, account);
               ++renders_;
               kept ? render->Restyle(kept) : Start(render);
               return render;
             }),
      workers_(options_.threads, scheduler_.workers_source()),
      devices_(std::move(devices)) {
  const auto on_failure = [this](const absl::Status& status) {
    timeouts_.FailAll(status);
    if (options_.on_device_failure) options_.on_device_failure(status);
  };
  for (const auto& device : devices_) {
    scheduler_.Start(*device, {.workers = &workers_, .on_failure = on_failure});
  }
}

// Any of these threads may wake any device, so all end before a device is destroyed.
Engine::~Engine() {
  timeouts_.Stop();
  workers_.Stop();
  for (const auto& device : devices_) device->Stop();
}

std::unique_ptr<OpenRequest> Engine::RenderTile(Plan plan, Callback<Tile> callback,
                                                const Caller& caller) {
  ++requests_;
  return tiles_.Request(std::move(plan), std::move(callback), caller);
}

absl::StatusOr<std::unique_ptr<PictureStream>> Engine::RenderFrame(Plan plan,
                                                                   const Caller& caller) {
  ++requests_;
  auto stream = StartFrame(std::move(plan), caller);
  if (stream.ok()) ++renders_;
  return stream;
}

absl::StatusOr<std::unique_ptr<PictureStream>> Engine::StartFrame(Plan plan, const Caller& caller) {
  const Banding banding(plan,
                        std::min(kFrameWindowBytes, options_.memory_bytes / kWindowsInBudget));
  const Account account = {caller, Lane::kFrame};
  ASSIGN_OR_RETURN(auto reservation, admission_.Reserve(account, {1, banding.memory_bytes}));
  const auto render = std::make_shared<Render>(
      std::move(plan), banding, scheduler_, scheduler_.NewJob(Lane::kFrame), admission_, account);
  auto stream = std::make_unique<PictureStream>(
      render, TermsOf({options_.frame_timeout, kFrameTimedOut}), account);
  stream->reservation = std::move(reservation);
  Start(render);
  return stream;
}

std::unique_ptr<OpenRequest> Engine::FindMinibrot(
    SearchPlan plan, Callback<Minibrot> callback, const Caller& caller,
    std::function<void(v1::SearchProgress)> on_progress) {
  const int64_t bytes = plan.bytes();
  auto step = [plan = std::move(plan), on_progress = std::move(on_progress),
               next_report = Clock::now() + kProgressInterval]() mutable {
    if (on_progress && Clock::now() >= next_report) {
      next_report = Clock::now() + kProgressInterval;
      on_progress(plan.progress());
    }
    return plan.Advance() ? std::optional(plan.Result()) : std::nullopt;
  };
  return Run<Minibrot>(std::move(step), bytes, std::move(callback), {caller, Lane::kFrame},
                       kSearchTimedOut);
}

std::unique_ptr<OpenRequest> Engine::Start(SurveyErrand errand, const Caller& caller) {
  return StartSurvey(
      std::move(errand), [this, caller](Plan plan) { return StartFrame(std::move(plan), caller); },
      {caller, Lane::kFrame}, TermsOf({options_.frame_timeout, kSurveyTimedOut}), admission_);
}

void Engine::Start(const std::shared_ptr<Render>& render) {
  const std::optional<ReferenceSpec>& reference = render->plan().reference;
  reference ? references_.Supply(render, *reference) : render->Start();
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
