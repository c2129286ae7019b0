#include "server/engine/timeouts.h"

namespace mandel {
namespace {

// Any finite time will do. A wait until time_point::max() overflows in the standard library.
constexpr Duration kIdleWait = std::chrono::hours(1);

}  // namespace

Timeouts::Timeouts(TimeSource now) : now_(std::move(now)), watcher_([this] { Watch(); }) {}

Timeouts::Key Timeouts::Add(const Timeout& timeout, Fail fail) {
  Lock lock(mutex_);
  const Key key = {now_() + timeout.time, ++added_};
  if (const absl::Status ended = ended_; !ended.ok()) {
    lock.unlock();
    fail(ended);
    return key;
  }
  by_deadline_[key] = {timeout.message, std::move(fail)};
  if (key.first < next_look_) {
    next_look_ = key.first;
    changed_.notify_one();
  }
  return key;
}

void Timeouts::Remove(const Key& key) {
  Lock lock(mutex_);
  const auto entry = by_deadline_.extract(key);
  lock.unlock();
}

void Timeouts::Wake() {
  const Lock lock(mutex_);
  changed_.notify_one();
}

void Timeouts::FailAll(const absl::Status& status) {
  Lock lock(mutex_);
  ended_.Update(status);
  const auto open = std::exchange(by_deadline_, {});
  lock.unlock();
  changed_.notify_one();
  for (const auto& [key, entry] : open) entry.fail(status);
}

void Timeouts::Stop() {
  FailAll(absl::CancelledError());
  watcher_ = {};
}

void Timeouts::Watch() {
  Lock lock(mutex_);
  while (ended_.ok()) {
    const Clock::time_point now = now_();
    if (!by_deadline_.empty() && by_deadline_.begin()->first.first <= now) {
      Entry entry = std::move(by_deadline_.extract(by_deadline_.begin()).mapped());
      lock.unlock();
      std::exchange(entry.fail, nullptr)(absl::DeadlineExceededError(entry.message));
      lock.lock();
    } else if (next_look_ <= now) {
      next_look_ = by_deadline_.empty() ? now + kIdleWait : by_deadline_.begin()->first.first;
    } else {
      // It keeps the time of a request that has since ended, so that most calls to Add wake nobody.
      changed_.wait_for(lock, next_look_ - now);
    }
  }
}

}  // namespace mandel
