#include "server/rpc/open_calls.h"

namespace mandel::rpc {

OpenCalls::OpenCalls(Duration period)
    : watcher_([this, period](const std::stop_token& stop) { Watch(stop, period); }) {}

void OpenCalls::Add(Member& call, const SocketEnd& peer) {
  const Lock lock(mutex_);
  calls_.insert(&call);
  call.connection_ = connections_.try_emplace(peer).first;
  ++call.connection_->second.calls;
}

void OpenCalls::Remove(Member& call) {
  const Lock lock(mutex_);
  calls_.erase(&call);
  if (--call.connection_->second.calls == 0) connections_.erase(call.connection_);
  if (calls_.empty()) emptied_.notify_all();
}

void OpenCalls::WaitForNone(Duration time) {
  Lock lock(mutex_);
  emptied_.wait_for(lock, time, [this]() MANDEL_REQUIRES(mutex_) { return calls_.empty(); });
}

void OpenCalls::AbortAll() {
  const Lock lock(mutex_);
  for (Member* call : calls_) call->Abort();
}

void OpenCalls::Watch(const std::stop_token& stop, Duration period) {
  Lock lock(mutex_);
  std::condition_variable_any pause;
  while (!pause.wait_for(lock, stop, period, [&stop] { return stop.stop_requested(); })) {
    const Clock::time_point now = Clock::now();
    for (Member* call : calls_) {
      if (call->deadline_.load() <= now) call->OnOverdue(call->connection_->second.last_read);
    }
  }
}

}  // namespace mandel::rpc
