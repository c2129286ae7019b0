// Sends requests without waiting for them, over several connections in turn, and hands back their
// outcomes. Times count from the sender's creation, on a steady clock. Use it from one thread.

#ifndef MANDEL_CLIENT_LOAD_SENDER_H_
#define MANDEL_CLIENT_LOAD_SENDER_H_

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/client.h"
#include "client/load/verifier.h"
#include "client/load/workload.h"
#include "program/mutex.h"

namespace mandel::cli {

// Where requests go, and what is done with their replies.
struct Destination {
  std::vector<Client> connections;
  absl::Duration timeout = absl::InfiniteDuration();
  Verifier* verifier = nullptr;  // Optional.
};

struct Outcome {
  uint64_t id = 0;
  absl::Duration due;
  absl::Duration ended;
  absl::StatusOr<v1::RenderInfo> info = absl::UnknownError("still open");
  size_t bytes = 0;
};

class Sender {
 public:
  // `destination` must outlive the sender.
  explicit Sender(const Destination& destination);
  // Cancels the open requests.
  ~Sender();

  absl::Duration Now() const;

  // Requests that were sent and not yet collected.
  size_t open() const { return sent_ - collected_; }

  // `due` is only passed on to the outcome.
  void Send(Request request, absl::Duration due);

  // Returns the requests that have ended, waiting no later than `until` for the first.
  std::vector<Outcome> Collect(absl::Duration until);

 private:
  class Starter;

  // Runs on the thread that ends the call.
  void Finish(const Request& request, std::string_view data, Outcome outcome);

  const Destination& destination_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  uint64_t sent_ = 0;
  uint64_t collected_ = 0;

  Mutex mutex_;
  std::condition_variable some_ended_;
  std::vector<Outcome> ended_ ABSL_GUARDED_BY(mutex_);

  // One for each connection. Last, since every call reports to this object as it ends.
  std::vector<std::unique_ptr<Starter>> starters_;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_LOAD_SENDER_H_
