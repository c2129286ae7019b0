#include "server/devices/cuda/reference_arena.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <span>

namespace mandel::cuda {
namespace {

constexpr size_t kStagingBytes = 1 << 20;
constexpr int kTenureInUploads = 8;

// Each copy begins on a cache line.
size_t Footprint(const Reference& reference) { return (reference.bytes() + 127) / 128 * 128; }

}  // namespace

absl::StatusOr<std::shared_ptr<ReferenceArena>> ReferenceArena::Create(size_t bytes) {
  std::shared_ptr<ReferenceArena> arena(new ReferenceArena(bytes));
  RETURN_IF_ERROR(Allocate(arena->memory_, bytes));
  const Lock lock(arena->mutex_);
  RETURN_IF_ERROR(Allocate(arena->staging_, kStagingBytes));
  RETURN_IF_ERROR(cuda::Create(arena->uploaded_, kForWaiting));
  return arena;
}

absl::Status ReferenceArena::CheckFits(const Reference& reference) const {
  if (Footprint(reference) <= bytes_) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "iterations is too high for this server at this place: its reference orbit needs ",
      (Footprint(reference) >> 20) + 1, " MiB, and --gpu-memory-mb leaves ", bytes_ >> 20));
}

std::optional<size_t> ReferenceArena::MakeRoom(size_t bytes) {
  const Clock::time_point now = Clock::now();
  while (true) {
    size_t gap = 0;
    auto oldest = copies_.end();
    for (auto copy = copies_.begin(); copy != copies_.end(); ++copy) {
      if (copy->first - gap >= bytes) return gap;
      gap = copy->first + copy->second.bytes;
      if (copy->second.leases == 0 && copy->second.tenure_end <= now &&
          (oldest == copies_.end() || copy->second.last_use < oldest->second.last_use)) {
        oldest = copy;
      }
    }
    if (bytes_ - gap >= bytes) return gap;
    if (oldest == copies_.end()) break;
    copies_.erase(oldest);
  }
  for (auto& [offset, copy] : copies_) copy.leaving = copy.tenure_end <= now;
  return std::nullopt;
}

template <class T>
absl::StatusOr<const T*> ReferenceArena::Upload(const std::vector<T>& values, size_t& offset,
                                                cudaStream_t stream) {
  const auto* start = reinterpret_cast<const T*>(memory_.get() + offset);
  for (std::span rest = std::as_bytes(std::span(values)); !rest.empty();) {
    const size_t bytes = std::min(rest.size(), kStagingBytes);
    std::memcpy(staging_.get(), rest.data(), bytes);
    RETURN_IF_ERROR(Check(cudaMemcpyAsync(memory_.get() + offset, staging_.get(), bytes,
                                          cudaMemcpyHostToDevice, stream)));
    RETURN_IF_ERROR(Check(cudaEventRecord(uploaded_.get(), stream)));
    RETURN_IF_ERROR(Check(cudaEventSynchronize(uploaded_.get())));
    rest = rest.subspan(bytes);
    offset += bytes;
  }
  return start;
}

ReferenceArena::Lease ReferenceArena::Lend(Copy& copy) {
  ++copy.leases;
  copy.last_use = ++uses_;
  return {&copy.view, [this, &copy](const ReferenceView*) {
            const Lock lock(mutex_);
            --copy.leases;
            released_.notify_all();
          }};
}

absl::StatusOr<ReferenceArena::Lease> ReferenceArena::Acquire(
    const std::shared_ptr<const Reference>& reference, cudaStream_t stream) {
  const Lock lock(mutex_);
  std::erase_if(copies_, [](const auto& copy) {
    return copy.second.leases == 0 && copy.second.original.expired();
  });
  for (auto& [offset, copy] : copies_) {
    if (copy.original.owner_before(reference) || reference.owner_before(copy.original)) continue;
    if (!copy.leaving) return Lend(copy);
    if (copy.leases == 0) copies_.erase(size_t{offset});
    return nullptr;
  }
  Copy copy = {.original = reference, .bytes = Footprint(*reference), .view = reference->view()};
  const std::optional<size_t> start = MakeRoom(copy.bytes);
  if (!start) return nullptr;
  size_t offset = *start;
  const Clock::time_point began = Clock::now();
  absl::Status status;
  reference->ForEachArray([&](const auto& array, auto pointer) {
    mutex_.AssertHeld();
    if (!status.ok()) return;
    const auto uploaded = Upload(array, offset, stream);
    status = uploaded.status();
    copy.view.*pointer = uploaded.value_or(nullptr);
  });
  RETURN_IF_ERROR(status);
  copy.tenure_end = began + (1 + kTenureInUploads) * (Clock::now() - began);
  return Lend(copies_[*start] = std::move(copy));
}

void ReferenceArena::AwaitRoom() {
  Lock lock(mutex_);
  // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the caller tries again in any case.
  released_.wait_for(lock, std::chrono::milliseconds(1));
}

}  // namespace mandel::cuda
