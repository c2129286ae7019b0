#include "server/engine/open_renders.h"

namespace mandel {
namespace {

// Any finite time will do. A wait until time_point::max() overflows in the standard library.
constexpr Duration kIdleWait = std::chrono::hours(1);

absl::Status TimedOut(Lane lane) {
  return absl::DeadlineExceededError(
      lane == Lane::kTile ? "the tile outlasted the server's --tile-timeout; try fewer iterations"
                          : "the frame outlasted the server's --frame-timeout");
}

}  // namespace

OpenRenders::OpenRenders(TimeSource now) : now_(std::move(now)), watcher_([this] { Watch(); }) {}

OpenRenders::~OpenRenders() { FailAll(absl::CancelledError()); }

void OpenRenders::Add(Clock::time_point deadline, const std::shared_ptr<Render>& render) {
  Lock lock(mutex_);
  if (const absl::Status ended = ended_; !ended.ok()) {
    lock.unlock();
    render->Fail(ended);
    return;
  }
  by_deadline_[{deadline, render.get()}] = render;
  if (deadline < next_look_) {
    next_look_ = deadline;
    changed_.notify_one();
  }
}

void OpenRenders::Remove(Clock::time_point deadline, const Render& render) {
  const Lock lock(mutex_);
  by_deadline_.erase({deadline, &render});
}

void OpenRenders::Wake() {
  const Lock lock(mutex_);
  changed_.notify_one();
}

void OpenRenders::FailAll(const absl::Status& status) {
  Lock lock(mutex_);
  ended_.Update(status);
  const auto open = std::exchange(by_deadline_, {});
  lock.unlock();
  changed_.notify_one();
  for (const auto& [key, render] : open) render->Fail(status);
}

void OpenRenders::Watch() {
  Lock lock(mutex_);
  while (ended_.ok()) {
    const Clock::time_point now = now_();
    if (!by_deadline_.empty() && by_deadline_.begin()->first.first <= now) {
      const auto render = std::move(by_deadline_.extract(by_deadline_.begin()).mapped());
      lock.unlock();
      render->Fail(TimedOut(render->lane()));
      lock.lock();
    } else if (next_look_ <= now) {
      next_look_ = by_deadline_.empty() ? now + kIdleWait : by_deadline_.begin()->first.first;
    } else {
      // It keeps the time of a render that has since ended, so that most calls to Add wake nobody.
      changed_.wait_for(lock, next_look_ - now);
    }
  }
}

}  // namespace mandel
