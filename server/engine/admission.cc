#include "server/engine/admission.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace mandel {
namespace {

// How much of `capacity` may be in use, for an account that holds `held` of it to get more.
int64_t Ceiling(int64_t capacity, int64_t held) {
  return held > capacity / 32 ? capacity - capacity / 8 : capacity;
}

}  // namespace

Admission::Reservation& Admission::Reservation::operator=(Reservation&& other) noexcept {
  std::swap(owner_, other.owner_);
  std::swap(holding_, other.holding_);
  std::swap(amount_, other.amount_);
  return *this;
}

Admission::Reservation::~Reservation() {
  if (owner_ == nullptr) return;
  ShrinkTo({});
  const Lock lock(owner_->mutex_);
  if (--holding_->second.reservations == 0) owner_->holdings_.erase(holding_);
}

void Admission::Reservation::ShrinkTo(Amount most) {
  const Amount freed = {std::max<int64_t>(amount_.requests - most.requests, 0),
                        std::max<int64_t>(amount_.bytes - most.bytes, 0)};
  if (freed.requests == 0 && freed.bytes == 0) return;
  const Lock lock(owner_->mutex_);
  for (Amount* amount : {&owner_->used_, &holding_->second.amount, &amount_}) {
    amount->requests -= freed.requests;
    amount->bytes -= freed.bytes;
  }
}

void Admission::Reservation::Absorb(Reservation other) {
  if (owner_ == nullptr) {
    *this = std::move(other);
    return;
  }
  amount_.requests += std::exchange(other.amount_.requests, 0);
  amount_.bytes += std::exchange(other.amount_.bytes, 0);
}

absl::StatusOr<Admission::Reservation> Admission::Reserve(const Account& account, Amount amount) {
  if (amount.bytes > capacity_.bytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("size is too large for this server: it needs ", (amount.bytes >> 20) + 1,
                     " MiB, and --memory-mb is ", capacity_.bytes >> 20));
  }
  if (used().bytes + amount.bytes > open_bytes()) reclaim_();
  return Grant(account, amount);
}

absl::StatusOr<Admission::Reservation> Admission::Grant(Account account, Amount amount) {
  account.caller.connection = 0;
  const Lock lock(mutex_);
  if (!first_caller_) first_caller_ = account.caller;
  has_many_callers_ = has_many_callers_ || account.caller != *first_caller_;
  const auto found = holdings_.find(account);
  const Amount held = found == holdings_.end() ? Amount{} : found->second.amount;
  const int64_t most_requests = Ceiling(capacity_.requests, has_many_callers_ ? held.requests : 0);
  if (amount.requests > 0 && used_.requests + amount.requests > most_requests) {
    return absl::ResourceExhaustedError("the server is busy: its queue is full (--max-queued)");
  }
  if (used_.bytes + amount.bytes > Ceiling(capacity_.bytes, held.bytes)) {
    return absl::ResourceExhaustedError("the server is busy: its memory is full (--memory-mb)");
  }
  Reservation reservation;
  reservation.owner_ = this;
  reservation.holding_ = holdings_.try_emplace(found, account);
  ++reservation.holding_->second.reservations;
  for (Amount* total : {&used_, &reservation.holding_->second.amount, &reservation.amount_}) {
    total->requests += amount.requests;
    total->bytes += amount.bytes;
  }
  return reservation;
}

int64_t Admission::open_bytes() const { return Ceiling(capacity_.bytes, capacity_.bytes); }

Admission::Amount Admission::used() const {
  const Lock lock(mutex_);
  return used_;
}

}  // namespace mandel
