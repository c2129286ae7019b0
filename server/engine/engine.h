// Renders plans on a set of devices. It knows nothing of any protocol.
//
//   cache (tiles) -> admission -> reference orbit (deep views) -> scheduler
//     -> device: iterate, colour -> encode -> reader
//
// When its queue or its memory is full, it refuses a request at once with RESOURCE_EXHAUSTED. No
// caller can take all of the queue, the memory or a device from the others. When a device fails,
// all open and later renders fail with UNAVAILABLE. Thread-safe. Destroy the calls and streams that
// it has handed out before the engine itself.

#ifndef MANDEL_SERVER_ENGINE_ENGINE_H_
#define MANDEL_SERVER_ENGINE_ENGINE_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "server/devices/device.h"
#include "server/devices/worker_pool.h"
#include "server/engine/admission.h"
#include "server/engine/background_tasks.h"
#include "server/engine/caller.h"
#include "server/engine/open_renders.h"
#include "server/engine/picture_stream.h"
#include "server/engine/reference_store.h"
#include "server/engine/scheduler.h"
#include "server/engine/search_call.h"
#include "server/engine/tile_service.h"
#include "server/plan/plan.h"

namespace mandel {

class Engine {
 public:
  struct Options {
    // CPU workers, which encode, and iterate too if the CPU is among the devices.
    int threads = 1;
    // Requests that may be open at once.
    int64_t max_queued = 4096;
    // For reference orbits, and for pictures from admission until they are sent.
    int64_t memory_bytes = int64_t{2048} << 20;
    // 0 turns the tile cache off.
    int64_t cache_bytes = int64_t{256} << 20;
    // Counted from admission.
    Duration tile_timeout = std::chrono::seconds(120);
    Duration frame_timeout = std::chrono::hours(24);
    TimeSource now = Clock::now;
    // Called after the open renders have been failed, on any thread, perhaps more than once.
    std::function<void(const absl::Status&)> on_device_failure;
  };

  // The message of this name in renderer.proto describes the first four fields. What each device
  // is doing is in `devices()`.
  struct Activity {
    int64_t requests = 0;
    int64_t renders = 0;
    int64_t open_requests = 0;
    int64_t cache_bytes = 0;
    int64_t reserved_bytes = 0;  // Of `memory_bytes`.
    int64_t cache_hits = 0;      // Tiles that needed no render of their own.
    int64_t cache_misses = 0;
    int64_t waiting_tiles = 0;  // Renders with patches that wait for a device.
    int64_t waiting_frames = 0;
  };

  Engine(Options options, std::vector<std::unique_ptr<Device>> devices);
  ~Engine();

  std::unique_ptr<TileService::Call> RenderTile(Plan plan, TileService::Callback callback,
                                                const Caller& caller = {});
  absl::StatusOr<std::unique_ptr<PictureStream>> RenderFrame(Plan plan, const Caller& caller = {});
  // It has as long as a tile does.
  std::unique_ptr<SearchCall> FindMinibrot(SearchPlan plan, SearchCall::Callback callback,
                                           const Caller& caller = {});

  const Options& options() const { return options_; }
  std::vector<DeviceInfo> devices() const;
  Activity activity() const;

  // Call when `now` has jumped ahead.
  void CheckTimeouts() { open_renders_.Wake(); }

 private:
  std::unique_ptr<PictureStream> Start(Plan plan, Lane lane, const Caller& caller,
                                       const Banding& banding, Admission::Reservation reservation);

  const Options options_;
  std::atomic<int64_t> requests_ = 0;
  std::atomic<int64_t> renders_ = 0;
  Admission admission_;
  Scheduler scheduler_;
  TileService tiles_;
  OpenRenders open_renders_{options_.now};
  WorkerPool workers_;
  BackgroundTasks background_;
  ReferenceStore references_;
  const std::vector<std::unique_ptr<Device>> devices_;  // Last, as their threads use all the above.
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_ENGINE_H_
