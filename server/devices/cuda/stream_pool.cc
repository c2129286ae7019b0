#include "server/devices/cuda/stream_pool.h"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <future>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "program/mutex.h"
#include "server/devices/cuda/discovery.h"
#include "server/devices/cuda/priority_brake.h"
#include "server/devices/cuda/slot_stream.h"
#include "server/devices/cuda/start_up_checks.h"

namespace mandel::cuda {
namespace {

using Streams = std::vector<std::unique_ptr<SlotStream>>;

// For each patch that the streams can run at once, so that as many again can be set aside. One
// will do, if memory is short.
constexpr int kSlotsPerPatch = 2;
// References get the memory that slots leave, and at least this.
constexpr int64_t kMinArenaBytes = 256 << 10;

std::string DeviceName(int ordinal) { return absl::StrCat("cuda:", ordinal); }

bool HasHighPriority(size_t stream, size_t streams) { return stream < streams / 2; }

absl::Status Hung(Duration timeout) {
  return absl::UnavailableError(absl::StrCat("a launch did not end within ",
                                             absl::FormatDuration(absl::FromChrono(timeout))));
}

class StreamPool final : public Device {
 public:
  StreamPool(int ordinal, std::string model, Streams streams, const PoolOptions& options)
      : ordinal_(ordinal),
        info_{.name = DeviceName(ordinal),
              .description = std::move(model),
              .streams = static_cast<int>(streams.size()),
              .patch_samples = kSlotSamples,
              .rates = streams.front()->rates()},
        launch_timeout_(options.launch_timeout),
        brake_(options.priority_pause),
        drivers_(streams.size()) {
    for (size_t i = 0; i < streams.size(); ++i) {
      drivers_[i].stream = std::move(streams[i]);
      drivers_[i].high_priority = HasHighPriority(i, streams.size());
    }
  }

  ~StreamPool() override {
    Stop();
    cudaSetDevice(ordinal_);  // For the streams' destructors.
  }

  void Start(DeviceContext context) override {
    context_ = std::move(context);
    for (Driver& driver : drivers_) threads_.emplace_back([&] { Fail(Drive(driver)); });
    threads_.emplace_back([this] { Fail(Watch()); });
  }

  void Wake() override { WakeOne(drivers_); }

  void Stop() override {
    {
      const Lock lock(mutex_);
      stopping_ = true;
    }
    stopped_.notify_all();
    for (Driver& driver : drivers_) driver.changed.notify_all();
    threads_.clear();
  }

  DeviceInfo info() const override {
    DeviceInfo info = info_;
    const Lock lock(mutex_);
    for (const Driver& driver : drivers_) info.busy += driver.round_started.has_value();
    return info;
  }

 private:
  // A stream, and the state of the thread that drives it.
  struct Driver {
    std::unique_ptr<SlotStream> stream;
    bool high_priority = false;
    std::condition_variable changed;
    // Guarded by mutex_.
    bool asleep = false;
    bool woken = false;  // Since it last began to ask for turns.
    std::optional<Clock::time_point> round_started;
  };

  // The first that sleeps. Failing that, each of them asks again before it does.
  void WakeOne(std::span<Driver> drivers) {
    const Lock lock(mutex_);
    for (Driver& driver : drivers) {
      driver.woken = true;
      if (std::exchange(driver.asleep, false)) return driver.changed.notify_one();
    }
  }

  std::vector<std::unique_ptr<Turn>> TakeTurns(const Driver& driver) {
    std::vector<std::unique_ptr<Turn>> turns;
    Demand demand = {.max_samples = kSlotSamples, .short_only = driver.high_priority};
    // Or jobs that take turns would only push each other's patches out.
    if (driver.stream->slots_are_crowded())
      demand.max_turns_per_job = driver.stream->batch() / 2 + 1;
    while (std::ssize(turns) < driver.stream->batch()) {
      auto turn = context_.source->Take(demand);
      if (turn) {
        turns.push_back(std::move(turn));
        continue;
      }
      if (driver.high_priority && context_.source->has_work()) {
        WakeOne(std::span(drivers_).subspan(drivers_.size() / 2));
      }
      return turns;
    }
    if (context_.source->has_work()) Wake();
    return turns;
  }

