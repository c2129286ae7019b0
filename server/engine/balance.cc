#include "server/engine/balance.h"

#include <algorithm>

namespace mandel {

double Balance::Member::Backlog() const {
  double time = 0;
  for (size_t type = 0; type < held_samples.size(); ++type) {
    time += held_samples[type] / device.rates[static_cast<NumberType>(type)];
  }
  return time;
}

// A GPU spreads a patch over all of itself, and the CPU gives it to one of its threads.
double Balance::Member::Finish(const Work& job) const {
  const double time = std::min(job.samples, device.patch_samples) / device.rates[job.type];
  return std::max(Backlog() + time, time * std::max(device.threads, 1));
}

void Balance::Add(const DeviceInfo& device) {
  if (device.rates.measured()) members_[device.name].device = device;
}

bool Balance::ShouldTake(std::string_view device, const Work& job, int64_t waiting_samples) const {
  const auto asker = members_.find(device);
  if (asker == members_.end()) return true;
  const double finish = asker->second.Finish(job);
  double done_by_others = 0;
  for (const auto& [name, other] : members_) {
    if (name == device || other.Finish(job) >= finish) continue;
    done_by_others += (finish - other.Backlog()) * other.device.rates[job.type];
  }
  return done_by_others < static_cast<double>(waiting_samples);
}

void Balance::Hold(std::string_view device, const Work& work) {
  if (const auto member = members_.find(device); member != members_.end()) {
    member->second.held_samples[static_cast<int>(work.type)] += work.samples;
  }
}

}  // namespace mandel
