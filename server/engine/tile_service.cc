#include "server/engine/tile_service.h"

#include <limits>
#include <optional>
#include <utility>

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

TileService::TileService(int64_t cache_bytes, Admission& admission, StartRender start_render)
    : shares_(cache_bytes > 0),
      admission_(admission),
      start_render_(std::move(start_render)),
      cache_(cache_bytes) {}

std::unique_ptr<TileService::Call> TileService::Request(Plan plan, Callback callback,
                                                        const Caller& caller) {
  const Banding banding(plan, std::numeric_limits<int64_t>::max());
  auto call = std::make_unique<Call>(*this);
  Lock lock(mutex_);
  std::optional<Tile> hit = cache_.Find(plan.record);
  // Every caller reserves enough for the render, since any one may be the last to wait for it.
  absl::StatusOr<Admission::Reservation> reservation =
      admission_.Reserve({caller.address, Lane::kTile},
                         hit ? ReplyAmount(*hit) : Admission::Amount{1, banding.memory_bytes()});
  if (!reservation.ok()) {
    lock.unlock();
    std::move(callback)(reservation.status());
    return call;
  }
  call->reservation_ = *std::move(reservation);
  if (hit) {
    ++hits_;
    lock.unlock();
    std::move(callback)(AsCached(*std::move(hit)));
    return call;
  }

  const auto found = flights_.find(plan.record);
  const bool joins = found != flights_.end();
  const auto flight = joins ? found->second : std::make_shared<Flight>(plan.record);
  ++(joins ? hits_ : misses_);
  flight->calls.push_back(call.get());
  call->flight_ = flight;
  if (joins) {
    call->callback_ = [callback = std::move(callback)](absl::StatusOr<Tile> tile) mutable {
      std::move(callback)(AsCached(std::move(tile)));
    };
    return call;
  }
  call->callback_ = std::move(callback);
  if (shares_) flights_[flight->key] = flight;
  lock.unlock();
  // Nobody needs the stream sooner: this call cannot be cancelled before it is returned.
  flight->stream = start_render_(std::move(plan), caller, banding);
  ReadNext(flight);
  return call;
}

void TileService::ReadNext(const std::shared_ptr<Flight>& flight) {
  flight->stream->Read([this, flight](absl::StatusOr<Piece> piece) {
    if (!piece.ok()) return Complete(*flight, piece.status());
    if (flight->bytes.empty()) {
      flight->bytes = std::move(piece->bytes);
    } else {
      flight->bytes += piece->bytes;
    }
    std::optional<RenderReport>& report = piece->report;
    if (!report) return ReadNext(flight);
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
    for (Call* call : std::exchange(flight.calls, {})) {
      call->reservation_.ShrinkTo(result.ok() ? ReplyAmount(*result) : Admission::Amount{});
      call->flight_ = nullptr;
      callbacks.push_back(std::move(call->callback_));
    }
  }
  for (Callback& callback : callbacks) std::move(callback)(result);
}

void TileService::Close(const Flight& flight) {
  const auto found = flights_.find(flight.key);
  if (found != flights_.end() && found->second.get() == &flight) flights_.erase(found);
}

void TileService::Call::Cancel() {
  Lock lock(service_.mutex_);
  const std::shared_ptr<Flight> flight = std::exchange(flight_, nullptr);
  if (!flight) return;
  std::erase(flight->calls, this);
  const bool was_last = flight->calls.empty();
  if (was_last) service_.Close(*flight);
  reservation_.ShrinkTo({});
  Callback callback = std::move(callback_);
  lock.unlock();
  if (was_last) flight->stream->Cancel();
  std::move(callback)(absl::CancelledError());
}

TileService::CacheUse TileService::cache_use() const {
  const Lock lock(mutex_);
  return {cache_.bytes(), hits_, misses_};
}

}  // namespace mandel
