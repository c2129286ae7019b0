#include "server/engine/scheduler.h"

namespace mandel {
namespace {

// How many patches of a device a caller may hold for each that the device has room for. Alone, a
// connection gets four fifths of it, and rivals tend to equal shares. An address may go further
// with connections that hold nothing yet, so that its busy ones do not lock those out.
constexpr int64_t kConnectionLeasesPerRoom = 4;
constexpr int64_t kAddressLeasesPerRoom = 6;
constexpr int64_t kAddressFirstLeasesPerRoom = 12;

// An ordinary tile on the CPU.
constexpr int kTilePatchesPerTurn = 4;

}  // namespace

Scheduler::Lease::~Lease() {
  if (scheduler_ == nullptr) return;
  const Lock lock(scheduler_->mutex_);
  for (Share* share = share_; share != nullptr; share = share->parent) {
    --share->leases;
    --share->leases_by_device[device_];
  }
  Prune(share_);
  scheduler_->balance_.Hold(device_, {work_.type, -work_.samples});
  scheduler_->RecallDevices();
}

void Scheduler::AddDevice(const DeviceInfo& device) {
  const Lock lock(mutex_);
  balance_.Add(device);
}

Scheduler::Share& Scheduler::PartOf(Share& whole, const std::string& name) {
  std::unique_ptr<Share>& part = whole.parts[name];
  if (!part) part = std::make_unique<Share>(&whole, name);
  return *part;
}

void Scheduler::Prune(Share* share) {
  while (share->parent != nullptr && share->waiting == 0 && share->leases == 0) {
    Share* parent = share->parent;
    parent->parts.erase(parent->parts.find(share->name));
    share = parent;
  }
}

void Scheduler::Offer(const std::shared_ptr<Job>& job) {
  {
    const Lock lock(mutex_);
    if (places_.contains(job.get())) return;
    Share& address = PartOf(lanes_[static_cast<int>(job->lane())], job->caller().address);
    Share& connection = PartOf(address, std::to_string(job->caller().port));
    places_[job.get()] = {&connection, connection.jobs.insert(connection.jobs.end(), job)};
    for (Share* share = &connection; share != nullptr; share = share->parent) {
      if (++share->waiting == 1 && share->parent != nullptr) {
        share->turn = share->parent->turns.insert(share->parent->turns.end(), share);
      }
    }
    NoteUncut(*job);
  }
  wake_(job->lane());
}

void Scheduler::Withdraw(const Job& job) {
  const Lock lock(mutex_);
  if (places_.contains(&job)) Dequeue(job);
}

Work Scheduler::NoteUncut(Job& job) {
  if (!balance_.has_rivals()) return {};
  const Work uncut = job.Uncut();
  if (const int64_t before = std::exchange(places_.at(&job).samples, uncut.samples);
      before != uncut.samples) {
    waiting_samples_[static_cast<int>(job.lane())] += uncut.samples - before;
    RecallDevices();
  }
  return uncut;
}

bool Scheduler::IsForOthers(Job& job, std::string_view device) {
  const Work uncut = NoteUncut(job);
  const int64_t waiting = waiting_samples_[static_cast<int>(job.lane())];
  if (uncut.samples == 0 || balance_.ShouldTake(device, uncut, waiting)) return false;
  turned_away_.emplace(job.lane(), device);
  return true;
}

void Scheduler::RecallDevices() {
  for (const auto& [lane, device] : turned_away_) recall_(lane, device);
  turned_away_.clear();
}

void Scheduler::Dequeue(const Job& job) {
  const Place place = places_.extract(&job).mapped();
  waiting_samples_[static_cast<int>(job.lane())] -= place.samples;
  place.connection->jobs.erase(place.job);
  for (Share* share = place.connection; share != nullptr; share = share->parent) {
    if (--share->waiting == 0 && share->parent != nullptr) share->parent->turns.erase(share->turn);
  }
  Prune(place.connection);
}

std::unique_ptr<Assignment> Scheduler::Take(Lane lane, const Demand& demand) {
  const Lock lock(mutex_);
  return TakeFrom(lanes_[static_cast<int>(lane)], lane, demand);
}

bool Scheduler::MayLease(const Share& share, const Demand& demand) {
  const auto holds_under = [&](const Share& holder, int64_t most) {
    const auto leases = holder.leases_by_device.find(demand.device);
    return leases == holder.leases_by_device.end() || leases->second < most;
  };
  const int64_t room = demand.room;
  const bool is_address = !share.parts.empty();
  if (is_address) return holds_under(share, kAddressFirstLeasesPerRoom * room);
  return holds_under(share, 1) || (holds_under(share, kConnectionLeasesPerRoom * room) &&
                                   holds_under(*share.parent, kAddressLeasesPerRoom * room));
}

// Dequeueing a job may destroy its shares, unless they have a lease. Hence the care with iterators.
// NOLINTNEXTLINE(misc-no-recursion): it goes from lane to address to connection.
std::unique_ptr<Scheduler::Lease> Scheduler::TakeFrom(Share& share, Lane lane,
                                                      const Demand& demand) {
  if (!share.jobs.empty()) return CutFrom(share, lane, demand);
  auto next = share.turns.begin();
  for (size_t left = share.turns.size(); left > 0; --left) {
    Share& part = **next++;
    if (!MayLease(part, demand)) continue;
    const int64_t waiting = part.waiting;
    if (auto lease = TakeFrom(part, lane, demand)) {
      if (lane == Lane::kFrame || part.waiting < waiting ||
          ++part.patches_in_turn == kTilePatchesPerTurn) {
        part.patches_in_turn = 0;
        if (part.waiting > 0) share.turns.splice(share.turns.end(), share.turns, part.turn);
      }
      return lease;
    }
  }
  return nullptr;
}

std::unique_ptr<Scheduler::Lease> Scheduler::CutFrom(Share& connection, Lane lane,
                                                     const Demand& demand) {
  auto next = connection.jobs.begin();
  for (size_t left = connection.jobs.size(); left > 0; --left) {
    const auto job = next++;
    if (IsForOthers(**job, demand.device)) continue;
    Job::Cut cut = (*job)->CutPatch(demand);
    if (cut.lease) {
      cut.lease->scheduler_ = this;
      cut.lease->share_ = &connection;
      cut.lease->device_ = demand.device;
      const Sampling& sampling = cut.lease->patch().sampling;
      cut.lease->work_ = {sampling.number_type, int64_t{sampling.columns()} * sampling.rows()};
      balance_.Hold(demand.device, cut.lease->work_);
      NoteUncut(**job);
      RecallDevices();
      for (Share* share = &connection; share != nullptr; share = share->parent) {
        ++share->leases;
        ++share->leases_by_device[cut.lease->device_];
      }
    }
    if (!cut.has_more) {
      Dequeue(**job);
    } else if (cut.lease && lane == Lane::kFrame) {
      connection.jobs.splice(connection.jobs.end(), connection.jobs, job);
    }
    if (cut.lease) return std::move(cut.lease);
  }
  return nullptr;
}

int64_t Scheduler::waiting(Lane lane) const {
  const Lock lock(mutex_);
  return lanes_[static_cast<int>(lane)].waiting;
}

}  // namespace mandel
