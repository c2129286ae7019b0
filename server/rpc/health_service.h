// gRPC's standard health service. The library's own never ends a Watch, which holds up a server
// that is stopping, and leaves it silent, which a proxy takes for a failure. Thread-safe.

#ifndef MANDEL_SERVER_RPC_HEALTH_SERVICE_H_
#define MANDEL_SERVER_RPC_HEALTH_SERVICE_H_

#include <thread>
#include <unordered_set>

#include "program/mutex.h"
#include "server/clock.h"
#include "server/rpc/raw_service.h"

namespace mandel::rpc {

class HealthService {
 public:
  // Each Watch hears the status again after every `period`.
  explicit HealthService(Duration period);

  grpc::Service& service() { return service_; }

  void StopServing();
  // Ends each Watch, now or later, once it has heard the status.
  void EndWatches();

 private:
  class Reactor;

  void TellAll() MANDEL_REQUIRES(mutex_);

  RawService service_;
  Mutex mutex_;
  bool serving_ ABSL_GUARDED_BY(mutex_) = true;
  bool ending_ ABSL_GUARDED_BY(mutex_) = false;
  std::unordered_set<Reactor*> watches_ ABSL_GUARDED_BY(mutex_);
  std::jthread repeater_;
};

}  // namespace mandel::rpc

#endif  // MANDEL_SERVER_RPC_HEALTH_SERVICE_H_
