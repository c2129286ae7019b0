// Renders plans on a set of devices. It knows nothing of any protocol.
//
//   cache (tiles) -> admission -> reference orbit (deep views) -> scheduler
//     -> device: iterate, colour -> encode -> reader
//
// Callers share the devices' time as fair_queue.cc says. When its queue or its memory is full, it
// refuses a request at once with RESOURCE_EXHAUSTED. When a device fails, all open and later
// requests fail with UNAVAILABLE. Thread-safe. Destroy the requests that it has handed out before
// the engine itself.

#ifndef MANDEL_SERVER_ENGINE_ENGINE_H_
#define MANDEL_SERVER_ENGINE_ENGINE_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "server/devices/device.h"
#include "server/devices/worker_pool.h"
#include "server/engine/admission.h"
#include "server/engine/caller.h"
#include "server/engine/errand.h"
#include "server/engine/picture_stream.h"
#include "server/engine/reference_store.h"
#include "server/engine/scheduler.h"
#include "server/engine/survey_run.h"
#include "server/engine/tile_service.h"
#include "server/plan/plan.h"
#include "server/plan/search_plan.h"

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
    // The cache also keeps the samples of a tile that took so long, for other styles.
    Duration costly_tile_time = std::chrono::milliseconds(20);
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
    int64_t waiting_tiles = 0;  // Jobs with work that waits for a device.
    int64_t waiting_frames = 0;
  };

  Engine(Options options, std::vector<std::unique_ptr<Device>> devices);
  ~Engine();

  // Runs once, on any thread, perhaps before the call that was given it returns. It must not block.
  template <class T>
  using Callback = absl::AnyInvocable<void(absl::StatusOr<T>) &&>;

  std::unique_ptr<OpenRequest> RenderTile(Plan plan, Callback<Tile> callback,
                                          const Caller& caller = {});
  absl::StatusOr<std::unique_ptr<PictureStream>> RenderFrame(Plan plan, const Caller& caller = {});
  // It has as long as a tile does. `on_progress` must own what it uses, and must not block.
  std::unique_ptr<OpenRequest> FindMinibrot(
      SearchPlan plan, Callback<Minibrot> callback, const Caller& caller = {},
      std::function<void(v1::SearchProgress)> on_progress = {});

  // It has as long as a frame does.
  template <class T>
  std::unique_ptr<OpenRequest> RunSurvey(SurveyOrder<T> order, Callback<T> callback,
                                         const Caller& caller = {}) {
    const auto result = std::make_shared<std::optional<absl::StatusOr<T>>>();
    auto conclude = [result, conclude = std::move(order.conclude)](const auto& survey) mutable {
      result->emplace(conclude(survey));
    };
    return Start({order.request_bytes, std::move(order.create), std::move(conclude),
                  std::move(order.on_progress), Deliver<T>(result, std::move(callback))},
                 caller);
  }

  // Runs `plan` in one of the account's turns, which keeps long numbers off the network's threads.
  // `plan` must own its request, which has `request_bytes`.
  template <class T>
  std::unique_ptr<OpenRequest> Prepare(absl::AnyInvocable<absl::StatusOr<T>()> plan,
                                       int64_t request_bytes, Callback<T> callback,
                                       const Account& account) {
    auto step = [plan = std::move(plan)]() mutable { return std::optional(plan()); };
    return Run<T>(std::move(step), request_bytes, std::move(callback), account,
                  "the request waited for all of the server's --tile-timeout");
  }

  // Holds a place in the queue and memory for a request that is still arriving.
  absl::StatusOr<Admission::Reservation> Reserve(int64_t request_bytes, const Account& account) {
    return admission_.Reserve(account, {1, request_bytes});
  }

  const Options& options() const { return options_; }
  std::vector<DeviceInfo> devices() const;
  Activity activity() const;

  // Call when `now` has jumped ahead.
  void CheckTimeouts() { timeouts_.Wake(); }

 private:
  template <class T>
  static auto Deliver(std::shared_ptr<std::optional<absl::StatusOr<T>>> result,
                      Callback<T> callback) {
    return [result = std::move(result),
            callback = std::move(callback)](const absl::Status& status) mutable {
      if (!status.ok()) return std::move(callback)(status);
      std::move(callback)(std::move(*result).value());
    };
  }

  // Calls `step` until it gives a result.
  template <class T, class Step>
  std::unique_ptr<OpenRequest> Run(Step step, int64_t bytes, Callback<T> callback,
                                   const Account& account, std::string_view timed_out) {
    const auto result = std::make_shared<std::optional<absl::StatusOr<T>>>();
    Errand errand = {.account = account,
                     .bytes = bytes,
                     .chore =
                         [result, step = std::move(step)]() mutable {
                           auto next = step();
                           if (next) result->emplace(*std::move(next));
                           return result->has_value();
                         },
                     .on_end = Deliver<T>(result, std::move(callback))};
    return StartErrand(std::move(errand), TermsOf({options_.tile_timeout, timed_out}), admission_);
  }

  OpenRequest::Terms TermsOf(Timeout timeout) { return {scheduler_, timeouts_, timeout}; }
  absl::StatusOr<std::unique_ptr<PictureStream>> StartFrame(Plan plan, const Caller& caller);
  std::unique_ptr<OpenRequest> Start(SurveyErrand errand, const Caller& caller);
  void Start(const std::shared_ptr<Render>& render);

  const Options options_;
  std::atomic<int64_t> requests_ = 0;
  std::atomic<int64_t> renders_ = 0;
  Admission admission_;
  Scheduler scheduler_;
  ReferenceStore references_;
  Timeouts timeouts_{options_.now};
  TileService tiles_;
  WorkerPool workers_;
  const std::vector<std::unique_ptr<Device>> devices_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_ENGINE_H_