  // When the driver may begin a round.
  Clock::time_point NextStart(const Driver& driver, Clock::time_point now) MANDEL_REQUIRES(mutex_) {
    if (!driver.high_priority) return now;
    Clock::time_point low_since = now;
    bool high_round_is_open = false;
    for (const Driver& any : drivers_) {
      if (any.high_priority) {
        high_round_is_open |= any.round_started.has_value();
      } else {
        low_since = std::min(low_since, any.round_started.value_or(now));
      }
    }
    return brake_.NextStart(now, low_since, high_round_is_open);
  }

  // Returns whether there was anything to run.
  absl::StatusOr<bool> RunRound(Driver& driver) {
    const std::vector<std::unique_ptr<Turn>> turns = TakeTurns(driver);
    if (turns.empty()) return false;
    NoteRound(driver, Clock::now());
    const absl::Status status = driver.stream->Advance(turns);
    NoteRound(driver, std::nullopt);
    RETURN_IF_ERROR(status);
    return true;
  }

  void NoteRound(Driver& driver, std::optional<Clock::time_point> started) {
    const Lock lock(mutex_);
    driver.round_started = started;
  }

  absl::Status Drive(Driver& driver) {
    pthread_setname_np(pthread_self(), "mandel-stream");
    RETURN_IF_ERROR(Check(cudaSetDevice(ordinal_)));
    Lock lock(mutex_);
    while (!stopping_) {
      const Clock::time_point now = Clock::now();
      if (const Clock::time_point start = NextStart(driver, now); start > now) {
        driver.changed.wait_until(lock, start,
                                  [this]() MANDEL_REQUIRES(mutex_) { return stopping_; });
        continue;
      }
      driver.woken = false;
      lock.unlock();
      ASSIGN_OR_RETURN(const bool had_work, RunRound(driver));
      lock.lock();
      if (had_work || driver.woken) continue;
      driver.asleep = true;
      driver.changed.wait(lock,
                          [&]() MANDEL_REQUIRES(mutex_) { return driver.woken || stopping_; });
    }
    return absl::OkStatus();
  }

  // A wait for an event has no timeout, so another thread must notice one that never returns. It
  // counts checks and not time, so that a process that was paused does not blame its GPU.
  absl::Status Watch() {
    constexpr int kChecks = 30;
    std::vector<std::pair<std::optional<Clock::time_point>, int>> seen(drivers_.size());
    Lock lock(mutex_);
    while (!stopped_.wait_for(lock, launch_timeout_ / kChecks,
                              [this]() MANDEL_REQUIRES(mutex_) { return stopping_; })) {
      for (size_t i = 0; i < drivers_.size(); ++i) {
        auto& [round, checks] = seen[i];
        checks = round && round == drivers_[i].round_started ? checks + 1 : 0;
        round = drivers_[i].round_started;
        if (checks == kChecks) return Hung(launch_timeout_);
      }
    }
    return absl::OkStatus();
  }

  void Fail(const absl::Status& status) const {
    if (status.ok()) return;
    context_.on_failure(
        absl::UnavailableError(absl::StrCat("GPU ", info_.name, " failed: ", status.message())));
  }

