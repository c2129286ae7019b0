// Hands out every turn on every device: for pixels, encoding, reference orbits, searches and
// planning. It keeps the tasks that have been set aside, and each device's FairQueue says whose
// turn it is.
//
// It refuses nothing and drops nothing: under overload every caller's work just goes more slowly,
// and Admission bounds how much there can be. Thread-safe.

#ifndef MANDEL_SERVER_ENGINE_SCHEDULER_H_
#define MANDEL_SERVER_ENGINE_SCHEDULER_H_

#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "program/mutex.h"
#include "server/devices/work_source.h"
#include "server/engine/balance.h"
#include "server/engine/caller.h"
#include "server/engine/fair_queue.h"

namespace mandel {

class Cutter;

class Scheduler {
 public:
  // Work that one or more requests wait for. It gets turns only while it has a claim.
  class Job;
  using JobPtr = std::shared_ptr<Job>;

  // Makes a job, and whatever that job awaits, part of an account's work.
  class Claim {
   public:
    Claim(Scheduler& scheduler, JobPtr job, const Account& account);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    // How long the job has waited since the claim was made.
    Duration waited() const { return scheduler_.Waited(*job_) - waited_before_; }

   private:
    Scheduler& scheduler_;
    const JobPtr job_;
    std::list<Account>::iterator account_;
    Duration waited_before_;
  };

  // An assignment that counts as its device's, in the Balance, for as long as it exists.
  class Lease : public Assignment {
   public:
    ~Lease() override;

   private:
    friend class Scheduler;
    Scheduler* scheduler_ = nullptr;
    std::string_view device_;
    Work work_;
  };

  // The workers are woken for chores, and have patches only if a device of their name is added.
  Scheduler(TimeSource now, std::function<void()> wake_workers);
  ~Scheduler();

  WorkSource& workers_source();
  // Starts the device with its source, before any job is made. It must outlive all jobs.
  void Start(Device& device, DeviceContext context);

  JobPtr NewJob(Lane lane) const;
  // A job's chores go before its patches, in order.
  void Post(Job& job, Chore chore);
  // Says that the job has patches to cut, and awaits nothing. `cutter` must last until Close.
  void Offer(Job& job, Cutter& cutter);
  // Until its next Offer, the job's claims are also claims on `other`.
  void Await(Job& job, JobPtr other);
  // Destroys its tasks: those set aside now, and those in a turn when that ends.
  void Close(Job& job);

  // The time in which it awaited another, or had work ready and no turn.
  Duration Waited(const Job& job) const;
  std::list<Account> Claimants(const Job& job) const;
  // How many jobs have work that is ready.
  int64_t waiting(Lane lane) const;

 private:
  class Desk;
  class Wakes;
  struct Seat;
  struct OpenTurn;

  std::unique_ptr<Turn> Take(Desk& desk, const Demand& demand);
  void End(OpenTurn& turn);
  Task NextTask(Seat& seat, Desk& desk, const Demand& demand, Wakes& wakes) MANDEL_REQUIRES(mutex_);
  Work NoteUncut(Job& job, Wakes& wakes) MANDEL_REQUIRES(mutex_);
  void Recall(Wakes& wakes) MANDEL_REQUIRES(mutex_);
  void Refresh(Job& job) MANDEL_REQUIRES(mutex_);
  void Join(Job& job, const Account& account, Wakes& wakes) MANDEL_REQUIRES(mutex_);
  void Leave(Job& job, const Account& account) MANDEL_REQUIRES(mutex_);
  JobPtr StopAwaiting(Job& job) MANDEL_REQUIRES(mutex_);

  const TimeSource now_;
  mutable Mutex mutex_;
  std::vector<std::unique_ptr<Desk>> desks_;  // The workers' first.
  Balance balance_ ABSL_GUARDED_BY(mutex_);
  // By lane.
  std::array<int64_t, 2> ready_jobs_ ABSL_GUARDED_BY(mutex_) = {};
  std::array<int64_t, 2> uncut_samples_ ABSL_GUARDED_BY(mutex_) = {};
};

// A picture that can be cut into patches. It is called under the scheduler's lock.
class Cutter {
 public:
  struct Cut {
    std::unique_ptr<Scheduler::Lease> lease;  // Null if it has none for this device now.
    bool has_more = false;  // If false, it is not asked until it is offered again.
  };

  virtual Work Uncut() = 0;  // What could be cut now.
  virtual Cut CutPatch(std::string_view device, const Demand& demand) = 0;

 protected:
  ~Cutter() = default;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_SCHEDULER_H_
