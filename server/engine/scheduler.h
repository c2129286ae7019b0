// The one queue that all devices pull from. Thread-safe.
//
// In each lane, addresses take turns, and so do the connections of an address. A connection's tiles
// are served in order of arrival, and its frames take turns. A turn is one patch of a frame, or an
// ordinary tile's worth, so that tiles end one by one and not all at once.
//
// A patch stays on its device until it ends, which may take minutes. So nobody may fill a device:
// the more of its patches a caller holds, the more room it must leave for others.

#ifndef MANDEL_SERVER_ENGINE_SCHEDULER_H_
#define MANDEL_SERVER_ENGINE_SCHEDULER_H_

#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include "program/mutex.h"
#include "server/devices/patch_source.h"
#include "server/engine/balance.h"
#include "server/engine/caller.h"

namespace mandel {

class Job;

class Scheduler final : public PatchSource {
  struct Share;

 public:
  // An assignment that counts against its caller's share of a device for as long as it exists.
  class Lease : public Assignment {
   public:
    ~Lease() override;

   private:
    friend class Scheduler;
    Scheduler* scheduler_ = nullptr;
    Share* share_ = nullptr;
    std::string device_;
    Work work_;
  };

  // `wake` tells the devices of new patches. It is called with no lock held. `recall` must soon
  // tell one device to ask again. It is called under the locks of the scheduler and of any device.
  Scheduler(std::function<void(Lane)> wake, std::function<void(Lane, std::string device)> recall)
      : wake_(std::move(wake)), recall_(std::move(recall)) {}

  // Lets the device have only the patches that the Balance gives it.
  void AddDevice(const DeviceInfo& device);

  // Queues a job that has patches to cut, unless it is queued already.
  void Offer(const std::shared_ptr<Job>& job);
  void Withdraw(const Job& job);

  std::unique_ptr<Assignment> Take(Lane lane, const Demand& demand) override;

  // How many jobs are queued.
  int64_t waiting(Lane lane) const;

 private:
  using Jobs = std::list<std::shared_ptr<Job>>;

  // What a lane, an address in it, or a connection of that has queued and leased. It lasts for as
  // long as there is either.
  struct Share {
    Share* parent = nullptr;  // Null for a lane.
    std::string name;
    std::unordered_map<std::string, std::unique_ptr<Share>> parts;
    std::list<Share*> turns;           // The parts that wait, the next first.
    std::list<Share*>::iterator turn;  // In the parent's, while it waits.
    int patches_in_turn = 0;
    Jobs jobs;            // Only a connection has any.
    int64_t waiting = 0;  // Jobs, here or in its parts.
    int64_t leases = 0;
    std::map<std::string, int64_t, std::less<>> leases_by_device;
  };
  struct Place {
    Share* connection = nullptr;
    Jobs::iterator job;
    int64_t samples = 0;  // That it had left to cut, when last asked.
  };

  static Share& PartOf(Share& whole, const std::string& name);
  static void Prune(Share* share);
  static bool MayLease(const Share& share, const Demand& demand);
  Work NoteUncut(Job& job) MANDEL_REQUIRES(mutex_);
  bool IsForOthers(Job& job, std::string_view device) MANDEL_REQUIRES(mutex_);
  void RecallDevices() MANDEL_REQUIRES(mutex_);
  void Dequeue(const Job& job) MANDEL_REQUIRES(mutex_);
  std::unique_ptr<Lease> TakeFrom(Share& share, Lane lane, const Demand& demand)
      MANDEL_REQUIRES(mutex_);
  std::unique_ptr<Lease> CutFrom(Share& connection, Lane lane, const Demand& demand)
      MANDEL_REQUIRES(mutex_);

  const std::function<void(Lane)> wake_;
  const std::function<void(Lane, std::string)> recall_;
  mutable Mutex mutex_;
  std::array<Share, 2> lanes_ ABSL_GUARDED_BY(mutex_);
  std::unordered_map<const Job*, Place> places_ ABSL_GUARDED_BY(mutex_);
  Balance balance_ ABSL_GUARDED_BY(mutex_);
  std::array<int64_t, 2> waiting_samples_
      ABSL_GUARDED_BY(mutex_) = {};  // The sum over each lane's places.
  // Those that the balance has turned away, since anything that it goes by last changed.
  std::set<std::pair<Lane, std::string>> turned_away_ ABSL_GUARDED_BY(mutex_);
};

// A request that can be cut into patches.
class Job {
 public:
  struct Cut {
    std::unique_ptr<Scheduler::Lease> lease;  // Null if the job has none for this device now.
    bool has_more = false;  // If false, the job leaves the queue until it is offered again.
  };

  virtual ~Job() = default;
  virtual Lane lane() const = 0;
  virtual const Caller& caller() const = 0;
  // These two are called under the scheduler's lock.
  virtual Work Uncut() = 0;  // What could be cut now.
  virtual Cut CutPatch(const Demand& demand) = 0;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_SCHEDULER_H_