  const int ordinal_;
  const DeviceInfo info_;
  const Duration launch_timeout_;
  DeviceContext context_;
  mutable Mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  PriorityBrake brake_ ABSL_GUARDED_BY(mutex_);
  std::vector<Driver> drivers_;
  std::vector<std::jthread> threads_;
};

absl::StatusOr<Streams> CreateCheckedStreams(int count, SlotStream::Options options,
                                             int64_t bytes) {
  const int64_t patches = int64_t{options.batch} * count;
  const int64_t room = bytes - patches * int64_t{SlotStream::kPatchBytes};
  const int64_t slot_bytes = SlotPool::kSlotBytes;
  const int64_t slots = std::min(kSlotsPerPatch * patches, (room - kMinArenaBytes) / slot_bytes);
  ASSIGN_OR_RETURN(options.slots, SlotPool::Create(static_cast<int>(slots)));
  ASSIGN_OR_RETURN(options.arena, ReferenceArena::Create(room - slots * slot_bytes));
  options.time_splitter = std::make_shared<TimeSplitter>();
  Streams streams(count);
  for (size_t i = 0; i < streams.size(); ++i) {
    options.high_priority = HasHighPriority(i, streams.size());
    ASSIGN_OR_RETURN(streams[i], SlotStream::Create(options));
    RETURN_IF_ERROR(SelfCheck(*streams[i]));
  }
  ASSIGN_OR_RETURN(const Rates rates, MeasureGpu(*streams.front(), options.multiprocessors));
  for (const auto& stream : streams) stream->set_rates(rates);
  return streams;
}

absl::StatusOr<Streams> CreateStreams(int ordinal, const Gpu& gpu, const PoolOptions& options) {
  // For each patch of a batch.
  const int64_t unit_bytes =
      int64_t{kSlotsPerPatch * SlotPool::kSlotBytes + SlotStream::kPatchBytes} * options.streams;
  const int64_t least_bytes =
      int64_t{SlotPool::kSlotBytes + SlotStream::kPatchBytes} * options.streams + kMinArenaBytes;
  if (options.memory_bytes < least_bytes) {
    return absl::UnavailableError(absl::StrCat(options.streams, " streams need --gpu-memory-mb ",
                                               (least_bytes >> 20) + 1, " or more"));
  }
  // This creates the context, which needs memory of its own.
  if (const absl::Status set = Check(cudaSetDevice(ordinal)); !set.ok()) {
    return absl::UnavailableError(absl::StrCat(
        set.message(), ". Check with nvidia-smi that no other process fills it or has it alone"));
  }
  // A card that is small or partly in use still serves, with less.
  for (int64_t bytes = options.memory_bytes;; bytes = std::max(bytes / 2, least_bytes)) {
    const auto batch = static_cast<int>(std::clamp<int64_t>(bytes / 2 / unit_bytes, 1, kMaxBatch));
    absl::StatusOr<Streams> streams = CreateCheckedStreams(
        options.streams, {.batch = batch, .multiprocessors = gpu.multiprocessors}, bytes);
    if (!absl::IsResourceExhausted(streams.status())) return streams;
    if (bytes == least_bytes) {
      return absl::UnavailableError(
          absl::StrCat(streams.status().message(),
                       ". Free some of its memory, or lower --gpu-memory-mb or --streams"));
    }
  }
}

absl::StatusOr<std::unique_ptr<Device>> Open(int ordinal, const PoolOptions& options) {
  ASSIGN_OR_RETURN(const Gpu gpu, DescribeGpu(ordinal));
  // On a thread that can be left behind, since the self-check's launches can hang too.
  std::packaged_task create([=] { return CreateStreams(ordinal, gpu, options); });
  std::future created = create.get_future();
  std::jthread creator(std::move(create));
  if (created.wait_for(options.launch_timeout) == std::future_status::timeout) {
    creator.detach();
    return Hung(options.launch_timeout);
  }
  ASSIGN_OR_RETURN(Streams streams, created.get());
  return std::make_unique<StreamPool>(ordinal, gpu.model, std::move(streams), options);
}

}  // namespace

void AskForQueues(int streams) {
  constexpr int kDefault = 8;
  constexpr int kMost = 32;
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", absl::StrCat(std::clamp(streams, kDefault, kMost)).c_str(),
         /*overwrite=*/0);
}

absl::StatusOr<std::unique_ptr<Device>> OpenStreamPool(int ordinal, const PoolOptions& options) {
  absl::StatusOr<std::unique_ptr<Device>> pool = Open(ordinal, options);
  if (pool.ok()) return pool;
  return absl::UnavailableError(
      absl::StrCat("cannot use ", DeviceName(ordinal), ": ", pool.status().message()));
}

}  // namespace mandel::cuda
