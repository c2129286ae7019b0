// One CUDA stream, with its events, its pinned staging buffers and a fixed set of patch slots.
//
// A slot goes from free to iterating, to iterated, and back to free. Each round does this, in
// stream order, and then waits for the two events:
//
//   shade the iterated slots, copy their pixels, [event]
//   iterate the others by one slice, copy their tallies, [event]
//
// So the host delivers pixels while the GPU iterates, and patches join and leave between any two
// rounds. Nothing is allocated after Create. One thread uses it, with its GPU current.

#ifndef MANDEL_SERVER_DEVICES_CUDA_SLOT_STREAM_H_
#define MANDEL_SERVER_DEVICES_CUDA_SLOT_STREAM_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/cuda/launch.h"
#include "server/devices/cuda/handles.h"
#include "server/devices/cuda/reference_arena.h"
#include "server/devices/cuda/slice_sizer.h"
#include "server/devices/cuda/time_splitter.h"
#include "server/devices/patch_source.h"

namespace mandel::cuda {

class SlotStream {
 public:
  // The device memory that a slot takes.
  static constexpr size_t kSlotBytes =
      kSlotSamples * (kOrbitBytes + sizeof(uint32_t) + sizeof(float) + kMaxPixelBytes) +
      sizeof(ColourTable) + sizeof(Tally);

  struct Options {
    int slots = 1;  // At most kMaxSlots.
    bool high_priority = false;
    int multiprocessors = 1;
    // These two are shared by the streams of a GPU.
    std::shared_ptr<ReferenceArena> arena;
    std::shared_ptr<TimeSplitter> time_splitter;
  };

  static absl::StatusOr<std::unique_ptr<SlotStream>> Create(const Options& options);
  ~SlotStream();

  // Until this is called, slices are as long as they can be.
  void set_rates(const Rates& rates) { sizer_.rates = rates; }

  const Rates& rates() const { return sizer_.rates; }
  int capacity() const { return static_cast<int>(slots_.size()); }
  // How many slots hold patches of `lane`.
  int Held(Lane lane) const;
  int Held() const { return Held(Lane::kTile) + Held(Lane::kFrame); }

  // Needs a free slot, and a patch of at most kSlotSamples.
  void Admit(Lane lane, std::unique_ptr<Assignment> assignment);

  // Runs one round. After an error, the stream is good only for destroying.
  absl::Status Advance();

 private:
  struct Slot {
    std::unique_ptr<Assignment> assignment;  // Null if the slot is free.
    Lane lane = Lane::kTile;
    uint32_t age = 0;
    int64_t running_warps = 0;  // 0 once it is iterated.
    int undecided = 0;
    Duration compute_time = {};
    ReferenceArena::Lease reference;

    // Whether it holds a deep patch whose reference is not on the GPU yet.
    bool waits() const { return assignment && assignment->patch().reference && !reference; }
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
  absl::Status Prepare(Slot& slot);
  absl::Status QueueShading(const Batch& batch);
  absl::Status QueueIteration();
  absl::Status Deliver(const Batch& batch);
  absl::Status Settle(const Slice& slice, double gpu_share);

  const bool high_priority_;
  const std::shared_ptr<ReferenceArena> arena_;
  const std::shared_ptr<TimeSplitter> time_splitter_;
  SliceSizer sizer_;
  std::vector<Slot> slots_;
  // The table in each slot's device memory. Holding it keeps its address from being reused.
  std::vector<std::shared_ptr<const ColourTable>> loaded_tables_;
  std::array<Slice, 3> slices_ = {
      {{NumberType::kFp32}, {NumberType::kFp64}, {NumberType::kPerturbation}}};

  Stream stream_;
  Event pixels_copied_;
  Event tallies_copied_;
  DeviceArray<std::byte> orbits_;
  DeviceArray<uint32_t> counts_;
  DeviceArray<float> fractions_;
  DeviceArray<ColourTable> tables_;
  DeviceArray<uint8_t> pixels_;
  DeviceArray<Tally> tallies_;
  PinnedArray<ColourTable> staged_tables_;
  PinnedArray<uint8_t> staged_pixels_;
  PinnedArray<Tally> staged_tallies_;
};

}  // namespace mandel::cuda

#endif  // MANDEL_SERVER_DEVICES_CUDA_SLOT_STREAM_H_
