#include "server/engine/sliced_call.h"

#include <chrono>
#include <condition_variable>
#include <system_error>
#include <thread>
#include <utility>

#include "program/mutex.h"
#include "server/clock.h"
#include "server/devices/work_source.h"

namespace mandel {
namespace {

// Time that a worker waits is billed to the call's caller, and time that it runs alone is not. So
// this is long enough for the steps of all but large frames, of which memory admits only a few.
constexpr Duration kLongestTurn = std::chrono::milliseconds(20);

}  // namespace

struct SlicedCall::Shared {
  bool Checkpoint() {
    Lock lock(mutex);
    if (Clock::now() >= slice_end) {
      running = false;
      changed.notify_all();
      changed.wait(lock, [this]() MANDEL_REQUIRES(mutex) { return running || abandoned; });
    }
    return !abandoned;
  }

  void End(Result ending) {
    const Lock lock(mutex);
    result = std::move(ending);
    changed.notify_all();
  }

  Mutex mutex;
  std::condition_variable changed;
  Clock::time_point slice_end ABSL_GUARDED_BY(mutex);
  bool running ABSL_GUARDED_BY(mutex) = false;
  bool abandoned ABSL_GUARDED_BY(mutex) = false;
  std::optional<Result> result ABSL_GUARDED_BY(mutex);
};

SlicedCall::SlicedCall(Call call) : shared_(std::make_shared<Shared>()) {
  try {
    std::thread([shared = shared_, call = std::move(call)]() mutable {
      shared->End(std::move(call)([&shared] { return shared->Checkpoint(); }));
    }).detach();
  } catch (const std::system_error&) {
    shared_->End(absl::ResourceExhaustedError("the server is full: it may start no more threads"));
  }
}

SlicedCall::~SlicedCall() {
  const Lock lock(shared_->mutex);
  shared_->abandoned = true;
  shared_->changed.notify_all();
}

std::optional<SlicedCall::Result> SlicedCall::Advance() {
  Shared& shared = *shared_;
  Lock lock(shared.mutex);
  shared.slice_end = Clock::now() + kSlice;
  shared.running = true;
  shared.changed.notify_all();
  shared.changed.wait_for(lock, kLongestTurn, [&shared]() MANDEL_REQUIRES(shared.mutex) {
    return !shared.running || shared.result;
  });
  return std::move(shared.result);
}

}  // namespace mandel
