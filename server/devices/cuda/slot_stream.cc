#include "server/devices/cuda/slot_stream.h"

#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "absl/log/absl_check.h"

namespace mandel::cuda {
namespace {

constexpr size_t kSlotPixelBytes = kSlotSamples * kMaxPixelBytes;
// A patch that cannot take so long is not worth the copy of its samples.
constexpr double kCostlySeconds = 0.005;

// Names a span of host time in Nsight Systems. It costs next to nothing with no profiler attached.
class NvtxRange {
 public:
  explicit NvtxRange(const char* name) { nvtxRangePushA(name); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange() { nvtxRangePop(); }
};

std::span<const Batch::Entry> Entries(const Batch& batch) {
  return std::span(batch.entries).first(batch.size);
}

size_t RowBytes(const Batch::Entry& entry) {
  return static_cast<size_t>(entry.sampling.rect.width) * entry.paint.bytes_per_pixel;
}

}  // namespace

struct SlotStream::Started final : Assignment::Progress {
  explicit Started(std::shared_ptr<SlotPool> slots) : slots(std::move(slots)) {}
  ~Started() override { slots->Leave(this); }

  // All that starts again if the patch loses its slot.
  struct Run {
    uint64_t age = 0;
    int64_t running_warps = 0;  // 0 once it is iterated.
    int undecided = 0;
    Duration time = {};
  };

