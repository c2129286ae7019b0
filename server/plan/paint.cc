#include "server/plan/paint.h"

#include <cmath>
#include <memory>
#include <numbers>

#include "formats/channels.h"
#include "formats/schema.h"
#include "server/plan/field_error.h"

namespace mandel {
namespace {

Wave MakeWave(double turns_per_count, double start_turns) {
  const auto fixed_point = [](double turns) { return std::ldexp(turns - std::floor(turns), 32); };
  const double rate = fixed_point(turns_per_count);
  // Through 64 bits, since a fraction just short of one turn can round up to 2^32.
  return {.start = static_cast<uint32_t>(static_cast<uint64_t>(fixed_point(start_turns))),
          .coarse_rate = static_cast<uint32_t>(rate),
          .fine_rate = static_cast<float>(rate - std::floor(rate)),
          .turns_per_count = static_cast<float>(turns_per_count),
          .high_rate = static_cast<uint32_t>(fixed_point(std::ldexp(turns_per_count, kLowBits)))};
}

// The wave of cos(start + count / counts_per_radian).
Wave CosineWave(double start, double counts_per_radian) {
  constexpr double kTurn = 2 * std::numbers::pi;
  return MakeWave(1 / (counts_per_radian * kTurn), start / kTurn);
}

absl::Status PlanChannels(Plan& plan) {
  const absl::StatusOr<Channels> channels = ParseChannels(plan.options.channels());
  if (!channels.ok()) {
    return FieldError("channels", channels.status().message(), plan.options.channels());
  }
  plan.options.set_channels(FormatChannels(*channels));
  plan.whole.paint = {
      .kind = Paint::Kind::kSamples, .bytes_per_pixel = channels->bytes(), .channels = *channels};
  plan.whole.sampling.smooth = channels->smooth || channels->distance;
  plan.whole.sampling.distance = channels->distance;
  return absl::OkStatus();
}

absl::Status PlanGradient(Plan& plan) {
  v1::Options& options = plan.options;
  if (options.curve().empty()) {
    plan.whole.paint.waves[0] = MakeWave(1 / options.period(), options.offset());
    return absl::OkStatus();
  }
  absl::StatusOr<Curve> curve = ParseCurve(options.curve());
  if (!curve.ok()) return FieldError("curve", curve.status().message(), options.curve());
  options.set_curve(FormatCurve(*curve));
  plan.whole.paint.knots = static_cast<int>(curve->size());
  plan.curve = *std::move(curve);
  return absl::OkStatus();
}

absl::Status PlanColours(Plan& plan) {
  const v1::Format format = plan.options.format();
  const v1::Shading shading = plan.options.shading();
  const bool indexed = format == v1::FORMAT_PNG8;
  if (indexed && shading > v1::SHADING_BANDED) {
    const auto& field = *v1::Options::descriptor()->FindFieldByName("shading");
    return FieldError("shading", "must be smooth or banded for format png8",
                      schema::ChoiceName(field, shading));
  }
  Paint& paint = plan.whole.paint;
  paint = {.kind = plan.palette->kind(), .bytes_per_pixel = indexed ? 1 : 3};
  if (format == v1::FORMAT_PNG16) paint.bytes_per_pixel = 6;
  if (shading == v1::SHADING_DISTANCE) paint.light = Paint::Light::kDistance;
  if (shading == v1::SHADING_SLOPE) paint.light = Paint::Light::kSlope;

  Sampling& sampling = plan.whole.sampling;
  sampling.smooth = shading != v1::SHADING_BANDED;
  sampling.apron = shading == v1::SHADING_RELIEF ? 1 : 0;
  sampling.distance = paint.light != Paint::Light::kNone;

  if (paint.kind == Paint::Kind::kGradient) return PlanGradient(plan);
  if (paint.kind == Paint::Kind::kCosine) {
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

absl::Status PlanPaint(Plan& plan) {
  if (plan.options.format() == v1::FORMAT_SAMPLES) return PlanChannels(plan);
  return plan.palette ? PlanColours(plan) : absl::OkStatus();
}

std::shared_ptr<const ColourTable> Plan::Colours() const {
  if (!palette) return nullptr;
  const ColourTable& plain = palette->table(options.format());
  if (curve.empty()) return {palette, &plain};
  auto table = std::make_shared<ColourTable>(plain);
  const auto part = [](double turns) { return turns - std::floor(turns); };
  for (size_t i = 0; i + 1 < curve.size(); ++i) {
    const auto [count, turns] = curve[i];
    table->knots[i] = {count, part(turns) + part(options.offset()),
                       (curve[i + 1].turns - turns) / (curve[i + 1].count - count)};
  }
  return table;
}

}  // namespace mandel
