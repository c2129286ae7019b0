// Answers a tile from the cache, or from an identical render in flight, or else starts a render.
// That needs no iteration if the cache has the samples of the same tile in another style.
// A render that is shared takes the turns of all its callers, each of whom has a timeout of its
// own, and it stops only when all of them have gone. Thread-safe.

#ifndef MANDEL_SERVER_ENGINE_TILE_SERVICE_H_
#define MANDEL_SERVER_ENGINE_TILE_SERVICE_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "program/mutex.h"
#include "server/engine/admission.h"
#include "server/engine/banding.h"
#include "server/engine/caller.h"
#include "server/engine/open_request.h"
#include "server/engine/tile_cache.h"
#include "server/plan/plan.h"

namespace mandel {

class Render;

class TileService {
 public:
  // Runs once, on any thread, perhaps before Request returns. It must not block.
  using Callback = absl::AnyInvocable<void(absl::StatusOr<Tile>) &&>;
  using StartRender =
      std::function<std::shared_ptr<Render>(Plan, const Banding&, Scheduler::JobPtr, const Account&,
                                            const std::shared_ptr<const KeptSamples>&)>;

  struct CacheUse {
    int64_t bytes = 0;
    int64_t hits = 0;  // Requests that needed no render of their own.
    int64_t misses = 0;
  };

  // A cache of 0 bytes also turns off the sharing of renders. It gets the samples of tiles that
  // took `costly_time` to compute.
  TileService(int64_t cache_bytes, Duration costly_time, const OpenRequest::Terms& terms,
              Admission& admission, StartRender start_render);

  std::unique_ptr<OpenRequest> Request(Plan plan, Callback callback, const Caller& caller);

  CacheUse cache_use() const;

 private:
  struct Waiter {
    OpenRequest* request = nullptr;
    Callback callback;
  };
  // A render, and the requests that wait for it.
  struct Flight {
    const std::string key;
    const Scheduler::JobPtr job;
    std::string samples_key;
    std::string bytes;  // Belongs to the one read under way.
    // Guarded by mutex_.
    std::shared_ptr<Render> render;
    std::map<uint64_t, Waiter> waiters;
    uint64_t joined = 0;
  };

  void ReadNext(const std::shared_ptr<Flight>& flight, const std::shared_ptr<Render>& render);
  void Complete(Flight& flight, const absl::StatusOr<Tile>& result);
  void Leave(Flight& flight, uint64_t waiter, const absl::Status& status);
  // Keeps later requests from joining.
  void Close(const Flight& flight) MANDEL_REQUIRES(mutex_);

  const bool shares_;
  const Duration costly_time_;
  const OpenRequest::Terms terms_;
  Admission& admission_;
  const StartRender start_render_;
  mutable Mutex mutex_;
  TileCache cache_ ABSL_GUARDED_BY(mutex_);
  int64_t hits_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t misses_ ABSL_GUARDED_BY(mutex_) = 0;
  std::unordered_map<std::string_view, std::shared_ptr<Flight>> flights_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_TILE_SERVICE_H_