  const std::shared_ptr<SlotPool> slots;
  Run run;
  int losses = 0;
  Duration compute_time = {};
};

SlotStream::SlotStream(const Options& options)
    : high_priority_(options.high_priority),
      slots_(options.slots),
      arena_(options.arena),
      time_splitter_(options.time_splitter),
      sizer_{{INFINITY, INFINITY, INFINITY}, options.multiprocessors},
      loaded_tables_(options.batch) {}

absl::StatusOr<std::unique_ptr<SlotStream>> SlotStream::Create(const Options& options) {
  std::unique_ptr<SlotStream> stream(new SlotStream(options));
  RETURN_IF_ERROR(cuda::Create(stream->stream_, options.high_priority));
  RETURN_IF_ERROR(stream->AllocateAll());
  return stream;
}

SlotStream::~SlotStream() {
  // A round that failed half-way may have left work that still uses the buffers.
  if (stream_) cudaStreamSynchronize(stream_.get());
}

absl::Status SlotStream::AllocateAll() {
  RETURN_IF_ERROR(cuda::Create(pixels_copied_, kForWaiting));
  RETURN_IF_ERROR(cuda::Create(tallies_copied_, kForWaiting));
  for (Slice& slice : slices_) {
    RETURN_IF_ERROR(cuda::Create(slice.started, cudaEventDefault));
    RETURN_IF_ERROR(cuda::Create(slice.ended, cudaEventDefault));
  }
  const size_t patches = batch();
  RETURN_IF_ERROR(Allocate(tables_, patches));
  RETURN_IF_ERROR(Allocate(pixels_, patches * kSlotPixelBytes));
  RETURN_IF_ERROR(Allocate(tallies_, patches));
  RETURN_IF_ERROR(Allocate(staged_tables_, patches));
  RETURN_IF_ERROR(Allocate(staged_pixels_, patches * kSlotPixelBytes));
  return Allocate(staged_tallies_, patches);
}

SlotArrays SlotStream::arrays() const {
  SlotArrays arrays = slots_->arrays();
  arrays.tables = tables_.get();
  arrays.pixels = pixels_.get();
  arrays.tallies = tallies_.get();
  return arrays;
}

absl::Status SlotStream::Advance(std::span<const std::unique_ptr<Turn>> turns) {
  const NvtxRange range("round");
  absl::Status status;
  for (const auto& turn : turns) {
    if (status.ok()) status = Enrol(*turn);
  }
  if (status.ok()) status = RunRound();
  if (!status.ok()) {
    // What was queued may still use the slots, and has left their samples in no known state.
    cudaStreamSynchronize(stream_.get());
    for (const auto& turn : turns) turn->task = {};
  }
  for (const Member& member : members_) {
    if (member.turn->task)
      slots_->Rest(member.slot, member.started->run.time, member.started->losses, Clock::now());
  }
  members_.clear();
  return status;
}

// A patch whose reference finds no room on the GPU just now loses its turn.
absl::Status SlotStream::Enrol(Turn& turn) {
  Assignment& assignment = *turn.task.patch;
  const Patch& patch = assignment.patch();
  const int64_t samples = int64_t{patch.sampling.columns()} * patch.sampling.rows();
  ABSL_CHECK(std::ssize(members_) < batch() &&
             std::cmp_less_equal(samples * patch.weight(), kSlotSamples));
  const Clock::time_point start = Clock::now();
  ReferenceArena::Lease reference;
  if (patch.reference) {
    if (const absl::Status fits = arena_->CheckFits(*patch.reference); !fits.ok()) {
      std::exchange(turn.task, {}).patch->Refuse(fits);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(reference, arena_->Acquire(patch.reference, stream_.get()));
    if (!reference) return absl::OkStatus();
  }
  const Clock::time_point now = Clock::now();
  turn.time = now - start;
  if (!assignment.progress) assignment.progress = std::make_unique<Started>(slots_);
  auto* started = static_cast<Started*>(assignment.progress.get());
  const auto [slot, is_new] = slots_->Use(started, now);
  if (is_new && started->run.age > 0) ++started->losses;
  if (is_new) started->run = {.running_warps = (samples + kWarpThreads - 1) / kWarpThreads};
  members_.push_back({&turn, started, slot, std::move(reference)});
  return absl::OkStatus();
}

template <class Predicate>
Batch SlotStream::Gather(Predicate wanted) const {
  Batch batch = {};
  for (int i = 0; i < std::ssize(members_); ++i) {
    const auto& [turn, started, slot, reference] = members_[i];
    const Patch& patch = turn->task.patch->patch();
    if (!wanted(started->run, patch)) continue;
    batch.entries[batch.size++] = {
        slot,
        i,
        started->run.age,
        patch.sampling,
        patch.paint,
        reference ? patch.reference->ViewFor(patch.sampling, *reference) : ReferenceView()};
  }
  return batch;
}

absl::Status SlotStream::RunRound() {
  if (members_.empty()) arena_->AwaitRoom();
  const Batch iterated =
      Gather([](const Started::Run& run, const Patch&) { return run.running_warps == 0; });
  const bool iterating = std::ssize(members_) > iterated.size;
  if (iterated.size > 0) RETURN_IF_ERROR(QueueShading(iterated));
  if (!iterating) return Deliver(iterated);
  const TimeSplitter::Round round = time_splitter_->Begin(high_priority_, Clock::now());
  RETURN_IF_ERROR(QueueIteration());
  RETURN_IF_ERROR(Deliver(iterated));
  RETURN_IF_ERROR(Check(cudaEventSynchronize(tallies_copied_.get())));
  const double gpu_share = time_splitter_->End(round, Clock::now());
  for (const Slice& slice : slices_) RETURN_IF_ERROR(Settle(slice, gpu_share));
  return absl::OkStatus();
}

absl::Status SlotStream::QueueShading(const Batch& batch) {
  const NvtxRange range("queue shading");
  for (const Batch::Entry& entry : Entries(batch)) {
    const auto& table = members_[entry.index].turn->task.patch->patch().colours;
    if (!table || table == loaded_tables_[entry.index]) continue;
    ColourTable* staged = staged_tables_.get() + entry.index;
    *staged = *table;
    RETURN_IF_ERROR(Check(cudaMemcpyAsync(tables_.get() + entry.index, staged, sizeof(ColourTable),
                                          cudaMemcpyHostToDevice, stream_.get())));
    loaded_tables_[entry.index] = table;
  }
  RETURN_IF_ERROR(Check(LaunchShade(batch, arrays(), stream_.get())));
  for (const Batch::Entry& entry : Entries(batch)) {
    const size_t start = entry.index * kSlotPixelBytes;
    RETURN_IF_ERROR(Check(cudaMemcpyAsync(staged_pixels_.get() + start, pixels_.get() + start,
                                          RowBytes(entry) * entry.sampling.rect.height,
                                          cudaMemcpyDeviceToHost, stream_.get())));
  }
  return Check(cudaEventRecord(pixels_copied_.get(), stream_.get()));
}

absl::Status SlotStream::QueueIteration() {
  const NvtxRange range("queue iteration");
  const size_t tally_bytes = members_.size() * sizeof(Tally);
  RETURN_IF_ERROR(Check(cudaMemsetAsync(tallies_.get(), 0, tally_bytes, stream_.get())));
  for (Slice& slice : slices_) {
    slice.batch = Gather([&slice](const Started::Run& run, const Patch& patch) {
      return run.running_warps > 0 && patch.sampling.number_type == slice.number_type;
    });
    if (slice.batch.size == 0) continue;
    slice.warps = 0;
    for (const Batch::Entry& entry : Entries(slice.batch))
      slice.warps += members_[entry.index].started->run.running_warps;
    slice.stretches = sizer_.Stretches(slice.number_type, slice.warps);
    RETURN_IF_ERROR(Check(cudaEventRecord(slice.started.get(), stream_.get())));
    RETURN_IF_ERROR(Check(LaunchIterate(slice.batch, slice.stretches, arrays(), stream_.get())));
    RETURN_IF_ERROR(Check(cudaEventRecord(slice.ended.get(), stream_.get())));
  }
  RETURN_IF_ERROR(Check(cudaMemcpyAsync(staged_tallies_.get(), tallies_.get(), tally_bytes,
                                        cudaMemcpyDeviceToHost, stream_.get())));
  return Check(cudaEventRecord(tallies_copied_.get(), stream_.get()));
}

absl::Status SlotStream::Deliver(const Batch& batch) {
  if (batch.size == 0) return absl::OkStatus();
  RETURN_IF_ERROR(Check(cudaEventSynchronize(pixels_copied_.get())));
  const NvtxRange range("deliver");
  for (const Batch::Entry& entry : Entries(batch)) {
    const Started& started = *members_[entry.index].started;
    Task& task = members_[entry.index].turn->task;
    const PixelRows from = {staged_pixels_.get() + entry.index * kSlotPixelBytes, RowBytes(entry)};
    const PixelRows to = task.patch->destination();
    for (int y = 0; y < entry.sampling.rect.height; ++y) {
      std::memcpy(to.row(y), from.row(y), from.stride_bytes);
    }
    // By the limit and not the time, so that all patches of a tile agree.
    const double most_seconds = static_cast<double>(entry.sampling.limit) * kSlotSamples /
                                sizer_.rates[entry.sampling.number_type];
    if (task.patch->keeps_samples() && most_seconds >= kCostlySeconds) {
      ASSIGN_OR_RETURN(Samples samples, FetchSamples(entry));
      task.patch->Keep(std::move(samples));
    }
    std::exchange(task, {}).patch->Finish(started.run.undecided, started.compute_time);
  }
  return absl::OkStatus();
}

// They pass through the entry's staged pixels, which have been delivered.
absl::StatusOr<Samples> SlotStream::FetchSamples(const Batch::Entry& entry) {
  const Sampling& sampling = entry.sampling;
  const size_t columns = sampling.columns();
  const size_t count = columns * sampling.rows();
  Samples samples(sampling);
  uint8_t* const staged = staged_pixels_.get() + entry.index * kSlotPixelBytes;
  // Calls take(index, item) with the start of each item of an array on the GPU.
  const auto fetch = [&](const void* array, size_t item_bytes, auto take) {
    const size_t at_once = kSlotPixelBytes / item_bytes;
    for (size_t first = 0; first < count; first += at_once) {
      const size_t items = std::min(at_once, count - first);
      RETURN_IF_ERROR(
          Check(cudaMemcpyAsync(staged, static_cast<const uint8_t*>(array) + first * item_bytes,
                                items * item_bytes, cudaMemcpyDeviceToHost, stream_.get())));
      RETURN_IF_ERROR(Check(cudaEventRecord(pixels_copied_.get(), stream_.get())));
      RETURN_IF_ERROR(Check(cudaEventSynchronize(pixels_copied_.get())));
      for (size_t i = first; i < first + items; ++i) {
        take(i / columns * samples.stride + i % columns, staged + (i - first) * item_bytes);
      }
    }
    return absl::OkStatus();
  };
  const auto into = [](auto& array) {
    return [&array](size_t index, const uint8_t* item) { std::memcpy(&array[index], item, 4); };
  };
  const SlotArrays slots = arrays();
  const size_t start = entry.slot * kSlotSamples;
  RETURN_IF_ERROR(fetch(slots.counts + start, 4, into(samples.counts)));
  if (sampling.smooth) RETURN_IF_ERROR(fetch(slots.fractions + start, 4, into(samples.fractions)));
  if (!sampling.wide() && !sampling.distance) return samples;
  RETURN_IF_ERROR(fetch(slots.orbits + start * kOrbitBytes,
                        StateBytes(sampling.number_type, sampling.distance),
                        [&](size_t index, const uint8_t* item) {
                          Remains remains;
                          std::memcpy(&remains, item, sizeof(remains));
                          if (sampling.wide()) samples.highs[index] = remains.high;
                          if (!sampling.distance) return;
                          samples.SetDistance(index, remains.distance.re, remains.distance.im);
                        }));
  return samples;
}

// The time between a launch's events includes that of other streams' kernels, hence `gpu_share`.
absl::Status SlotStream::Settle(const Slice& slice, double gpu_share) {
  if (slice.batch.size == 0) return absl::OkStatus();
  float elapsed_ms = 0;
  RETURN_IF_ERROR(Check(cudaEventElapsedTime(&elapsed_ms, slice.started.get(), slice.ended.get())));
  const std::chrono::duration<double, std::milli> own(elapsed_ms * gpu_share);
  for (const Batch::Entry& entry : Entries(slice.batch)) {
    const Member& member = members_[entry.index];
    Started::Run& run = member.started->run;
    const Tally tally = staged_tallies_.get()[entry.index];
    const auto time = std::chrono::duration_cast<Duration>(own * run.running_warps / slice.warps);
    for (Duration* total : {&member.turn->time, &member.started->compute_time, &run.time}) {
      *total += time;
    }
    run.age += slice.stretches;
    run.running_warps = std::min<int64_t>(run.running_warps, tally.running_warps);
    run.undecided += static_cast<int>(tally.undecided);
  }
  return absl::OkStatus();
}

}  // namespace mandel::cuda
