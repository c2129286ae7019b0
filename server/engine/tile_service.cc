#include "server/engine/tile_service.h"

#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "server/engine/render.h"

namespace mandel {
namespace {

// The tile as a caller sees it who did not cause its render.
absl::StatusOr<Tile> AsCached(absl::StatusOr<Tile> tile) {
  if (!tile.ok()) return tile;
  RenderReport& report = tile->report;
  report.cached = true;
  report.queue_time = report.compute_time = report.encode_time = {};
  return tile;
}

// What a finished tile holds until it is sent: no place in the queue, and the bytes of its reply.
Admission::Amount ReplyAmount(const Tile& tile) { return {.bytes = std::ssize(*tile.bytes)}; }

}  // namespace

TileService::TileService(int64_t cache_bytes, Duration costly_time, const OpenRequest::Terms& terms,
                         Admission& admission, StartRender start_render)
    : shares_(cache_bytes > 0),
      costly_time_(costly_time),
      terms_(terms),
      admission_(admission),
      start_render_(std::move(start_render)),
      cache_(cache_bytes) {}

std::unique_ptr<OpenRequest> TileService::Request(Plan plan, Callback callback,
                                                  const Caller& caller) {
  const Banding banding(plan, std::numeric_limits<int64_t>::max());
  const Account account = {caller, Lane::kTile};
  auto request = std::make_unique<OpenRequest>();
  Lock lock(mutex_);
  std::optional<Tile> hit = cache_.Find(plan.record);
  // Every caller reserves enough for the render, since any one may be the last to wait for it.
  absl::StatusOr<Admission::Reservation> reservation = admission_.Reserve(
      account, hit ? ReplyAmount(*hit) : Admission::Amount{1, banding.memory_bytes});
  if (!reservation.ok()) {
    lock.unlock();
    std::move(callback)(reservation.status());
    return request;
  }
  request->reservation = *std::move(reservation);
  if (hit) {
    ++hits_;
    lock.unlock();
    std::move(callback)(AsCached(*std::move(hit)));
    return request;
  }

  const auto found = flights_.find(plan.record);
  const bool joins = found != flights_.end();
  const auto flight =
      joins ? found->second
            : std::make_shared<Flight>(plan.record, terms_.scheduler.NewJob(Lane::kTile));
  ++(joins ? hits_ : misses_);
  if (joins) {
    callback = [callback = std::move(callback)](absl::StatusOr<Tile> tile) mutable {
      std::move(callback)(AsCached(std::move(tile)));
    };
  } else if (shares_) {
    flights_[flight->key] = flight;
  }
  const uint64_t waiter = ++flight->joined;
  flight->waiters[waiter] = {request.get(), std::move(callback)};
  lock.unlock();
  request->Open(terms_, flight->job, account,
                [this, flight, waiter](const absl::Status& why) { Leave(*flight, waiter, why); });
  if (joins) return request;

  std::shared_ptr<const KeptSamples> kept;
  if (shares_ && plan.palette) {
    flight->samples_key = plan.SamplesKey();
    plan.keeps = Plan::Keeps::kSamples;
    lock.lock();
    kept = cache_.FindSamples(flight->samples_key);
    lock.unlock();
  }
  const std::shared_ptr<Render> render =
      start_render_(std::move(plan), banding, flight->job, account, kept);
  lock.lock();
  const bool wanted = !flight->waiters.empty();
  if (wanted) flight->render = render;
  lock.unlock();
  wanted ? ReadNext(flight, render) : render->Fail(absl::CancelledError());
  return request;
}

void TileService::ReadNext(const std::shared_ptr<Flight>& flight,
                           const std::shared_ptr<Render>& render) {
  render->Read([this, flight, render](absl::StatusOr<Piece> piece) {
    if (!piece.ok()) return Complete(*flight, piece.status());
    if (flight->bytes.empty()) {
      flight->bytes = std::move(piece->bytes);
    } else {
      flight->bytes += piece->bytes;
    }
    std::optional<RenderReport>& report = piece->report;
    if (!report) return ReadNext(flight, render);
    if (piece->samples && report->compute_time >= costly_time_) {
      const Lock lock(mutex_);
      cache_.Insert(flight->samples_key, std::move(piece->samples));
    }
    // Appending leaves spare capacity, which the cache would have to pay for.
    if (flight->bytes.capacity() > flight->bytes.size() + 1024) flight->bytes.shrink_to_fit();
    Complete(*flight,
             Tile{std::make_shared<std::string>(std::move(flight->bytes)), *std::move(report)});
  });
}

void TileService::Complete(Flight& flight, const absl::StatusOr<Tile>& result) {
  std::vector<Callback> callbacks;
  {
    const Lock lock(mutex_);
    Close(flight);
    if (result.ok() && shares_) cache_.Insert(flight.key, *result);
    for (auto& [number, waiter] : std::exchange(flight.waiters, {})) {
      waiter.request->reservation.ShrinkTo(result.ok() ? ReplyAmount(*result)
                                                       : Admission::Amount{});
      callbacks.push_back(std::move(waiter.callback));
    }
    flight.render = nullptr;  // The reader, which is the caller, still holds it.
  }
  for (Callback& callback : callbacks) std::move(callback)(result);
}

void TileService::Close(const Flight& flight) {
  const auto found = flights_.find(flight.key);
  if (found != flights_.end() && found->second.get() == &flight) flights_.erase(found);
}

void TileService::Leave(Flight& flight, uint64_t waiter, const absl::Status& status) {
  Lock lock(mutex_);
  auto leaver = flight.waiters.extract(waiter);
  if (!leaver) return;
  leaver.mapped().request->reservation.ShrinkTo({});
  const bool was_last = flight.waiters.empty();
  if (was_last) Close(flight);
  const std::shared_ptr<Render> unwanted = was_last ? std::move(flight.render) : nullptr;
  lock.unlock();
  if (unwanted) unwanted->Fail(absl::CancelledError());
  std::move(leaver.mapped().callback)(status);
}

TileService::CacheUse TileService::cache_use() const {
  const Lock lock(mutex_);
  return {cache_.bytes(), hits_, misses_};
}

}  // namespace mandel
