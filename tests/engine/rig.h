// Blocking calls on an engine, and views to give it.

#ifndef MANDEL_TESTS_ENGINE_RIG_H_
#define MANDEL_TESTS_ENGINE_RIG_H_

#include <atomic>
#include <cstdint>
#include <future>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "server/engine/engine.h"
#include "tests/rig/specs.h"

namespace mandel {

using Request = std::variant<TileSpec, FrameSpec>;

struct Rendered {
  std::string bytes;
  RenderReport report;
};

inline const RenderOptions kCounts = {.format = Format::kCounts};

FrameSpec View(const std::string& re, const std::string& im, const std::string& radius, int width,
               int height, const RenderOptions& options = {});

// A view whose every sample runs to its limit of ten million: neither escape nor cycle comes
// sooner.
FrameSpec EndlessFrame(int width, int height);
TileSpec EndlessTile(int size = 64);

// The tile so many right of and below the one whose top left corner is c = i, where the set has
// detail at every depth. `z` is at least 4.
TileSpec DeepTile(int z, int right, int down, int size = 64);

// Ends the program if the request is refused.
Plan MustPlan(const Request& request);

std::unique_ptr<Engine> EngineOn(std::unique_ptr<Device> device,
                                 const Engine::Options& options = {});
std::unique_ptr<Engine> CpuEngine(const Engine::Options& options = {});

// Stands still until it is told to move. It must outlive its engine.
class ManualClock {
 public:
  TimeSource source() {
    return [this] { return Clock::time_point() + elapsed_.load(); };
  }
  void Advance(Duration time, Engine& engine) {
    elapsed_ = elapsed_.load() + time;
    engine.CheckTimeouts();
  }

 private:
  std::atomic<Duration> elapsed_;
};

class SubmittedTile {
 public:
  SubmittedTile(Engine& engine, const TileSpec& tile, const Caller& caller = {});

  // Call once.
  absl::StatusOr<Rendered> Wait() { return result_.get(); }
  bool done() const;
  void Cancel() { call_->Cancel(); }
  Duration waited() const { return call_->waited().value_or(Duration()); }

 private:
  std::future<absl::StatusOr<Rendered>> result_;
  std::unique_ptr<OpenRequest> call_;
};

std::future<absl::StatusOr<Piece>> ReadPiece(PictureStream& stream);
absl::StatusOr<Rendered> ReadAll(PictureStream& stream);

absl::StatusOr<Rendered> RenderOn(Engine& engine, const Request& request);

absl::StatusOr<v1::SurveyResponse> SurveyOn(Engine& engine, const FrameSpec& frame,
                                            const PlanLimits& limits = {});

// In turns of a gradient.
double PlaceOf(const Curve& curve, double count);

// Reads a frame and keeps nothing. Ends the program if that fails.
void Drain(Engine& engine, const FrameSpec& frame);

// Renders on one CPU thread, and ends the program if that fails.
Rendered RenderOnCpu(const Request& request);

}  // namespace mandel

#endif  // MANDEL_TESTS_ENGINE_RIG_H_
