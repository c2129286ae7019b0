// Answers a tile from the cache, or from an identical render in flight, or else starts a render.
// A render that is shared stops only when all its callers have gone. Thread-safe.

#ifndef MANDEL_SERVER_ENGINE_TILE_SERVICE_H_
#define MANDEL_SERVER_ENGINE_TILE_SERVICE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "program/mutex.h"
#include "server/engine/admission.h"
#include "server/engine/banding.h"
#include "server/engine/caller.h"
#include "server/engine/picture_stream.h"
#include "server/engine/tile_cache.h"
#include "server/plan/plan.h"

namespace mandel {

class TileService {
  struct Flight;

 public:
  // Runs once, on any thread, perhaps before Request returns. It must not block.
  using Callback = absl::AnyInvocable<void(absl::StatusOr<Tile>) &&>;
  using StartRender =
      std::function<std::unique_ptr<PictureStream>(Plan, const Caller&, const Banding&)>;

  struct CacheUse {
    int64_t bytes = 0;
    int64_t hits = 0;  // Requests that needed no render of their own.
    int64_t misses = 0;
  };

  // One caller's request. It holds the memory of the reply, so keep it until that has been sent.
  class Call {
   public:
    explicit Call(TileService& service) : service_(service) {}
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { Cancel(); }

    // Answers with CANCELLED, unless the answer is already on its way.
    void Cancel();

   private:
    friend class TileService;
    TileService& service_;
    // Guarded by the service's mutex. `flight_` is set while the call waits.
    Admission::Reservation reservation_;
    std::shared_ptr<Flight> flight_;
    Callback callback_;
  };

  // A cache of 0 bytes also turns off the sharing of renders.
  TileService(int64_t cache_bytes, Admission& admission, StartRender start_render);

  std::unique_ptr<Call> Request(Plan plan, Callback callback, const Caller& caller);

  CacheUse cache_use() const;

 private:
  // A render, and the calls that wait for it.
  struct Flight {
    std::string key;
    std::unique_ptr<PictureStream> stream;
    std::string bytes;         // Belongs to the one read under way.
    std::vector<Call*> calls;  // Guarded by mutex_.
  };

  void ReadNext(const std::shared_ptr<Flight>& flight);
  void Complete(Flight& flight, const absl::StatusOr<Tile>& result);
  // Keeps later requests from joining.
  void Close(const Flight& flight) MANDEL_REQUIRES(mutex_);

  const bool shares_;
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
