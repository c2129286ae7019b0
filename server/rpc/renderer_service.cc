#include "server/rpc/renderer_service.h"

#include <chrono>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "formats/auto_options.h"
#include "formats/location/messages.h"
#include "formats/schema.h"
#include "server/rpc/call.h"
#include "server/rpc/follow_call.h"
#include "server/rpc/raw_service.h"

namespace mandel::rpc {
namespace {

constexpr size_t kMaxChunkBytes = 1 << 20;

double Milliseconds(Duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

// The options for a reply, as FrameHeader in renderer.proto describes them.
v1::Options Echo(v1::Options asked, const Plan& plan) {
  for (const schema::Field* field : schema::OptionFields()) {
    if (field->number() > v1::Options::kAntialiasFieldNumber) continue;
    v1::Options::GetReflection()->ClearField(&asked, field);
  }
  // A new message, since a field that has been cleared keeps its memory.
  v1::Options echo = asked;
  echo.MergeFrom(plan.options);
  return echo;
}

v1::RenderInfo InfoOf(const RenderReport& report) {
  v1::RenderInfo info;
  info.mutable_devices()->Assign(report.devices.begin(), report.devices.end());
  // The proto has the same values in the same order, after an unspecified 0.
  info.set_number_type(static_cast<v1::NumberType>(static_cast<int>(report.number_type) + 1));
  schema::SetIterations(info, report.iterations);
  info.set_pixel_version(kPixelVersion);
  info.set_cached(report.cached);
  info.set_undecided(report.undecided);
  info.set_queue_ms(Milliseconds(report.queue_time));
  info.set_compute_ms(Milliseconds(report.compute_time));
  info.set_encode_ms(Milliseconds(report.encode_time));
  return info;
}

class TileCall final : public Call {
 public:
  using Call::Call;

 private:
  void Serve() override {
    v1::RenderTileRequest request;
    if (!TakeRequest(request)) return;
    options_ = request.options();
    if (!IsQuickToPlan(request)) {
      return Prepare(std::move(request), Lane::kTile, PlanTile,
                     [this](Plan plan) { Start(std::move(plan)); });
    }
    absl::StatusOr<Plan> plan = PlanTile(std::move(request), service_.limits);
    plan.ok() ? Start(*std::move(plan)) : End(plan.status());
  }

  void Start(Plan plan) {
    options_ = Echo(std::move(options_), plan);
    LimitTime();
    Hold(service_.engine.RenderTile(
        std::move(plan), [this](const auto& tile) { OnTile(tile); }, record_.caller));
  }

  void OnTile(const absl::StatusOr<Tile>& tile) {
    if (!tile.ok()) return End(tile.status());
    record_.NoteRender(tile->report);
    v1::RenderTileResponse response;
    response.set_data(*tile->bytes);
    *response.mutable_info() = InfoOf(tile->report);
    *response.mutable_options() = std::move(options_);
    Reply(response);
  }

  v1::Options options_;
};

class MinibrotCall final : public Call {
 public:
  using Call::Call;

 private:
  void Serve() override {
    v1::FindMinibrotRequest request;
    if (!TakeRequest(request)) return;
    Prepare(std::move(request), Lane::kFrame, SearchPlan::Create, [this](SearchPlan plan) {
      const auto reply = [this](const auto& found) {
        found.ok() ? Reply(*found) : End(found.status());
      };
      LimitTime();
      Hold(service_.engine.FindMinibrot(std::move(plan), reply, record_.caller));
    });
  }
};

class FollowSearchCall final : public FollowCall<v1::FollowSearchResponse> {
 public:
  using FollowCall::FollowCall;

 private:
  void Serve() override {
    v1::FindMinibrotRequest request;
    if (!TakeRequest(request)) return;
    Prepare(std::move(request), Lane::kFrame, SearchPlan::Create, [this](SearchPlan plan) {
      LimitTime();
      Hold(service_.engine.FindMinibrot(std::move(plan), ResultPoster(), record_.caller,
                                        ProgressPoster()));
      OnSent();
    });
  }
};

class SurveyCall final : public Call {
 public:
  using Call::Call;

 private:
  void Serve() override {
    v1::SurveyRequest request;
    if (!TakeRequest(request)) return;
    Prepare(SurveyView(std::move(request), service_.limits),
            [this](const v1::SurveyResponse& survey) { Reply(survey); });
  }
};

class FollowSurveyCall final : public FollowCall<v1::FollowSurveyResponse> {
 public:
  using FollowCall::FollowCall;

 private:
  void Serve() override {
    v1::SurveyRequest request;
    if (!TakeRequest(request)) return;
    SurveyOrder<v1::SurveyResponse> order = SurveyView(std::move(request), service_.limits);
    order.on_progress = ProgressPoster();
    Hold(service_.engine.RunSurvey<v1::SurveyResponse>(std::move(order), ResultPoster(),
                                                       record_.caller));
    OnSent();
  }
};

// At any time it waits for exactly one thing: a write, or a piece from the engine.
class FrameCall final : public Call {
 public:
  using Call::Call;

 private:
  void Serve() override {
    v1::RenderFrameRequest request;
    if (!TakeRequest(request)) return;
    asked_ = request.options();
    if (!NeedsSurvey(asked_)) {
      return Prepare(std::move(request), Lane::kFrame, PlanFrame,
                     [this](Plan plan) { Start(std::move(plan)); });
    }
    Prepare(SurveyFrame(std::move(request), service_.limits), [this](SurveyedPlan surveyed) {
      ApplySurvey(surveyed.survey, asked_);
      Start(std::move(surveyed.plan), &surveyed.survey);
    });
  }

  void Start(Plan plan, const v1::SurveyResponse* survey = nullptr) {
    v1::RenderFrameResponse message;
    v1::FrameHeader& header = *message.mutable_header();
    if (survey != nullptr) *header.mutable_survey() = *survey;
    header.set_width(plan.rect().width);
    header.set_height(plan.rect().height);
    *header.mutable_options() = Echo(std::move(asked_), plan);
    header.set_pixel_version(kPixelVersion);
    auto stream = service_.engine.RenderFrame(std::move(plan), record_.caller);
    if (!stream.ok()) return End(stream.status());
    stream_ = stream->get();
    Hold(*std::move(stream));
    // The extra second lets a client that is reading hear of the timeout.
    EndBy(Clock::now() + service_.engine.options().frame_timeout + std::chrono::seconds(1));
    Send(message);
  }

  void OnSent() override {
    if (!unsent_.empty()) return SendChunk();
    if (piece_.report) {
      record_.NoteRender(*piece_.report);
      v1::RenderFrameResponse message;
      *message.mutable_info() = InfoOf(*piece_.report);
      return Reply(message);
    }
    stream_->Read([this](absl::StatusOr<Piece> piece) {
      if (!piece.ok()) return End(piece.status());
      piece_ = *std::move(piece);
      unsent_ = piece_.bytes;
      SendChunk();
    });
  }

  void SendChunk() {
    const std::string_view bytes = unsent_.substr(0, kMaxChunkBytes);
    unsent_.remove_prefix(bytes.size());
    v1::RenderFrameResponse message;
    message.mutable_chunk()->set_data(bytes);
    message.mutable_chunk()->set_progress(piece_.progress);
    message.mutable_chunk()->set_reference_steps(piece_.reference_steps);
    Send(message);
  }

  v1::Options asked_;
  PictureStream* stream_ = nullptr;
  Piece piece_;
  std::string_view unsent_;  // Of piece_.bytes.
};

class LocationCall final : public Call {
 public:
  using Call::Call;

 private:
  // NOLINTNEXTLINE(performance-unnecessary-value-param): Prepare fixes the signature.
  static absl::StatusOr<v1::ReadLocationResponse> Read(v1::ReadLocationRequest request,
                                                       const PlanLimits&) {
    return location::ReadAsMessage(request.data(), request.name());
  }

  void Serve() override {
    v1::ReadLocationRequest request;
    if (!TakeRequest(request)) return;
    Prepare(std::move(request), Lane::kFrame, Read,
            [this](const v1::ReadLocationResponse& location) { Reply(location); });
  }
};

class InfoCall final : public Call {
 public:
  using Call::Call;

 private:
  void Serve() override {
    v1::GetServerInfoRequest request;
    if (TakeRequest(request)) Reply(service_.Describe());
  }
};

}  // namespace

std::unique_ptr<grpc::Service> NewRendererService(Service& service, OpenCalls& open_calls) {
  auto renderer = std::make_unique<RawService>();
  const auto add = [&]<class Kind>(std::type_identity<Kind>, const char* method, Route route) {
    renderer->Add(method, [&service, &open_calls, route](grpc::CallbackServerContext* context) {
      Call* call = new Kind({service, open_calls, *context, route});
      call->Begin();
      return call;
    });
  };
  add(std::type_identity<TileCall>(), "/mandel.v1.Renderer/RenderTile", Route::kTile);
  add(std::type_identity<FrameCall>(), "/mandel.v1.Renderer/RenderFrame", Route::kFrame);
  add(std::type_identity<MinibrotCall>(), "/mandel.v1.Renderer/FindMinibrot", Route::kMinibrot);
  add(std::type_identity<FollowSearchCall>(), "/mandel.v1.Renderer/FollowSearch", Route::kMinibrot);
  add(std::type_identity<SurveyCall>(), "/mandel.v1.Renderer/Survey", Route::kSurvey);
  add(std::type_identity<FollowSurveyCall>(), "/mandel.v1.Renderer/FollowSurvey", Route::kSurvey);
  add(std::type_identity<LocationCall>(), "/mandel.v1.Renderer/ReadLocation", Route::kLocation);
  add(std::type_identity<InfoCall>(), "/mandel.v1.Renderer/GetServerInfo", Route::kInfo);
  return renderer;
}

}  // namespace mandel::rpc
