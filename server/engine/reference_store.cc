#include "server/engine/reference_store.h"

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "kernels/exact/reference_builder.h"
#include "program/status_macros.h"

namespace mandel {
namespace {

// For the spec, the book-keeping and, while it is computed, the big numbers.
int64_t OverheadBytes(const ReferenceSpec& spec) { return 1024 + 2 * int64_t{spec.bits}; }

}  // namespace

struct ReferenceStore::Computation {
  Computation(const ReferenceSpec& spec, const Render& render, int64_t render_bytes)
      : spec(spec), account{render.caller().address, render.lane()}, render_bytes(render_bytes) {}

  const ReferenceSpec spec;
  const Admission::Account account;
  const int64_t render_bytes;
  std::vector<std::weak_ptr<Render>> waiters;  // Guarded by the store's mutex.
  // These belong to the one slice that is queued or running.
  std::optional<ReferenceBuilder> builder;
  Admission::Reservation reservation;
};

void ReferenceStore::Supply(const std::shared_ptr<Render>& render, const ReferenceSpec& spec,
                            int64_t render_bytes) {
  Lock lock(mutex_);
  if (const auto found = by_spec_.find(spec); found != by_spec_.end()) {
    finished_.splice(finished_.begin(), finished_, found->second);
    const std::shared_ptr<const Reference> reference = found->second->reference;
    lock.unlock();
    return render->SetReference(reference);
  }
  std::shared_ptr<Computation>& computation = computations_[spec];
  if (!computation) {
    computation = std::make_shared<Computation>(spec, *render, render_bytes);
    background_.Post(computation->account.address, [this, computation] { RunSlice(computation); });
  }
  computation->waiters.push_back(render);
}

void ReferenceStore::RunSlice(const std::shared_ptr<Computation>& computation) {
  std::vector<std::shared_ptr<Render>> waiters;
  {
    const Lock lock(mutex_);
    for (const std::weak_ptr<Render>& waiter : computation->waiters) {
      if (auto render = waiter.lock(); render && !render->failed()) {
        waiters.push_back(std::move(render));
      }
    }
    computation->waiters.assign(waiters.begin(), waiters.end());
    if (waiters.empty()) return void(computations_.erase(computation->spec));
  }
  if (!computation->builder) computation->builder.emplace(computation->spec);
  ReferenceBuilder& builder = *computation->builder;
  const bool done = RunForASlice([&builder] { return builder.Advance(); });
  if (const absl::Status room = Grow(*computation); !room.ok()) {
    // A caller who hears of the failure may ask again at once, and must find the memory free.
    computation->builder.reset();
    computation->reservation.ShrinkTo({});
    return End(*computation, room);
  }
  if (!done) {
    for (const auto& render : waiters) render->SetReferenceProgress(builder.steps());
    return background_.Post(computation->account.address,
                            [this, computation] { RunSlice(computation); });
  }
  // The reservation lasts as long as the reference does.
  const auto held = std::make_shared<std::pair<Reference, Admission::Reservation>>(
      builder.Take(), std::move(computation->reservation));
  held->second.ShrinkTo(
      {.bytes = OverheadBytes(computation->spec) + static_cast<int64_t>(held->first.bytes())});
  End(*computation, std::shared_ptr<const Reference>(held, &held->first));
}

absl::Status ReferenceStore::Grow(Computation& computation) {
  // While an array moves to a larger place, both are in memory.
  const int64_t bytes = OverheadBytes(computation.spec) +
                        2 * static_cast<int64_t>(computation.builder->reference().bytes());
  if (bytes + computation.render_bytes > admission_.capacity().bytes) {
    return absl::InvalidArgumentError(absl::StrCat(
        "iterations is too high for this server at this place: its reference orbit outgrew "
        "--memory-mb ",
        admission_.capacity().bytes >> 20, " after ", computation.builder->steps(), " steps"));
  }
  const int64_t held = computation.reservation.amount().bytes;
  if (bytes <= held) return absl::OkStatus();
  ASSIGN_OR_RETURN(auto more, admission_.Reserve(computation.account, {.bytes = bytes - held},
                                                 held + computation.render_bytes));
  computation.reservation.Absorb(std::move(more));
  return absl::OkStatus();
}

void ReferenceStore::End(Computation& computation,
                         const absl::StatusOr<std::shared_ptr<const Reference>>& result) {
  Lock lock(mutex_);
  computations_.erase(computation.spec);
  const std::vector<std::weak_ptr<Render>> waiters = std::move(computation.waiters);
  if (result.ok()) {
    const int64_t bytes =
        OverheadBytes(computation.spec) + static_cast<int64_t>((*result)->bytes());
    finished_.push_front({computation.spec, *result, bytes});
    by_spec_[computation.spec] = finished_.begin();
    finished_bytes_ += bytes;
    Trim(idle_bytes_, 1);
  }
  lock.unlock();
  for (const std::weak_ptr<Render>& waiter : waiters) {
    if (const auto render = waiter.lock()) {
      result.ok() ? render->SetReference(*result) : render->Fail(result.status());
    }
  }
}

void ReferenceStore::Trim(int64_t most_bytes, size_t keep) {
  auto entry = finished_.end();
  for (size_t left = finished_.size(); left > keep && finished_bytes_ > most_bytes; --left) {
    if ((--entry)->reference.use_count() > 1) continue;
    finished_bytes_ -= entry->bytes;
    by_spec_.erase(entry->spec);
    entry = finished_.erase(entry);
  }
}

void ReferenceStore::DropIdle() {
  const Lock lock(mutex_);
  Trim(0, 0);
}

}  // namespace mandel
