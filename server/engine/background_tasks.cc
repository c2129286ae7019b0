#include "server/engine/background_tasks.h"

#include <utility>

namespace mandel {

void BackgroundTasks::Post(const std::string& address, WorkerPool::Task slice) {
  const Lock lock(mutex_);
  const auto backlog = backlogs_.try_emplace(address).first;
  backlog->second.slices.push_back(std::move(slice));
  if (backlog->second.runners == workers_.size()) return;
  ++backlog->second.runners;
  workers_.Post(Lane::kFrame, [this, backlog] { Run(backlog); });
}

void BackgroundTasks::Run(Backlogs::iterator backlog) {
  Lock lock(mutex_);
  auto& [slices, runners] = backlog->second;
  if (slices.empty()) {
    if (--runners == 0) backlogs_.erase(backlog);
    return;
  }
  WorkerPool::Task slice = std::move(slices.front());
  slices.pop_front();
  lock.unlock();
  std::move(slice)();
  workers_.Post(Lane::kFrame, [this, backlog] { Run(backlog); });
}

}  // namespace mandel
