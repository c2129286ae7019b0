// Bounds what the engine holds. A request reserves all the memory that it can ever need before any
// work is queued, so one that is admitted never waits for memory. Thread-safe.
//
// The last eighth of the memory is kept for accounts that hold little, so that neither one caller
// nor its frames can lock others out. So is the last eighth of the queue, once there has been a
// second caller: behind a single proxy there is nobody to keep it for.

#ifndef MANDEL_SERVER_ENGINE_ADMISSION_H_
#define MANDEL_SERVER_ENGINE_ADMISSION_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "program/mutex.h"
#include "server/engine/caller.h"

namespace mandel {

class Admission {
 public:
  struct Amount {
    int64_t requests = 0;
    int64_t bytes = 0;
  };

 private:
  struct Holding {
    Amount amount;
    int64_t reservations = 0;
  };
  using Holdings = std::map<Account, Holding>;

 public:
  // Gives its amount back when destroyed, which must be before the Admission is.
  class Reservation {
   public:
    Reservation() = default;
    Reservation(Reservation&& other) noexcept { *this = std::move(other); }
    Reservation& operator=(Reservation&& other) noexcept;
    ~Reservation();

    // Gives back whatever it holds above `most`.
    void ShrinkTo(Amount most);
    // Takes over what another reservation of the same account holds.
    void Absorb(Reservation other);

    Amount amount() const { return amount_; }

   private:
    friend class Admission;
    Admission* owner_ = nullptr;
    Holdings::iterator holding_;
    Amount amount_;
  };

  // `reclaim` may give back memory that is held but not needed. It runs inside Reserve, outside
  // this object's lock, when a request reaches into the last eighth.
  Admission(Amount capacity, std::function<void()> reclaim)
      : capacity_(capacity), reclaim_(std::move(reclaim)) {}

  // RESOURCE_EXHAUSTED if there is no room now, and INVALID_ARGUMENT if there never will be.
  absl::StatusOr<Reservation> Reserve(const Account& account, Amount amount);

  // Memory that would be useful but is not needed. It reclaims none, and so may be called under any
  // lock.
  absl::StatusOr<Reservation> ReserveSpare(const Account& account, int64_t bytes) {
    return Grant(account, {.bytes = bytes});
  }

  Amount capacity() const { return capacity_; }
  // The memory that is not kept for accounts that hold little.
  int64_t open_bytes() const;
  Amount used() const;

 private:
  absl::StatusOr<Reservation> Grant(Account account, Amount amount);

  const Amount capacity_;
  const std::function<void()> reclaim_;
  mutable Mutex mutex_;
  Amount used_ ABSL_GUARDED_BY(mutex_);
  Holdings holdings_ ABSL_GUARDED_BY(mutex_);
  std::optional<Caller> first_caller_ ABSL_GUARDED_BY(mutex_);
  bool has_many_callers_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_ADMISSION_H_
