// Sends submitted tiles in order, a bounded number at a time. It takes any number: those that wait
// cost only their requests' memory. Thread-safe.

#ifndef MANDEL_CLIENT_TILE_QUEUE_H_
#define MANDEL_CLIENT_TILE_QUEUE_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <stop_token>

#include "absl/time/time.h"
#include "client/connection.h"
#include "mandel/v1/renderer.pb.h"
#include "program/mutex.h"

namespace mandel::client_internal {

class TileQueue {
 public:
  // Names a submitted tile. Later tiles have greater tickets, and none has 0.
  using Ticket = uint64_t;

  // `connection` must outlive the queue.
  TileQueue(Connection& connection, size_t max_in_flight)
      : connection_(connection), max_in_flight_(max_in_flight) {}
  // Waits for every tile to end.
  ~TileQueue();

  // `timeout` starts when the tile is sent. `done` runs exactly once, with no lock held.
  Ticket Submit(v1::RenderTileRequest request, absl::Duration timeout,
                Connection::TileCallback done);

  // Ends the tile with CANCELLED, unless it has ended or its reply comes first.
  void Cancel(Ticket ticket);

 private:
  struct Job {
    v1::RenderTileRequest request;
    absl::Duration timeout;
    Connection::TileCallback done;
  };

  // Leaves nothing waiting unless the window is full.
  void FillWindow() MANDEL_REQUIRES(mutex_);
  void Retire(Ticket ticket);

  Connection& connection_;
  const size_t max_in_flight_;

  Mutex mutex_;
  Ticket last_ticket_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<Ticket, Job> waiting_ ABSL_GUARDED_BY(mutex_);
  std::map<Ticket, std::stop_source> in_flight_ ABSL_GUARDED_BY(mutex_);
  std::condition_variable idle_;
};

}  // namespace mandel::client_internal

#endif  // MANDEL_CLIENT_TILE_QUEUE_H_
