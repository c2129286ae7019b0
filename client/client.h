// The C++ client of a Mandel server.
//
//   absl::StatusOr<mandel::Client> client = mandel::Client::Create({.server = "127.0.0.1:50051"});
//   absl::StatusOr<mandel::v1::RenderTileResponse> tile =
//       client->RenderTile(request, absl::Seconds(10));
//
// A Client is thread-safe and cheap to copy; copies share its connections. Errors keep the server's
// status code and message. A server that is too old for an option gives UNIMPLEMENTED, and never a
// result without that option.
//
// Calls go in turn to each healthy server. UNAVAILABLE is retried, and so is RESOURCE_EXHAUSTED
// when the server asks for that: a bounded number of times, with jitter, and within the call's
// timeout. Until some server has answered, finding none that accepts a connection fails at once.

#ifndef MANDEL_CLIENT_CLIENT_H_
#define MANDEL_CLIENT_CLIENT_H_

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/frame_sink.h"
#include "client/options.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel {

using TileResult = absl::StatusOr<v1::RenderTileResponse>;
using FrameResult = absl::StatusOr<v1::RenderInfo>;

// A submitted tile. Thread-safe and move-only; it may outlive its Client. Destroying it cancels the
// tile.
class [[nodiscard]] PendingTile {
 public:
  PendingTile(PendingTile&&) noexcept;
  PendingTile& operator=(PendingTile&&) noexcept;
  ~PendingTile();

  // Blocks until the tile has ended. Every call gives the same result.
  TileResult Wait() const;

  // Whether Wait would return at once.
  bool done() const;

  // Stops the server's work and ends the tile with CANCELLED, unless its reply comes first.
  void Cancel() const;

 private:
  friend class Client;
  struct State;

  explicit PendingTile(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

// A submitted frame. Thread-safe and move-only; it may outlive its Client. Destroying it cancels
// the frame, and waits until its callbacks have returned.
class [[nodiscard]] PendingFrame {
 public:
  PendingFrame(PendingFrame&&) noexcept;
  PendingFrame& operator=(PendingFrame&&) noexcept;
  ~PendingFrame();

  // Blocks until the frame has ended. Every call gives the same result.
  FrameResult Wait() const;

  // Whether Wait would return at once.
  bool done() const;

  // Stops the server's work and ends the frame with CANCELLED, unless it ends first.
  void Cancel() const;

 private:
  friend class Client;
  struct State;

  explicit PendingFrame(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

// Each call's `timeout` sets its deadline, retries included. A request on `stop` ends a blocking
// call with CANCELLED.
class Client {
 public:
  using Options = ClientOptions;

  // Checks `options`, but connects only on the first call. Each Client made here has sockets of its
  // own.
  static absl::StatusOr<Client> Create(const Options& options = {});

  // Renders a tile and waits for it. It does not queue behind submitted tiles.
  TileResult RenderTile(const v1::RenderTileRequest& request,
                        absl::Duration timeout = absl::InfiniteDuration(),
                        std::stop_token stop = {}) const;

  // Returns at once. Submit any number: `max_in_flight` are sent at a time, in order, and `timeout`
  // starts when the tile is sent.
  //
  // `on_done`, if set, sees the result once, before Wait does. It runs on any thread, and other
  // replies wait for it, so it must not block. It must not own a Client or a PendingTile.
  PendingTile SubmitTile(v1::RenderTileRequest request,
                         absl::Duration timeout = absl::InfiniteDuration(),
                         std::function<void(const TileResult&)> on_done = nullptr) const;

  // Streams a frame into `sink`, holding one chunk at a time. It is retried only until the first
  // byte reaches the sink. A stream that ends early is an error even if its status is OK.
  absl::StatusOr<v1::RenderInfo> RenderFrame(const v1::RenderFrameRequest& request,
                                             const FrameSink& sink,
                                             absl::Duration timeout = absl::InfiniteDuration(),
                                             std::stop_token stop = {}) const;

  // Returns at once, and runs RenderFrame on a thread of the frame's own. `on_done`, if set, sees
  // the result there, before Wait does. It and the sink may block, but must not wait for or destroy
  // the PendingFrame.
  PendingFrame SubmitFrame(v1::RenderFrameRequest request, FrameSink sink,
                           absl::Duration timeout = absl::InfiniteDuration(),
                           std::function<void(const FrameResult&)> on_done = nullptr) const;

  // RenderFrame's pixels and record, from strips that all the servers share. A strip that is lost
  // is rendered again. The sink's on_progress and on_reference run on other threads, one at a time.
  // Each strip would repeat the survey of an "auto", so call Survey first.
  absl::StatusOr<v1::RenderInfo> RenderSplitFrame(const v1::RenderFrameRequest& request,
                                                  const FrameSink& sink,
                                                  absl::Duration timeout = absl::InfiniteDuration(),
                                                  const std::stop_token& stop = {},
                                                  const SplitOptions& split = {}) const;

  // NOT_FOUND if no copy of the set has its centre there.
  absl::StatusOr<v1::FindMinibrotResponse> FindMinibrot(
      const v1::FindMinibrotRequest& request, absl::Duration timeout = absl::InfiniteDuration(),
      std::stop_token stop = {}) const;

  // The same. `on_progress` runs on the calling thread a few times a second, unless the server is
  // too old to report any.
  absl::StatusOr<v1::FindMinibrotResponse> FollowSearch(
      const v1::FindMinibrotRequest& request,
      const std::function<void(const v1::SearchProgress&)>& on_progress,
      absl::Duration timeout = absl::InfiniteDuration(), std::stop_token stop = {}) const;

  // Finds an iteration limit and a colour curve for a view. `on_progress` runs on the calling
  // thread.
  absl::StatusOr<v1::SurveyResponse> Survey(
      const v1::SurveyRequest& request, absl::Duration timeout = absl::InfiniteDuration(),
      std::stop_token stop = {},
      const std::function<void(const v1::SurveyProgress&)>& on_progress = nullptr) const;

  // Has a server read a view or a palette from a file's bytes, a link or pasted text.
  absl::StatusOr<v1::ReadLocationResponse> ReadLocation(
      const v1::ReadLocationRequest& request, absl::Duration timeout = absl::InfiniteDuration(),
      std::stop_token stop = {}) const;

  // The same for a file on this machine. Of a large picture, it sends only the two ends.
  absl::StatusOr<v1::ReadLocationResponse> ReadLocationFile(
      const std::string& path, absl::Duration timeout = absl::InfiniteDuration(),
      std::stop_token stop = {}) const;

  // Describes one of the servers.
  absl::StatusOr<v1::GetServerInfoResponse> GetServerInfo(
      absl::Duration timeout = absl::InfiniteDuration(), std::stop_token stop = {}) const;

 private:
  struct Shared;

  explicit Client(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {}

  std::shared_ptr<Shared> shared_;
};

}  // namespace mandel

#endif  // MANDEL_CLIENT_CLIENT_H_
