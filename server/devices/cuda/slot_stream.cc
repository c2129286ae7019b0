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

SlotStream::SlotStream(const Options& options)
    : high_priority_(options.high_priority),
      arena_(options.arena),
      time_splitter_(options.time_splitter),
      sizer_{{INFINITY, INFINITY, INFINITY}, options.multiprocessors},
      slots_(options.slots),
      loaded_tables_(options.slots) {}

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
  const size_t slots = slots_.size();
  RETURN_IF_ERROR(Allocate(orbits_, slots * kSlotSamples * kOrbitBytes));
  RETURN_IF_ERROR(Allocate(counts_, slots * kSlotSamples));
  RETURN_IF_ERROR(Allocate(fractions_, slots * kSlotSamples));
  RETURN_IF_ERROR(Allocate(tables_, slots));
  RETURN_IF_ERROR(Allocate(pixels_, slots * kSlotPixelBytes));
  RETURN_IF_ERROR(Allocate(tallies_, slots));
  RETURN_IF_ERROR(Allocate(staged_tables_, slots));
  RETURN_IF_ERROR(Allocate(staged_pixels_, slots * kSlotPixelBytes));
  return Allocate(staged_tallies_, slots);
}

SlotArrays SlotStream::arrays() const {
  return {.orbits = orbits_.get(),
          .counts = counts_.get(),
          .fractions = fractions_.get(),
          .tables = reinterpret_cast<uint32_t*>(tables_.get()),
          .pixels = pixels_.get(),
          .tallies = tallies_.get()};
}

int SlotStream::Held(Lane lane) const {
  return static_cast<int>(std::ranges::count_if(
      slots_, [lane](const Slot& slot) { return slot.assignment && slot.lane == lane; }));
}

void SlotStream::Admit(Lane lane, std::unique_ptr<Assignment> assignment) {
  const auto slot = std::ranges::find_if(slots_, [](const Slot& s) { return !s.assignment; });
  const Sampling& sampling = assignment->patch().sampling;
  const int64_t samples = int64_t{sampling.columns()} * sampling.rows();
  ABSL_CHECK(slot != slots_.end() && std::cmp_less_equal(samples, kSlotSamples));
  *slot = {.assignment = std::move(assignment),
           .lane = lane,
           .running_warps = (samples + kWarpThreads - 1) / kWarpThreads};
}

template <class Predicate>
Batch SlotStream::Gather(Predicate wanted) const {
  Batch batch = {};
  for (int i = 0; i < capacity(); ++i) {
    const Slot& slot = slots_[i];
    if (!slot.assignment || slot.waits() || !wanted(slot)) continue;
    const Patch& patch = slot.assignment->patch();
    batch.entries[batch.size++] = {i, slot.age, patch.sampling, patch.paint,
                                   slot.reference ? *slot.reference : ReferenceView()};
  }
  return batch;
}

absl::Status SlotStream::Prepare(Slot& slot) {
  if (slot.assignment && slot.assignment->abandoned()) slot = {};
  if (!slot.waits()) return absl::OkStatus();
  const std::shared_ptr<const Reference>& reference = slot.assignment->patch().reference;
  if (const absl::Status fits = arena_->CheckFits(*reference); !fits.ok()) {
    std::exchange(slot, {}).assignment->Refuse(fits);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(slot.reference, arena_->Acquire(reference, stream_.get()));
  return absl::OkStatus();
}

absl::Status SlotStream::Advance() {
  const NvtxRange range("round");
  for (Slot& slot : slots_) RETURN_IF_ERROR(Prepare(slot));
  const auto waiting = std::ranges::count_if(slots_, &Slot::waits);
  if (waiting > 0 && waiting == Held()) arena_->AwaitRoom();
  const Batch iterated = Gather([](const Slot& slot) { return slot.running_warps == 0; });
  const bool iterating = Held() > waiting + iterated.size;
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
    const auto& table = slots_[entry.slot].assignment->patch().colours;
    if (!table || table == loaded_tables_[entry.slot]) continue;
    ColourTable* staged = staged_tables_.get() + entry.slot;
    *staged = *table;
    RETURN_IF_ERROR(Check(cudaMemcpyAsync(tables_.get() + entry.slot, staged, sizeof(ColourTable),
                                          cudaMemcpyHostToDevice, stream_.get())));
    loaded_tables_[entry.slot] = table;
  }
  RETURN_IF_ERROR(Check(LaunchShade(batch, arrays(), stream_.get())));
  for (const Batch::Entry& entry : Entries(batch)) {
    const size_t start = entry.slot * kSlotPixelBytes;
    RETURN_IF_ERROR(Check(cudaMemcpyAsync(staged_pixels_.get() + start, pixels_.get() + start,
                                          RowBytes(entry) * entry.sampling.rect.height,
                                          cudaMemcpyDeviceToHost, stream_.get())));
  }
  return Check(cudaEventRecord(pixels_copied_.get(), stream_.get()));
}

absl::Status SlotStream::QueueIteration() {
  const NvtxRange range("queue iteration");
  const size_t tally_bytes = slots_.size() * sizeof(Tally);
  RETURN_IF_ERROR(Check(cudaMemsetAsync(tallies_.get(), 0, tally_bytes, stream_.get())));
  for (Slice& slice : slices_) {
    slice.batch = Gather([&slice](const Slot& slot) {
      return slot.running_warps > 0 &&
             slot.assignment->patch().sampling.number_type == slice.number_type;
    });
    if (slice.batch.size == 0) continue;
    slice.warps = 0;
    for (const Batch::Entry& entry : Entries(slice.batch))
      slice.warps += slots_[entry.slot].running_warps;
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
    const Slot slot = std::exchange(slots_[entry.slot], {});
    const PixelRows from = {staged_pixels_.get() + entry.slot * kSlotPixelBytes, RowBytes(entry)};
    const PixelRows to = slot.assignment->destination();
    for (int y = 0; y < entry.sampling.rect.height; ++y) {
      std::memcpy(to.row(y), from.row(y), from.stride_bytes);
    }
    slot.assignment->Finish(slot.undecided, slot.compute_time);
  }
  return absl::OkStatus();
}

// The time between a launch's events includes that of other streams' kernels, hence `gpu_share`.
absl::Status SlotStream::Settle(const Slice& slice, double gpu_share) {
  if (slice.batch.size == 0) return absl::OkStatus();
  float elapsed_ms = 0;
  RETURN_IF_ERROR(Check(cudaEventElapsedTime(&elapsed_ms, slice.started.get(), slice.ended.get())));
  const std::chrono::duration<double, std::milli> own(elapsed_ms * gpu_share);
  for (const Batch::Entry& entry : Entries(slice.batch)) {
    Slot& slot = slots_[entry.slot];
    const Tally tally = staged_tallies_.get()[entry.slot];
    slot.compute_time +=
        std::chrono::duration_cast<Duration>(own * slot.running_warps / slice.warps);
    slot.age += slice.stretches;
    slot.running_warps = std::min<int64_t>(slot.running_warps, tally.running_warps);
    slot.undecided += static_cast<int>(tally.undecided);
  }
  return absl::OkStatus();
}

}  // namespace mandel::cuda
