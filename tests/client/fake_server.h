// A Renderer service on loopback that a test scripts. Each call runs its script on a thread of its
// own, so a script may block. Like the first release, it echoes no option and has no FollowSearch.
// Its FindMinibrot finds nothing. Thread-safe.

#ifndef MANDEL_TESTS_CLIENT_FAKE_SERVER_H_
#define MANDEL_TESTS_CLIENT_FAKE_SERVER_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel {

// One tile or frame request, as its script sees it.
struct FakeCall {
  int number = 0;  // From 1, in order of arrival.
  std::string peer;
  absl::Time deadline;
  v1::RenderTileRequest tile;
  v1::RenderFrameRequest frame;
};

// A script's side of a call.
class FakeReply {
 public:
  virtual ~FakeReply() = default;

  // Sets a tile's data, or sends a chunk of a frame.
  virtual void Data(std::string_view bytes) = 0;
  // Sets a tile's info, or sends a frame's.
  virtual void Info(const v1::RenderInfo& info = {}) = 0;
  // Sends a frame's header. Does nothing for a tile.
  virtual void Header(const v1::Options& echo = {}) = 0;
  virtual void PushBack(const std::string& milliseconds) = 0;
  // Blocks until the client has gone, or the server is stopped. Returns CANCELLED.
  virtual absl::Status Hang() = 0;

  // Sends a complete tile or frame. Returns OK.
  absl::Status Whole(std::string_view bytes, const v1::RenderInfo& info = {});
};

class FakeServer {
 public:
  using Script = std::function<absl::Status(const FakeCall&, FakeReply&)>;

  // Answers every request with `bytes`.
  static Script Serve(std::string bytes);
  // Answers every request with `status`.
  static Script Fail(absl::Status status);
  // Answers no request.
  static Script Hang();

  explicit FakeServer(Script script, const std::string& address = "127.0.0.1:0");
  // Cancels the open calls.
  ~FakeServer();

  const std::string& address() const;
  void SetHealthy(bool healthy);

  // The tile and frame requests so far. GetServerInfo reports their number too.
  std::vector<FakeCall> calls() const;
  void AwaitCalls(int count) const;
  // Waits until `count` scripts have returned.
  void AwaitEnded(int count) const;

 private:
  class Service;

  std::unique_ptr<Service> service_;
};

// A loopback address that refuses connections for as long as this object lives.
class DeadAddress {
 public:
  DeadAddress();
  DeadAddress(const DeadAddress&) = delete;
  DeadAddress& operator=(const DeadAddress&) = delete;
  ~DeadAddress();

  const std::string& address() const { return address_; }

 private:
  int socket_;
  std::string address_;
};

}  // namespace mandel

#endif  // MANDEL_TESTS_CLIENT_FAKE_SERVER_H_
