#include "client/in_order.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "program/mutex.h"

namespace mandel {
namespace {

// What the threads of one RunInOrder share. Thread-safe.
class Window {
 public:
  Window(int count, int size) : count_(count), size_(size) {}

  // Waits for room, and returns the next item to make. Nothing if the work is over.
  std::optional<int> Claim() {
    Lock lock(mutex_);
    changed_.wait(lock, stop(), [this]() MANDEL_REQUIRES(mutex_) {
      return claimed_ == count_ || claimed_ < taken_ + size_;
    });
    if (stop_.stop_requested() || claimed_ == count_) return std::nullopt;
    return claimed_++;
  }

  void Put(int index, absl::StatusOr<std::string> item) {
    if (!item.ok()) return Fail(item.status());
    const Lock lock(mutex_);
    made_[index] = *std::move(item);
    changed_.notify_all();
  }

  // Waits for the next item in order. Nothing if the work is over.
  std::optional<std::string> Front() {
    Lock lock(mutex_);
    changed_.wait(lock, stop(), [this]() MANDEL_REQUIRES(mutex_) {
      return taken_ == count_ || made_.contains(taken_);
    });
    if (stop_.stop_requested() || taken_ == count_) return std::nullopt;
    return std::move(made_.extract(taken_).mapped());
  }

  void Advance() {
    const Lock lock(mutex_);
    ++taken_;
    changed_.notify_all();
  }

  void Fail(const absl::Status& status) {
    {
      const Lock lock(mutex_);
      status_.Update(status);
    }
    stop_.request_stop();
  }

  std::stop_token stop() const { return stop_.get_token(); }

  absl::Status status() {
    const Lock lock(mutex_);
    return status_;
  }

 private:
  const int count_;
  const int size_;
  std::stop_source stop_;

  Mutex mutex_;
  std::condition_variable_any changed_;
  int claimed_ ABSL_GUARDED_BY(mutex_) = 0;
  int taken_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<int, std::string> made_ ABSL_GUARDED_BY(mutex_);
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

Pipeline Pipeline::For(int replicas) {
  const int workers = std::clamp(3 * replicas, 4, 64);
  return {.workers = workers, .window = 2 * workers};
}

absl::Status RunInOrder(
    int count, const Pipeline& pipeline,
    absl::FunctionRef<absl::StatusOr<std::string>(int index, const std::stop_token& stop)> make,
    absl::FunctionRef<absl::Status(const std::string& item)> take, const std::stop_token& cancel) {
  Window window(count, pipeline.window);
  const std::stop_callback on_cancel(
      cancel, [&window] { window.Fail(absl::CancelledError("the call was cancelled")); });
  std::vector<std::jthread> workers(std::min({pipeline.workers, pipeline.window, count}));
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      while (const std::optional<int> index = window.Claim()) {
        window.Put(*index, make(*index, window.stop()));
      }
    });
  }
  while (const std::optional<std::string> item = window.Front()) {
    const absl::Status status = take(*item);
    status.ok() ? window.Advance() : window.Fail(status);
  }
  return window.status();
}

}  // namespace mandel
