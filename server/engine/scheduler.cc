// No task or job is destroyed under the lock, since that may come back here.

#include "server/engine/scheduler.h"

#include <optional>
#include <utility>

#include "absl/container/inlined_vector.h"

namespace mandel {

// One device's side of the scheduler. The scheduler's mutex guards what changes.
class Scheduler::Desk final : public WorkSource {
 public:
  Desk(Scheduler& scheduler, std::string name, std::function<void()> wake)
      : scheduler(scheduler),
        index(scheduler.desks_.size()),
        name(std::move(name)),
        wake(std::move(wake)) {}

  std::unique_ptr<Turn> Take(const Demand& demand) override {
    return scheduler.Take(*this, demand);
  }
  bool has_work() const override {
    const Lock lock(scheduler.mutex_);
    return !queue.empty();
  }

  Scheduler& scheduler;
  const size_t index;
  const std::string name;
  const std::function<void()> wake;
  FairQueue queue;
  bool takes_patches = false;
  // By the balance, since anything that it goes by last changed.
  bool turned_away = false;
};

// Declare it before the lock, and it wakes its devices once that has been released.
class Scheduler::Wakes {
 public:
  ~Wakes() {
    for (const Desk* desk : desks_) desk->wake();
  }
  void Add(const Desk& desk) { desks_.push_back(&desk); }

 private:
  absl::InlinedVector<const Desk*, 4> desks_;
};

// A job at one device.
struct Scheduler::Seat : FairQueue::Item {
  Job* job = nullptr;
  int turns = 0;  // Under way.
  // Those that have been posted, in order, and then those set aside, the latest first.
  std::list<Task> posted;
  std::list<Task> set_aside;
};

// The scheduler's mutex guards what changes.
class Scheduler::Job : public std::enable_shared_from_this<Job> {
 public:
  Job(Lane lane, size_t desks) : lane(static_cast<int>(lane)), seats(desks) {
    for (Seat& seat : seats) seat.job = this;
  }

  const int lane;
  std::vector<Seat> seats;  // By desk.
  std::list<Account> claims;
  JobPtr awaited;
  Cutter* cutter = nullptr;   // While it may have patches to cut.
  int64_t uncut_samples = 0;  // When last asked.
  int requests = 0;           // Its own claims, and those of the jobs that await it.
  bool ready = false;
  bool closed = false;
  Duration waited = {};
  std::optional<Clock::time_point> waits_since;
};

struct Scheduler::OpenTurn final : Turn {
  OpenTurn(Desk& desk, JobPtr job, const FairQueue::Bill& bill)
      : desk(desk), job(std::move(job)), bill(bill) {}
  ~OpenTurn() override {
    desk.scheduler.End(*this);
    task = {};  // Before the job, which it may refer to.
  }

