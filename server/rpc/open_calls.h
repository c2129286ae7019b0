// The gRPC calls under way. It tells each when its deadline has passed, which gRPC does only for a
// deadline that the client has set. One thread looks at them all now and then, so that moving a
// deadline costs nothing. Thread-safe.

#ifndef MANDEL_SERVER_RPC_OPEN_CALLS_H_
#define MANDEL_SERVER_RPC_OPEN_CALLS_H_

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <thread>
#include <unordered_set>

#include "program/mutex.h"
#include "server/access/client_address.h"
#include "server/clock.h"

namespace mandel::rpc {

class OpenCalls {
  struct Connection {
    int calls = 0;
    std::atomic<Clock::time_point> last_read = Clock::time_point::min();
    std::atomic<size_t> reply_bytes = 0;
  };
  using Connections = std::map<SocketEnd, Connection>;

 public:
  // Its virtual methods run under a lock, so they must not call Add or Remove.
  class Member {
   public:
    // Runs at each look until the deadline is moved or the call is removed. `last_read` is the time
    // of the latest NoteRead by any call on its connection.
    virtual void OnOverdue(Clock::time_point last_read) = 0;
    virtual void Abort() = 0;

   protected:
    ~Member() = default;
    void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }
    // These two only between Add and Remove.
    void NoteRead() { connection_->second.last_read = Clock::now(); }
    // Returns the connection's sum, since it last had no call.
    size_t CountReply(size_t bytes) { return connection_->second.reply_bytes += bytes; }

   private:
    friend class OpenCalls;
    std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
    Connections::iterator connection_;
  };

  // A deadline is noticed up to `period` late.
  explicit OpenCalls(Duration period);

  void Add(Member& call, const SocketEnd& peer);
  void Remove(Member& call);

  // Returns when no call is open, or after `time`.
  void WaitForNone(Duration time);
  void AbortAll();

 private:
  void Watch(const std::stop_token& stop, Duration period);

  Mutex mutex_;
  std::condition_variable emptied_;
  std::unordered_set<Member*> calls_ ABSL_GUARDED_BY(mutex_);
  Connections connections_ ABSL_GUARDED_BY(mutex_);
  std::jthread watcher_;
};

}  // namespace mandel::rpc

#endif  // MANDEL_SERVER_RPC_OPEN_CALLS_H_
