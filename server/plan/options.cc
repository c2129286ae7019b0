#include "server/plan/options.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "server/plan/field_error.h"
#include "program/status_macros.h"

namespace mandel {
namespace {

// With just the digits that tell it from every other double.
std::string ShortestText(double value) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), value).ptr};
}

constexpr double kDefaultPeriod = 512;

Wave MakeWave(double turns_per_count, double start_turns) {
  const auto fixed_point = [](double turns) { return std::ldexp(turns - std::floor(turns), 32); };
  const double rate = fixed_point(turns_per_count);
  // Through 64 bits, since a fraction just short of one turn can round up to 2^32.
  return {.start = static_cast<uint32_t>(static_cast<uint64_t>(fixed_point(start_turns))),
          .coarse_rate = static_cast<uint32_t>(rate),
          .fine_rate = static_cast<float>(rate - std::floor(rate)),
          .turns_per_count = static_cast<float>(turns_per_count)};
}

// The wave of cos(start + count / counts_per_radian).
Wave CosineWave(double start, double counts_per_radian) {
  constexpr double kTurn = 2 * std::numbers::pi;
  return MakeWave(1 / (counts_per_radian * kTurn), start / kTurn);
}

absl::Status PlanGradient(const RenderOptions& asked, Plan& plan) {
  const double period = asked.period.value_or(kDefaultPeriod);
  if (std::isnan(period) || period < 0.001 || period > 1e9) {
    return FieldError("period", "must be from 0.001 to 1e9", ShortestText(period));
  }
  const double offset = asked.offset.value_or(0);
  if (!std::isfinite(offset)) {
    return FieldError("offset", "must be a finite number", ShortestText(offset));
  }
  plan.options.period = period;
  plan.options.offset = offset;
  plan.whole.paint.waves[0] = MakeWave(1 / period, offset);
  return absl::OkStatus();
}

absl::Status PlanColours(const RenderOptions& asked, Plan& plan) {
  const bool indexed = asked.format == Format::kPng8;
  const Shading shading = asked.shading.value_or(Shading::kSmooth);
  if (indexed && shading == Shading::kRelief) {
    return FieldError("shading", "must be smooth or banded for format png8", "relief");
  }
  plan.options.shading = shading;
  plan.whole.sampling.smooth = shading != Shading::kBanded;
  plan.whole.sampling.apron = shading == Shading::kRelief ? 1 : 0;

  ASSIGN_OR_RETURN(plan.palette, FindPalette(asked.palette));
  const Palette& palette = *plan.palette;
  plan.options.palette = palette.name();
  Paint& paint = plan.whole.paint;
  paint = {.kind = palette.kind(), .bytes_per_pixel = indexed ? 1 : 3};
  if (palette.kind() == Paint::Kind::kGradient) return PlanGradient(asked, plan);
  if (palette.kind() == Paint::Kind::kCosine) {
    if (indexed) {
      return FieldError("palette", "must be a gradient or gray for format png8", "cosine");
    }
    paint.waves[0] = CosineWave(0, 7);
    paint.waves[1] = CosineWave(2, 11);
    paint.waves[2] = CosineWave(4, 13);
  }
  return absl::OkStatus();
}

}  // namespace

int64_t DefaultIterations(int64_t zoom) { return 1000 + 250 * std::max<int64_t>(zoom, 0); }

absl::StatusOr<Plan> PlanOptions(const RenderOptions& asked, int64_t zoom,
                                 const PlanLimits& limits) {
  const int64_t iterations =
      asked.iterations.value_or(std::min(DefaultIterations(zoom), limits.max_iterations));
  RETURN_IF_ERROR(CheckRange("iterations", iterations, 1, limits.max_iterations));
  const int64_t antialias = asked.antialias.value_or(1);
  RETURN_IF_ERROR(CheckRange("antialias", antialias, 1, kMaxAntialias));
  if (antialias > 1 && asked.format != Format::kPng) {
    const std::string_view format = kFormatNames[static_cast<int>(asked.format)];
    return FieldError("antialias", absl::StrCat("must be 1 for format ", format),
                      std::to_string(antialias));
  }
  Plan plan = {
      .options = {.iterations = iterations, .format = asked.format, .antialias = antialias}};
  plan.whole.sampling.limit = static_cast<uint32_t>(iterations);
  plan.whole.sampling.antialias = static_cast<int>(antialias);
  if (asked.format != Format::kCounts) RETURN_IF_ERROR(PlanColours(asked, plan));
  return plan;
}

}  // namespace mandel
