#include "tests/engine/rig.h"

#include <gmpxx.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/log/absl_check.h"
#include "formats/auto_options.h"
#include "program/status_macros.h"
#include "server/devices/cpu_device.h"

namespace mandel {

FrameSpec View(const std::string& re, const std::string& im, const std::string& radius, int width,
               int height, const RenderOptions& options) {
  return {.view = FrameSpec::Centre{re, im, radius},
          .width = width,
          .height = height,
          .options = options};
}

// Both lie just inside the period-4 disc at c = -5/4, where orbits settle ever more slowly.

FrameSpec EndlessFrame(int width, int height) {
  return View("-1.25000001", "1e-8", std::to_string(height) + "e-13", width, height,
              {.iterations = 10'000'000, .format = Format::kCounts});
}

TileSpec EndlessTile(int size) {
  constexpr int64_t kSide = int64_t{1} << 30;
  return {30,
          std::to_string(kSide / 8 * 3 - 3),
          std::to_string(kSide / 2 - 3),
          size,
          {.iterations = 10'000'000}};
}

TileSpec DeepTile(int z, int right, int down, int size) {
  const mpz_class sixteenth = mpz_class(1) << (z - 4);
  return {z, mpz_class(11 * sixteenth + right).get_str(), mpz_class(4 * sixteenth + down).get_str(),
          size};
}

Plan MustPlan(const Request& request) {
  absl::StatusOr<Plan> plan = std::holds_alternative<TileSpec>(request)
                                  ? PlanTile(std::get<TileSpec>(request), {})
                                  : PlanFrame(std::get<FrameSpec>(request), {});
  ABSL_CHECK_OK(plan);
  return *std::move(plan);
}

std::unique_ptr<Engine> EngineOn(std::unique_ptr<Device> device, const Engine::Options& options) {
  std::vector<std::unique_ptr<Device>> devices;
  devices.push_back(std::move(device));
  return std::make_unique<Engine>(options, std::move(devices));
}

std::unique_ptr<Engine> CpuEngine(const Engine::Options& options) {
  return EngineOn(MakeCpuDevice(), options);
}

SubmittedTile::SubmittedTile(Engine& engine, const TileSpec& tile, const Caller& caller) {
  std::promise<absl::StatusOr<Rendered>> promise;
  result_ = promise.get_future();
  call_ = engine.RenderTile(
      MustPlan(tile),
      [promise = std::move(promise)](const absl::StatusOr<Tile>& result) mutable {
        if (!result.ok()) return promise.set_value(result.status());
        promise.set_value(Rendered{*result->bytes, result->report});
      },
      caller);
}

bool SubmittedTile::done() const {
  return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::future<absl::StatusOr<Piece>> ReadPiece(PictureStream& stream) {
  std::promise<absl::StatusOr<Piece>> promise;
  std::future future = promise.get_future();
  stream.Read([promise = std::move(promise)](absl::StatusOr<Piece> piece) mutable {
    promise.set_value(std::move(piece));
  });
  return future;
}

absl::StatusOr<Rendered> ReadAll(PictureStream& stream) {
  std::string bytes;
  while (true) {
    ASSIGN_OR_RETURN(Piece piece, ReadPiece(stream).get());
    bytes += piece.bytes;
    if (piece.report) return Rendered{std::move(bytes), *std::move(piece.report)};
  }
}

absl::StatusOr<Rendered> RenderOn(Engine& engine, const Request& request) {
  if (const auto* tile = std::get_if<TileSpec>(&request))
    return SubmittedTile(engine, *tile).Wait();
  ASSIGN_OR_RETURN(const auto stream, engine.RenderFrame(MustPlan(request)));
  return ReadAll(*stream);
}

absl::StatusOr<v1::SurveyResponse> SurveyOn(Engine& engine, const FrameSpec& frame,
                                            const PlanLimits& limits) {
  std::promise<absl::StatusOr<v1::SurveyResponse>> promise;
  std::future result = promise.get_future();
  const auto survey = engine.RunSurvey<v1::SurveyResponse>(
      SurveyView(SurveyRequestFor(ToMessage(frame)), limits),
      [promise = std::move(promise)](const auto& found) mutable { promise.set_value(found); });
  return result.get();
}

double PlaceOf(const Curve& curve, double count) {
  const auto next =
      std::ranges::upper_bound(curve.begin() + 1, curve.end() - 1, count, {}, &CurveKnot::count);
  const CurveKnot& last = next[-1];
  return last.turns +
         (count - last.count) * (next->turns - last.turns) / (next->count - last.count);
}

void Drain(Engine& engine, const FrameSpec& frame) {
  const auto stream = engine.RenderFrame(MustPlan(frame)).value();
  while (!ReadPiece(*stream).get().value().report) {
  }
}

Rendered RenderOnCpu(const Request& request) {
  absl::StatusOr<Rendered> rendered = RenderOn(*CpuEngine(), request);
  ABSL_CHECK_OK(rendered);
  return *std::move(rendered);
}

}  // namespace mandel
