// One GPU's copies of reference orbits, shared by its streams.
//
// A lease lasts for one round. When room is short, the copies used least recently go, but each has
// a tenure of a few times its upload, so that references which take turns do not spend them all on
// uploads. Thread-safe; call it with its GPU current.

#ifndef MANDEL_SERVER_DEVICES_CUDA_REFERENCE_ARENA_H_
#define MANDEL_SERVER_DEVICES_CUDA_REFERENCE_ARENA_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/math/reference.h"
#include "program/mutex.h"
#include "server/clock.h"
#include "server/devices/cuda/handles.h"

namespace mandel::cuda {

class ReferenceArena {
 public:
  // It must be destroyed before the arena, and only once the launches that read it have ended.
  using Lease = std::shared_ptr<const ReferenceView>;

  static absl::StatusOr<std::shared_ptr<ReferenceArena>> Create(size_t bytes);

  // INVALID_ARGUMENT if the reference is larger than the whole arena.
  absl::Status CheckFits(const Reference& reference) const;

  // If need be, uploads the reference on `stream` and waits for that, so any stream may then read
  // it. The lease is null if there is no room just now.
  absl::StatusOr<Lease> Acquire(const std::shared_ptr<const Reference>& reference,
                                cudaStream_t stream);

  // Returns when a lease ends, or after a millisecond.
  void AwaitRoom();

 private:
  struct Copy {
    std::weak_ptr<const Reference> original;
    size_t bytes = 0;
    ReferenceView view;
    int leases = 0;
    uint64_t last_use = 0;
    Clock::time_point tenure_end;
    bool leaving = false;  // It gets no new lease, as its room is wanted.
  };

  explicit ReferenceArena(size_t bytes) : bytes_(bytes) {}

  std::optional<size_t> MakeRoom(size_t bytes) MANDEL_REQUIRES(mutex_);
  template <class T>
  absl::StatusOr<const T*> Upload(const std::vector<T>& values, size_t& offset, cudaStream_t stream)
      MANDEL_REQUIRES(mutex_);
  Lease Lend(Copy& copy) MANDEL_REQUIRES(mutex_);

  const size_t bytes_;
  DeviceArray<std::byte> memory_;
  Mutex mutex_;
  std::condition_variable released_;
  PinnedArray<std::byte> staging_ ABSL_GUARDED_BY(mutex_);
  Event uploaded_ ABSL_GUARDED_BY(mutex_);
  std::map<size_t, Copy> copies_ ABSL_GUARDED_BY(mutex_);  // By offset.
  uint64_t uses_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace mandel::cuda

#endif  // MANDEL_SERVER_DEVICES_CUDA_REFERENCE_ARENA_H_
