// One CUDA stream, with its events and its pinned staging buffers.
//
// A round is one turn for each of a few patches. It does this, in stream order, and then waits for
// the two events:
//
//   shade the patches that have been iterated, copy their pixels, [event]
//   iterate the others by one slice, copy their tallies, [event]
//
// So the host delivers pixels while the GPU iterates. The stream holds no patch between rounds, and
// allocates nothing on the GPU after Create. One thread uses it, with its GPU current.

#ifndef MANDEL_SERVER_DEVICES_CUDA_SLOT_STREAM_H_
#define MANDEL_SERVER_DEVICES_CUDA_SLOT_STREAM_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/cuda/launch.h"
#include "server/devices/cuda/handles.h"
#include "server/devices/cuda/reference_arena.h"
#include "server/devices/cuda/slice_sizer.h"
#include "server/devices/cuda/slot_pool.h"
#include "server/devices/cuda/time_splitter.h"
#include "server/devices/work_source.h"

namespace mandel::cuda {

class SlotStream {
 public:
  // The device memory that it takes for each patch of a round.
  static constexpr size_t kPatchBytes =
      kSlotSamples * kMaxPixelBytes + sizeof(ColourTable) + sizeof(Tally);

  struct Options {
    int batch = 1;  // Patches in a round. At most kMaxBatch.
    bool high_priority = false;
    int multiprocessors = 1;
    // These three are shared by the streams of a GPU.
    std::shared_ptr<SlotPool> slots;
    std::shared_ptr<ReferenceArena> arena;
    std::shared_ptr<TimeSplitter> time_splitter;
  };

  static absl::StatusOr<std::unique_ptr<SlotStream>> Create(const Options& options);
  ~SlotStream();

  // Until this is called, slices are as long as they can be.
  void set_rates(const Rates& rates) { sizer_.rates = rates; }

  const Rates& rates() const { return sizer_.rates; }
  bool slots_are_crowded() const { return slots_->IsCrowded(Clock::now()); }
  int batch() const { return static_cast<int>(loaded_tables_.size()); }

  // Runs one round, of at most batch() patches of at most kSlotSamples. After an error, the stream
  // is good only for destroying, and the turns have no tasks.
  absl::Status Advance(std::span<const std::unique_ptr<Turn>> turns);

 private:
  struct Started;
  // A patch in the round under way.
  struct Member {
    Turn* turn = nullptr;
    Started* started = nullptr;
    int slot = 0;
    ReferenceArena::Lease reference;
  };

  // The iteration launch of one number type.
  struct Slice {
    NumberType number_type;
    Event started;
    Event ended;
    Batch batch;
    int64_t warps = 0;
    uint32_t stretches = 0;
  };

  explicit SlotStream(const Options& options);
  absl::Status AllocateAll();
  SlotArrays arrays() const;

  template <class Predicate>
  Batch Gather(Predicate wanted) const;
  absl::Status Enrol(Turn& turn);
  absl::Status RunRound();
  absl::Status QueueShading(const Batch& batch);
  absl::Status QueueIteration();
  absl::Status Deliver(const Batch& batch);
  absl::StatusOr<Samples> FetchSamples(const Batch::Entry& entry);
  absl::Status Settle(const Slice& slice, double gpu_share);

  const bool high_priority_;
  const std::shared_ptr<SlotPool> slots_;
  const std::shared_ptr<ReferenceArena> arena_;
  const std::shared_ptr<TimeSplitter> time_splitter_;
  SliceSizer sizer_;
  std::vector<Member> members_;
  // The table in each member's device memory. Holding it keeps its address from being reused.
  std::vector<std::shared_ptr<const ColourTable>> loaded_tables_;
  std::array<Slice, 3> slices_ = {
      {{NumberType::kFp32}, {NumberType::kFp64}, {NumberType::kPerturbation}}};

  Stream stream_;
  Event pixels_copied_;
  Event tallies_copied_;
  DeviceArray<ColourTable> tables_;
  DeviceArray<uint8_t> pixels_;
  DeviceArray<Tally> tallies_;
  PinnedArray<ColourTable> staged_tables_;
  PinnedArray<uint8_t> staged_pixels_;
  PinnedArray<Tally> staged_tallies_;
};

}  // namespace mandel::cuda

#endif  // MANDEL_SERVER_DEVICES_CUDA_SLOT_STREAM_H_
