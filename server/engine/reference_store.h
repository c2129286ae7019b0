// Computes the reference orbits that deep renders wait for, and keeps recent ones.
//
// Renders that need the same reference wait on one computation. It takes the turns of all their
// callers, and stops when nobody waits any more. Its memory counts against those callers' accounts,
// and references that no render holds give way to new requests. Thread-safe.

#ifndef MANDEL_SERVER_ENGINE_REFERENCE_STORE_H_
#define MANDEL_SERVER_ENGINE_REFERENCE_STORE_H_

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/exact/reference_spec.h"
#include "program/mutex.h"
#include "server/engine/admission.h"
#include "server/engine/render.h"

namespace mandel {

class ReferenceStore {
 public:
  // Keeps up to `idle_bytes` of references that no render holds, and always the latest.
  ReferenceStore(int64_t idle_bytes, Admission& admission, Scheduler& scheduler)
      : idle_bytes_(idle_bytes), admission_(admission), scheduler_(scheduler) {}

  // Starts the render with its reference, now or later, or fails it.
  void Supply(const std::shared_ptr<Render>& render, const ReferenceSpec& spec);

  // Frees every reference that no render holds.
  void DropIdle();

 private:
  struct Computation;
  struct Finished {
    ReferenceSpec spec;
    std::shared_ptr<const Reference> reference;
    int64_t bytes = 0;
  };

  std::shared_ptr<const Reference> FindFinished(const ReferenceSpec& spec) MANDEL_REQUIRES(mutex_);
  void PostChore(const std::shared_ptr<Computation>& computation);
  bool LeadOrHelp(const std::shared_ptr<Computation>& computation);
  bool Advance(Computation& computation);
  std::vector<std::shared_ptr<Render>> WaitersOf(Computation& computation);
  absl::Status Grow(Computation& computation, int64_t bytes);
  void End(Computation& computation,
           const absl::StatusOr<std::shared_ptr<const Reference>>& result);
  void Trim(int64_t most_bytes, size_t keep) MANDEL_REQUIRES(mutex_);

  const int64_t idle_bytes_;
  Admission& admission_;
  Scheduler& scheduler_;
  Mutex mutex_;
  std::map<ReferenceSpec, std::weak_ptr<Computation>> computations_ ABSL_GUARDED_BY(mutex_);
  std::list<Finished> finished_ ABSL_GUARDED_BY(mutex_);  // The most recently used first.
  std::map<ReferenceSpec, std::list<Finished>::iterator> by_spec_ ABSL_GUARDED_BY(mutex_);
  int64_t finished_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_REFERENCE_STORE_H_
