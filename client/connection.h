// A gRPC channel to one or more servers, and the retries of the calls on it. It is thread-safe, and
// has one thread of its own, which completes the calls made with StartTile.

#ifndef MANDEL_CLIENT_CONNECTION_H_
#define MANDEL_CLIENT_CONNECTION_H_

#include <functional>
#include <memory>
#include <stop_token>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/frame_sink.h"
#include "client/options.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::client_internal {

// What ends a call early. Both cover its retries and the pauses between them.
struct CallLimits {
  absl::Time deadline;
  std::stop_token stop;
};

class Connection {
 public:
  using TileCallback = absl::AnyInvocable<void(absl::StatusOr<v1::RenderTileResponse>)>;

  Connection(std::shared_ptr<grpc::Channel> channel, const ClientOptions& options);
  // No call may be open, though the last callback may still be running.
  ~Connection();

  absl::StatusOr<v1::RenderTileResponse> RenderTile(const v1::RenderTileRequest& request,
                                                    const CallLimits& limits);
  absl::StatusOr<v1::RenderInfo> RenderFrame(const v1::RenderFrameRequest& request,
                                             const FrameSink& sink, const CallLimits& limits);
  absl::StatusOr<v1::FindMinibrotResponse> FindMinibrot(const v1::FindMinibrotRequest& request,
                                                        const CallLimits& limits);
  absl::StatusOr<v1::FindMinibrotResponse> FollowSearch(
      const v1::FindMinibrotRequest& request,
      const std::function<void(const v1::SearchProgress&)>& on_progress, const CallLimits& limits);
  absl::StatusOr<v1::SurveyResponse> Survey(
      const v1::SurveyRequest& request,
      const std::function<void(const v1::SurveyProgress&)>& on_progress, const CallLimits& limits);
  absl::StatusOr<v1::ReadLocationResponse> ReadLocation(const v1::ReadLocationRequest& request,
                                                        const CallLimits& limits);
  absl::StatusOr<v1::GetServerInfoResponse> GetServerInfo(const CallLimits& limits);

  // Returns at once. `done` runs exactly once, on the connection's thread.
  void StartTile(v1::RenderTileRequest request, CallLimits limits, TileCallback done);

 private:
  class Channel;
  class AsyncTile;

  std::unique_ptr<Channel> channel_;
};

}  // namespace mandel::client_internal

#endif  // MANDEL_CLIENT_CONNECTION_H_
