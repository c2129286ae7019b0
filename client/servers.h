// The servers of a long piece of work, which outlasts their restarts. Thread-safe.

#ifndef MANDEL_CLIENT_SERVERS_H_
#define MANDEL_CLIENT_SERVERS_H_

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "client/client.h"
#include "program/mutex.h"

namespace mandel {

class Servers {
 public:
  struct Options {
    std::string address;  // The client's.
    absl::Duration timeout = absl::InfiniteDuration();
    // How long they may all be away, once one has answered.
    absl::Duration wait = absl::ZeroDuration();
    // Hears once of each absence, on any thread.
    std::function<void()> on_wait;
    int replicas = 0;  // 0 to count them in `address`.
  };

  Servers(Client client, Options options)
      : client_(std::move(client)), options_(std::move(options)) {}

  const Client& client() const { return client_; }
  // It may look a name up.
  int CountReplicas() const;
  // Of work that starts now.
  absl::Time Deadline() const;

  // Makes a call again for as long as it is UNAVAILABLE and there is hope. The call must run its
  // argument whenever it hears from a server.
  using Call = absl::FunctionRef<absl::Status(const std::function<void()>& note_answer)>;
  absl::Status Persist(absl::Time deadline, const std::stop_token& stop, Call call);

 private:
  void NoteAnswer();
  // When to give up on servers that are away now.
  absl::Time EndOfWait();

  const Client client_;
  const Options options_;
  Mutex mutex_;
  // Unset while they answer.
  std::optional<absl::Time> end_of_wait_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace mandel

#endif  // MANDEL_CLIENT_SERVERS_H_
