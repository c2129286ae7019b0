#include "client/servers.h"

#include <algorithm>

#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "client/replicas.h"

namespace mandel {
namespace {

// Of one call, after it was under way. It may be what brings the server down.
constexpr int kMaxLosses = 4;
// The library's own retries, with their pauses, come between.
constexpr absl::Duration kPause = absl::Milliseconds(100);

}  // namespace

int Servers::CountReplicas() const {
  return options_.replicas > 0 ? options_.replicas : mandel::CountReplicas(options_.address);
}

absl::Time Servers::Deadline() const { return absl::Now() + options_.timeout; }

absl::Status Servers::Persist(absl::Time deadline, const std::stop_token& stop, Call call) {
  for (int losses = 0;;) {
    bool answered = false;
    absl::Status status = call([&] {
      answered = true;
      NoteAnswer();
    });
    if (status.ok()) NoteAnswer();
    if (!absl::IsUnavailable(status) || stop.stop_requested()) return status;
    if (answered && ++losses < kMaxLosses) continue;
    if (answered || absl::Now() + kPause >= std::min(deadline, EndOfWait())) return status;
    absl::Notification stopped;
    const std::stop_callback wake(stop, [&stopped] { stopped.Notify(); });
    stopped.WaitForNotificationWithTimeout(kPause);
  }
}

void Servers::NoteAnswer() {
  const Lock lock(mutex_);
  end_of_wait_.reset();
}

absl::Time Servers::EndOfWait() {
  const Lock lock(mutex_);
  if (!end_of_wait_) {
    end_of_wait_ = absl::Now() + options_.wait;
    if (options_.on_wait && options_.wait > kPause) options_.on_wait();
  }
  return *end_of_wait_;
}

}  // namespace mandel
