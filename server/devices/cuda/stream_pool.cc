#include "server/devices/cuda/stream_pool.h"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <future>
#include <optional>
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

// One for a tile and one for a frame, should there be a single stream.
constexpr int kMinSlots = 2;
// References get the memory that slots leave, and at least this.
constexpr int64_t kMinArenaBytes = 256 << 10;

std::string DeviceName(int ordinal) { return absl::StrCat("cuda:", ordinal); }

bool ServesOnlyTiles(size_t stream, size_t streams) { return stream < streams / 2; }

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
      const int all = drivers_[i].stream->capacity();
      if (streams.size() == 1) {  // Frames leave half for tiles.
        drivers_[i].most = {all, all / 2};
      } else if (ServesOnlyTiles(i, streams.size())) {
        drivers_[i].most = {all, 0};
      } else {  // One slot stays free for the next frame.
        drivers_[i].most = {all - 1, all};
      }
      drivers_[i].room = drivers_[i].most;
    }
  }

  ~StreamPool() override {
    {
      const Lock lock(mutex_);
      stopping_ = true;
    }
    stopped_.notify_all();
    for (Driver& driver : drivers_) driver.woken.notify_all();
    threads_.clear();
    cudaSetDevice(ordinal_);  // For the streams' destructors.
  }

  void Start(DeviceContext context) override {
    context_ = std::move(context);
    for (Driver& driver : drivers_) threads_.emplace_back([&] { Fail(Drive(driver)); });
    threads_.emplace_back([this] { Fail(Watch()); });
  }

  void Wake(Lane lane) override {
    const Lock lock(mutex_);
    WakeOne(lane);
  }

  DeviceInfo info() const override {
    DeviceInfo info = info_;
    const Lock lock(mutex_);
    for (const Driver& driver : drivers_) info.busy += driver.round_started.has_value();
    return info;
  }

 private:
  // A number of slots for each lane.
  struct Slots {
    int of(Lane lane) const { return lane == Lane::kTile ? tiles : frames; }

    int tiles = 0;
    int frames = 0;
  };

  // A stream, and the state of the thread that drives it.
  struct Driver {
    bool high_priority() const { return most.frames == 0; }

    std::unique_ptr<SlotStream> stream;
    Slots most;  // That it may fill.
    Slots room;  // That it could fill when it last looked. Guarded by mutex_.
    std::condition_variable woken;
    bool asleep = false;                             // Guarded by mutex_.
    std::optional<Clock::time_point> round_started;  // Guarded by mutex_.
  };

  // Streams that are awake look for patches after every round.
  void WakeOne(Lane lane) MANDEL_REQUIRES(mutex_) {
    for (Driver& driver : drivers_) {
      if (driver.asleep && driver.most.of(lane) > 0) {
        driver.asleep = false;
        driver.woken.notify_one();
        return;
      }
    }
  }

  // Needs the driver's own thread.
  void NoteRoom(Driver& driver) MANDEL_REQUIRES(mutex_) {
    const SlotStream& stream = *driver.stream;
    const int free = stream.capacity() - stream.Held();
    driver.room = {std::min(free, driver.most.tiles - stream.Held(Lane::kTile)),
                   std::min(free, driver.most.frames - stream.Held(Lane::kFrame))};
  }

  // Takes patches of `lane` until the stream holds `enough` of them or has no room. Needs mutex_,
  // so that no Wake falls between finding nothing and going to sleep.
  void Fill(Driver& driver, Lane lane, int enough = kMaxSlots) MANDEL_REQUIRES(mutex_) {
    if (driver.most.of(lane) == 0) return;
    Demand demand = {info_.name, kSlotSamples};
    // So that a few large and slow tiles cannot take every slot.
    if (lane == Lane::kTile) demand.max_per_request = kMaxSlots / 2;
    for (NoteRoom(driver); driver.room.of(lane) > 0 && driver.stream->Held(lane) < enough;
         NoteRoom(driver)) {
      demand.room = 0;
      for (const Driver& any : drivers_) demand.room += any.room.of(lane);
      auto assignment = context_.source->Take(lane, demand);
      if (!assignment) return;
      driver.stream->Admit(lane, std::move(assignment));
    }
    WakeOne(lane);  // There may be more.
  }

  void Fill(Driver& driver) MANDEL_REQUIRES(mutex_) {
    if (drivers_.size() == 1) {  // Tiles go first, but frames keep one slot.
      Fill(driver, Lane::kFrame, 1);
      Fill(driver, Lane::kTile);
      Fill(driver, Lane::kFrame);
    } else {
      Fill(driver, Lane::kFrame);
      Fill(driver, Lane::kTile);
    }
  }

  // When the driver may begin a round.
  Clock::time_point NextStart(const Driver& driver, Clock::time_point now) MANDEL_REQUIRES(mutex_) {
    if (!driver.high_priority()) return now;
    Clock::time_point low_since = now;
    bool high_round_is_open = false;
    for (const Driver& any : drivers_) {
      if (any.high_priority()) {
        high_round_is_open |= any.round_started.has_value();
      } else {
        low_since = std::min(low_since, any.round_started.value_or(now));
      }
    }
    return brake_.NextStart(now, low_since, high_round_is_open);
  }

  absl::Status Drive(Driver& driver) {
    pthread_setname_np(pthread_self(), "mandel-stream");
    RETURN_IF_ERROR(Check(cudaSetDevice(ordinal_)));
    Lock lock(mutex_);
    while (!stopping_) {
      Fill(driver);
      if (driver.stream->Held() == 0) {
        driver.asleep = true;
        driver.woken.wait(lock,
                          [&]() MANDEL_REQUIRES(mutex_) { return !driver.asleep || stopping_; });
        continue;
      }
      const Clock::time_point now = Clock::now();
      if (const Clock::time_point start = NextStart(driver, now); start > now) {
        driver.woken.wait_until(lock, start,
                                [this]() MANDEL_REQUIRES(mutex_) { return stopping_; });
        continue;
      }
      driver.round_started = now;
      lock.unlock();
      const absl::Status status = driver.stream->Advance();
      lock.lock();
      driver.round_started.reset();
      RETURN_IF_ERROR(status);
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
                                             int64_t arena_bytes) {
  ASSIGN_OR_RETURN(options.arena, ReferenceArena::Create(arena_bytes));
  options.time_splitter = std::make_shared<TimeSplitter>();
  Streams streams(count);
  for (size_t i = 0; i < streams.size(); ++i) {
    options.high_priority = ServesOnlyTiles(i, streams.size());
    ASSIGN_OR_RETURN(streams[i], SlotStream::Create(options));
    RETURN_IF_ERROR(SelfCheck(*streams[i]));
  }
  ASSIGN_OR_RETURN(const Rates rates, MeasureGpu(*streams.front(), options.multiprocessors));
  for (const auto& stream : streams) stream->set_rates(rates);
  return streams;
}

absl::StatusOr<Streams> CreateStreams(int ordinal, const Gpu& gpu, const PoolOptions& options) {
  const int64_t slot_a_stream = int64_t{SlotStream::kSlotBytes} * options.streams;
  const int64_t slots_that_fit = (options.memory_bytes - kMinArenaBytes) / slot_a_stream;
  const auto slots = static_cast<int>(std::min<int64_t>(slots_that_fit, kMaxSlots));
  if (slots < kMinSlots) {
    return absl::UnavailableError(
        absl::StrCat(options.streams, " streams need --gpu-memory-mb ",
                     ((kMinSlots * slot_a_stream + kMinArenaBytes) >> 20) + 1, " or more"));
  }
  // This creates the context, which needs memory of its own.
  if (const absl::Status set = Check(cudaSetDevice(ordinal)); !set.ok()) {
    return absl::UnavailableError(absl::StrCat(
        set.message(), ". Check with nvidia-smi that no other process fills it or has it alone"));
  }
  // A card that is small or partly in use still serves, with less room for references.
  for (int64_t arena_bytes = options.memory_bytes - slots * slot_a_stream;; arena_bytes /= 4) {
    absl::StatusOr<Streams> streams = CreateCheckedStreams(
        options.streams, {.slots = slots, .multiprocessors = gpu.multiprocessors}, arena_bytes);
    if (!absl::IsResourceExhausted(streams.status())) return streams;
    if (arena_bytes / 4 < kMinArenaBytes) {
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