  Desk& desk;
  const JobPtr job;
  const FairQueue::Bill bill;
};

Scheduler::Scheduler(TimeSource now, std::function<void()> wake_workers) : now_(std::move(now)) {
  desks_.push_back(std::make_unique<Desk>(*this, WorkerPool::kName, std::move(wake_workers)));
}

Scheduler::~Scheduler() = default;

WorkSource& Scheduler::workers_source() { return *desks_.front(); }

void Scheduler::Start(Device& device, DeviceContext context) {
  Desk* desk = desks_.front().get();
  if (const std::string name = device.info().name; name != desk->name) {
    desks_.push_back(std::make_unique<Desk>(*this, name, [&device] { device.Wake(); }));
    desk = desks_.back().get();
  }
  context.source = desk;
  device.Start(std::move(context));
  const DeviceInfo info = device.info();
  const Lock lock(mutex_);
  desk->takes_patches = true;
  balance_.Add(info);
}

// Jobs and claims.

Scheduler::JobPtr Scheduler::NewJob(Lane lane) const {
  return std::make_shared<Job>(lane, desks_.size());
}

Scheduler::Claim::Claim(Scheduler& scheduler, JobPtr job, const Account& account)
    : scheduler_(scheduler), job_(std::move(job)), waited_before_(scheduler_.Waited(*job_)) {
  Wakes wakes;
  const Lock lock(scheduler_.mutex_);
  account_ = job_->claims.insert(job_->claims.end(), account);
  scheduler_.Join(*job_, account, wakes);
  if (job_->awaited) scheduler_.Join(*job_->awaited, account, wakes);
}

Scheduler::Claim::~Claim() {
  const Lock lock(scheduler_.mutex_);
  scheduler_.Leave(*job_, *account_);
  if (job_->awaited) scheduler_.Leave(*job_->awaited, *account_);
  job_->claims.erase(account_);
}

void Scheduler::Join(Job& job, const Account& account, Wakes& wakes) {
  ++job.requests;
  Refresh(job);
  for (const auto& desk : desks_) {
    desk->queue.Join(job.seats[desk->index], account);
    if (job.seats[desk->index].waiting()) wakes.Add(*desk);
  }
}

void Scheduler::Leave(Job& job, const Account& account) {
  for (const auto& desk : desks_) desk->queue.Leave(job.seats[desk->index], account);
  --job.requests;
  Refresh(job);
}

void Scheduler::Post(Job& job, Chore chore) {
  Wakes wakes;
  const Lock lock(mutex_);
  if (job.closed) return;
  job.seats.front().posted.push_back({.chore = std::move(chore)});
  Refresh(job);
  wakes.Add(*desks_.front());
}

void Scheduler::Offer(Job& job, Cutter& cutter) {
  JobPtr awaited;
  Wakes wakes;
  const Lock lock(mutex_);
  if (job.closed) return;
  awaited = StopAwaiting(job);
  job.cutter = &cutter;
  NoteUncut(job, wakes);
  Refresh(job);
  for (const auto& desk : desks_) {
    if (desk->takes_patches) wakes.Add(*desk);
  }
}

void Scheduler::Await(Job& job, JobPtr other) {
  Wakes wakes;
  const Lock lock(mutex_);
  if (job.closed) return;
  for (const Account& account : job.claims) Join(*other, account, wakes);
  job.awaited = std::move(other);
  Refresh(job);
}

Scheduler::JobPtr Scheduler::StopAwaiting(Job& job) {
  if (job.awaited) {
    for (const Account& account : job.claims) Leave(*job.awaited, account);
  }
  return std::move(job.awaited);
}

void Scheduler::Close(Job& job) {
  std::list<Task> tasks;
  JobPtr awaited;
  Wakes wakes;
  const Lock lock(mutex_);
  job.closed = true;
  awaited = StopAwaiting(job);
  job.cutter = nullptr;
  for (Seat& seat : job.seats) {
    tasks.splice(tasks.end(), seat.posted);
    tasks.splice(tasks.end(), seat.set_aside);
  }
  NoteUncut(job, wakes);
  Refresh(job);
}

// Tells the queues what the job now has for each device, and keeps count of its wait.
void Scheduler::Refresh(Job& job) {
  bool ready = false;
  bool runs = false;
  for (const auto& desk : desks_) {
    Seat& seat = job.seats[desk->index];
    const bool has_work = !seat.posted.empty() || !seat.set_aside.empty() ||
                          (job.cutter != nullptr && desk->takes_patches);
    desk->queue.SetWaiting(seat, has_work && job.requests > 0);
    ready |= seat.waiting();
    runs |= seat.turns > 0;
  }
  ready_jobs_[job.lane] += int{ready} - int{std::exchange(job.ready, ready)};
  const bool waits = job.awaited || (ready && !runs);
  if (waits && !job.waits_since) job.waits_since = now_();
  if (!waits && job.waits_since) job.waited += now_() - *std::exchange(job.waits_since, {});
}

Duration Scheduler::Waited(const Job& job) const {
  const Lock lock(mutex_);
  return job.waits_since ? job.waited + (now_() - *job.waits_since) : job.waited;
}

std::list<Account> Scheduler::Claimants(const Job& job) const {
  const Lock lock(mutex_);
  return job.claims;
}

int64_t Scheduler::waiting(Lane lane) const {
  const Lock lock(mutex_);
  return ready_jobs_[static_cast<int>(lane)];
}

// Turns.

std::unique_ptr<Turn> Scheduler::Take(Desk& desk, const Demand& demand) {
  Wakes wakes;
  const Lock lock(mutex_);
  if (demand.short_only && !desk.queue.NextIsShort()) return nullptr;
  Task task;
  absl::InlinedVector<Job*, 4> asked;
  const std::optional<FairQueue::Bill> bill = desk.queue.Pick([&](FairQueue::Item& item) {
    if (demand.short_only && !item.is_short()) return false;
    auto& seat = static_cast<Seat&>(item);
    if (seat.turns >= demand.max_turns_per_job) return false;
    asked.push_back(seat.job);
    mutex_.AssertHeld();
    task = NextTask(seat, desk, demand, wakes);
    return static_cast<bool>(task);
  });
  if (bill) ++asked.back()->seats[desk.index].turns;
  for (Job* job : asked) Refresh(*job);
  if (!bill) return nullptr;
  auto turn = std::make_unique<OpenTurn>(desk, asked.back()->shared_from_this(), *bill);
  turn->task = std::move(task);
  return turn;
}

// A job finishes what it has begun before it begins more, which keeps down what is set aside.
Task Scheduler::NextTask(Seat& seat, Desk& desk, const Demand& demand, Wakes& wakes) {
  for (std::list<Task>* tasks : {&seat.posted, &seat.set_aside}) {
    if (tasks->empty()) continue;
    Task task = std::move(tasks->front());
    tasks->pop_front();
    return task;
  }
  Job& job = *seat.job;
  if (job.cutter == nullptr) return {};
  if (const Work uncut = NoteUncut(job, wakes);
      uncut.samples > 0 && !balance_.ShouldTake(desk.name, uncut, uncut_samples_[job.lane])) {
    desk.turned_away = true;
    return {};
  }
  auto [lease, has_more] = job.cutter->CutPatch(desk.name, demand);
  if (!has_more) job.cutter = nullptr;
  if (lease && balance_.has_rivals()) {
    const Sampling& sampling = lease->patch().sampling;
    lease->scheduler_ = this;
    lease->device_ = desk.name;
    lease->work_ = {sampling.number_type, int64_t{sampling.columns()} * sampling.rows()};
    balance_.Hold(desk.name, lease->work_);
  }
  NoteUncut(job, wakes);
  return {.patch = std::move(lease)};
}

void Scheduler::End(OpenTurn& turn) {
  const Lock lock(mutex_);
  Job& job = *turn.job;
  if (turn.task && !job.closed) {
    job.seats[turn.desk.index].set_aside.push_front(std::move(turn.task));
  }
  --job.seats[turn.desk.index].turns;
  Refresh(job);
  turn.desk.queue.Settle(turn.bill, turn.time);
}

// The balance among devices.

Scheduler::Lease::~Lease() {
  if (scheduler_ == nullptr) return;
  Wakes wakes;
  const Lock lock(scheduler_->mutex_);
  scheduler_->balance_.Hold(device_, {work_.type, -work_.samples});
  scheduler_->Recall(wakes);
}

Work Scheduler::NoteUncut(Job& job, Wakes& wakes) {
  if (!balance_.has_rivals()) return {};
  const Work uncut = job.cutter != nullptr ? job.cutter->Uncut() : Work();
  if (const int64_t more = uncut.samples - std::exchange(job.uncut_samples, uncut.samples)) {
    uncut_samples_[job.lane] += more;
    Recall(wakes);
  }
  return uncut;
}

void Scheduler::Recall(Wakes& wakes) {
  for (const auto& desk : desks_) {
    if (std::exchange(desk->turned_away, false)) wakes.Add(*desk);
  }
}

}  // namespace mandel
