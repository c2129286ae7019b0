#include "client/tile_queue.h"

#include <utility>

#include "absl/time/clock.h"

namespace mandel::client_internal {

TileQueue::~TileQueue() {
  Lock lock(mutex_);
  idle_.wait(lock, [this]() MANDEL_REQUIRES(mutex_) { return in_flight_.empty(); });
}

TileQueue::Ticket TileQueue::Submit(v1::RenderTileRequest request, absl::Duration timeout,
                                    Connection::TileCallback done) {
  const Lock lock(mutex_);
  waiting_.emplace(++last_ticket_, Job{std::move(request), timeout, std::move(done)});
  FillWindow();
  return last_ticket_;
}

void TileQueue::Cancel(Ticket ticket) {
  Lock lock(mutex_);
  if (auto unsent = waiting_.extract(ticket)) {
    lock.unlock();
    unsent.mapped().done(absl::CancelledError("the tile was cancelled before it was sent"));
  } else if (const auto sent = in_flight_.find(ticket); sent != in_flight_.end()) {
    std::stop_source stop = sent->second;
    lock.unlock();
    stop.request_stop();
  }
}

void TileQueue::FillWindow() {
  while (!waiting_.empty() && in_flight_.size() < max_in_flight_) {
    auto node = waiting_.extract(waiting_.begin());
    const Ticket ticket = node.key();
    Job& job = node.mapped();
    connection_.StartTile(
        std::move(job.request),
        {.deadline = absl::Now() + job.timeout, .stop = in_flight_[ticket].get_token()},
        [this, ticket,
         done = std::move(job.done)](absl::StatusOr<v1::RenderTileResponse> result) mutable {
          Retire(ticket);  // The queue may be gone after this.
          done(std::move(result));
        });
  }
}

void TileQueue::Retire(Ticket ticket) {
  const Lock lock(mutex_);
  in_flight_.erase(ticket);
  FillWindow();
  if (in_flight_.empty()) idle_.notify_all();
}

}  // namespace mandel::client_internal
