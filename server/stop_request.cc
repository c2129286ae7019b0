#include "server/stop_request.h"

#include <cstdlib>
#include <utility>

namespace mandel {

StopRequest::StopRequest() : watcher_([this](int signal) { NoteSignal(signal); }) {}

void StopRequest::NoteSignal(int signal) {
  const Lock lock(mutex_);
  if (std::exchange(signalled_, true)) std::_Exit(128 + signal);
  changed_.notify_all();
}

void StopRequest::Fail(const absl::Status& status) {
  const Lock lock(mutex_);
  failure_.Update(status);
  changed_.notify_all();
}

void StopRequest::Wait() {
  Lock lock(mutex_);
  changed_.wait(lock, [this]() MANDEL_REQUIRES(mutex_) { return signalled_ || !failure_.ok(); });
}

void StopRequest::PauseUnlessFailed(std::chrono::nanoseconds time) {
  Lock lock(mutex_);
  changed_.wait_for(lock, time, [this]() MANDEL_REQUIRES(mutex_) { return !failure_.ok(); });
}

absl::Status StopRequest::failure() {
  const Lock lock(mutex_);
  return failure_;
}

}  // namespace mandel
