#include "client/load/sender.h"

#include <map>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <variant>

#include "program/mutex.h"

namespace mandel::cli {

// Starts the calls of one connection, on a thread of its own. Starting one takes some tens of
// microseconds, so a single thread could not load a fast server.
class Sender::Starter {
 public:
  Starter(Sender& sender, const Client& client) : sender_(sender), client_(client) {}

  void Post(Request request, Outcome blank) {
    {
      const Lock lock(mutex_);
      unsent_.emplace_back(std::move(request), std::move(blank));
    }
    posted_.notify_one();
  }

 private:
  // A frame's call blocks, so it has a thread.
  using Call = std::variant<PendingTile, std::jthread>;

  void Run(const std::stop_token& stop) {
    std::map<uint64_t, Call> calls;
    Lock lock(mutex_);
    while (posted_.wait(lock, stop, [this]() MANDEL_REQUIRES(mutex_) {
      return !unsent_.empty();
    }) && !stop.stop_requested()) {
      const auto unsent = std::exchange(unsent_, {});
      const std::vector<uint64_t> ended = std::exchange(ended_, {});
      lock.unlock();
      for (const auto& [request, blank] : unsent) {
        calls.emplace(blank.id,
                      std::visit([&](const auto& r) { return Start(r, blank); }, request));
      }
      for (const uint64_t id : ended) calls.erase(id);
      lock.lock();
    }
    lock.unlock();
    for (auto& [id, call] : calls) {
      if (const auto* tile = std::get_if<PendingTile>(&call)) tile->Cancel();
      if (auto* frame = std::get_if<std::jthread>(&call)) frame->request_stop();
    }
    for (const auto& [id, call] : calls) {
      if (const auto* tile = std::get_if<PendingTile>(&call)) tile->Wait().IgnoreError();
    }
  }

  Call Start(const v1::RenderTileRequest& tile, const Outcome& blank) {
    return client_.SubmitTile(
        tile, sender_.destination_.timeout,
        [this, request = Request(tile), outcome = blank](const TileResult& reply) mutable {
          if (reply.ok()) {
            outcome.info = reply->info();
            outcome.bytes = reply->data().size();
          } else {
            outcome.info = reply.status();
          }
          End(request, reply.ok() ? reply->data() : std::string_view(), std::move(outcome));
        });
  }

  Call Start(const v1::RenderFrameRequest& frame, const Outcome& blank) {
    return std::jthread([this, frame, outcome = blank](const std::stop_token& stop) mutable {
      const Destination& destination = sender_.destination_;
      std::string file;
      const auto take = [&](std::string_view bytes) {
        outcome.bytes += bytes.size();
        if (destination.verifier != nullptr) file += bytes;
        return absl::OkStatus();
      };
      outcome.info = client_.RenderFrame(frame, {.on_data = take}, destination.timeout, stop);
      End(frame, file, std::move(outcome));
    });
  }

  void End(const Request& request, std::string_view data, Outcome outcome) {
    const uint64_t id = outcome.id;
    sender_.Finish(request, data, std::move(outcome));
    // The last thing that a call does, since the starter may then forget it and not wait for it.
    const Lock lock(mutex_);
    ended_.push_back(id);
  }

  Sender& sender_;
  const Client& client_;
  Mutex mutex_;
  std::vector<std::pair<Request, Outcome>> unsent_ ABSL_GUARDED_BY(mutex_);
  std::vector<uint64_t> ended_ ABSL_GUARDED_BY(mutex_);
  std::condition_variable_any posted_;
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

Sender::Sender(const Destination& destination) : destination_(destination) {
  for (const Client& client : destination.connections) {
    starters_.push_back(std::make_unique<Starter>(*this, client));
  }
}

Sender::~Sender() = default;

absl::Duration Sender::Now() const {
  return absl::FromChrono(std::chrono::steady_clock::now() - start_);
}

void Sender::Send(Request request, absl::Duration due) {
  const uint64_t id = sent_++;
  starters_[id % starters_.size()]->Post(std::move(request), {.id = id, .due = due});
}

std::vector<Outcome> Sender::Collect(absl::Duration until) {
  Lock lock(mutex_);
  some_ended_.wait_until(lock, start_ + absl::ToChronoNanoseconds(until),
                         [this]() MANDEL_REQUIRES(mutex_) { return !ended_.empty(); });
  collected_ += ended_.size();
  return std::exchange(ended_, {});
}

void Sender::Finish(const Request& request, std::string_view data, Outcome outcome) {
  outcome.ended = Now();
  if (destination_.verifier != nullptr && outcome.info.ok()) {
    destination_.verifier->Check(request, data, *outcome.info);
  }
  const Lock lock(mutex_);
  ended_.push_back(std::move(outcome));
  some_ended_.notify_one();
}

}  // namespace mandel::cli
