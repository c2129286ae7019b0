#include "server/plan/plan.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "formats/formula.h"
#include "formats/record.h"
#include "formats/schema.h"
#include "kernels/exact/rational.h"
#include "kernels/math/reference.h"
#include "program/status_macros.h"
#include "program/values.h"
#include "server/plan/field_error.h"
#include "server/plan/geometry.h"
#include "server/plan/options.h"
#include "server/plan/zones.h"

namespace mandel {
namespace {

// A tile of numbers must stay below what a gRPC client accepts by default.
constexpr int64_t kRawTileBytes = 4 << 20;

// A stable pixel's smooth count may climb by 32 across it. So to be right to 0.001, its place needs
// so many more bits than its count does.
constexpr int kSmoothCountBits = 10;

// Of a double's 53 bits, this leaves 16 for putting off rebases and 9 for the place in a pixel.
constexpr int kMaxSpreadBits = 28;

struct Point {
  mpq_class re;
  mpq_class im;
};

// The least n such that samples, `antialias` to a pixel's side, are at least 2^-n apart.
int64_t DepthBits(const Geometry& geometry, int antialias) {
  return -FloorLog2(std::min<mpq_class>(abs(geometry.re.step), abs(geometry.im.step)) / antialias);
}

// The same view, with a transform that leaves its finest direction as long as it is. Its spacing
// and its radius are then those of that direction.
Geometry WithUnitTransform(Geometry view) {
  const mpq_class scale = view.transform->scales().least;
  Disc& around = view.neighbourhood;
  view.re = {around.re + (view.re.edge - around.re) * scale, view.re.step * scale};
  view.im = {around.im + (view.im.edge - around.im) * scale, view.im.step * scale};
  around.radius *= scale;
  auto& [a, b, c, d] = *view.transform;
  for (mpq_class* entry : {&a, &b, &c, &d}) *entry /= scale;
  return view;
}

Placement PlacementOf(const Transform& transform, double re, double im) {
  const auto& [a, b, c, d] = transform;
  return {RoundAmongOnes(a), RoundAmongOnes(b), RoundAmongOnes(c), RoundAmongOnes(d), re, im};
}

// Sets where the samples lie, counted from `point` in units of 2^exponent.
void PlaceSamples(const Geometry& view, const Point& point, Sampling& sampling) {
  const auto round = [&](const mpq_class& x) {
    return RoundToDouble(ScaleByPowerOfTwo(x, -sampling.exponent));
  };
  const auto axis = [&](const ExactAxis& exact, const mpq_class& zero) {
    const double step = round(exact.step);
    return Axis{.origin = round(exact.edge + exact.step / 2 - zero),
                .step = step,
                .half_spacing = step / (2 * sampling.antialias)};
  };
  const Disc& around = view.neighbourhood;
  sampling.re = axis(view.re, view.transform ? around.re : point.re);
  sampling.im = axis(view.im, view.transform ? around.im : point.im);
  if (!view.transform) return;
  sampling.placement =
      PlacementOf(*view.transform, scalar::SnapToZero(sampling.re, round(around.re - point.re)),
                  scalar::SnapToZero(sampling.im, round(around.im - point.im)));
}

// For samples within those radii of the middle of `around`. Returns the reference's own point.
absl::StatusOr<Point> PlanReference(const Disc& around, const DepthSpan& span, Plan& plan) {
  const auto snap = [&](const mpq_class& x) {
    const int64_t exponent = span.inner - kMaxSpreadBits;
    return ScaleByPowerOfTwo(mpz_class(ScaleByPowerOfTwo(x, -exponent)), exponent);
  };
  Point point = {snap(around.re), snap(around.im)};
  const Sampling& sampling = plan.whole.sampling;
  ReferenceSpec& spec =
      plan.reference.emplace(ReferenceSpec{.re = point.re.get_str(16),
                                           .im = point.im.get_str(16),
                                           .formula = sampling.formula,
                                           // At least 48 beyond the finest spacing.
                                           .bits = kMaxSpreadBits + 48 - std::min(span.inner, 0),
                                           .radius_exponent = span.inner,
                                           .span_bits = span.outer - span.inner,
                                           .limit = static_cast<uint32_t>(std::min<uint64_t>(
                                               sampling.limit, ReferenceSpec::kMostSteps))});
  if (!sampling.julia) return point;
  ASSIGN_OR_RETURN(const JuliaParameter c, ParseJulia(plan.options.julia()));
  spec.z_re = std::exchange(spec.re, c.re.get_str(16));
  spec.z_im = std::exchange(spec.im, c.im.get_str(16));
  return point;
}

absl::Status PlanPerturbation(const Geometry& view, int64_t depth_bits, int32_t stretch_bits,
                              Plan& plan) {
  const auto radius_exponent = static_cast<int32_t>(FloorLog2(view.neighbourhood.radius) + 1);
  // A sample is up to 2^spread spacings from the reference, which magnifies its errors as much.
  const auto spread = static_cast<int32_t>(radius_exponent + depth_bits);
  if (spread > kMaxSpreadBits) {
    return absl::InvalidArgumentError(absl::StrCat(
        "bounds are too far from square for this depth: width plus height may be at most 2^",
        kMaxSpreadBits, " times the finer spacing of the samples. Widen the thin side"));
  }
  const DepthSpan span = view.span.value_or(DepthSpan{radius_exponent, radius_exponent});
  ASSIGN_OR_RETURN(const Point point, PlanReference(view.neighbourhood, span, plan));
  Sampling& sampling = plan.whole.sampling;
  sampling.exponent = static_cast<int32_t>(-depth_bits);
  sampling.skip_bits = kLeastSkipBits + spread + stretch_bits;
  PlaceSamples(view, point, sampling);
  return absl::OkStatus();
}

absl::Status PlanZones(const Geometry& map, int32_t stretch_bits, Plan& plan) {
  const Disc& around = map.neighbourhood;
  Sampling& sampling = plan.whole.sampling;
  sampling.placement = PlacementOf(map.transform.value_or(Transform()), RoundAmongOnes(around.re),
                                   RoundAmongOnes(around.im));
  const auto zones = std::make_shared<Zones>(map, sampling, stretch_bits);
  RETURN_IF_ERROR(CheckDepth("the last row", zones->pixel_bits()));
  plan.zones = zones;
  sampling.number_type = zones->number_type();
  if (sampling.number_type != NumberType::kPerturbation) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Point point, PlanReference(around, *map.span, plan));
  const int32_t exponent = map.span->inner;
  zones->SetOffset({RoundToDouble(ScaleByPowerOfTwo(around.re - point.re, -exponent)),
                    RoundToDouble(ScaleByPowerOfTwo(around.im - point.im, -exponent)), exponent});
  return absl::OkStatus();
}

// Its transform, if it has one, is a unit one.
absl::Status PlanSamples(const Geometry& view, std::string_view depth_field, Plan& plan) {
  Sampling& sampling = plan.whole.sampling;
  sampling.rect = view.rect;
  const auto stretch_bits =
      static_cast<int32_t>(view.transform ? FloorLog2(view.transform->scales().most * 1.5) : 0);
  if (view.rings) return PlanZones(view, stretch_bits, plan);
  const int64_t pixel_bits = DepthBits(view, 1);
  RETURN_IF_ERROR(CheckDepth(depth_field, pixel_bits));
  const int64_t depth_bits =
      sampling.antialias == 1 ? pixel_bits : DepthBits(view, sampling.antialias);
  // A strip that is too thin for perturbation has far more bits than it needs along its length.
  const bool is_strip = FloorLog2(view.neighbourhood.radius) + depth_bits >= kMaxSpreadBits;
  Disc around = view.neighbourhood;
  around.radius <<= stretch_bits;
  sampling.number_type = ChooseNumberType(sampling, depth_bits, around, is_strip);
  if (sampling.number_type == NumberType::kPerturbation) {
    return PlanPerturbation(view, depth_bits, stretch_bits, plan);
  }
  PlaceSamples(view, {0, 0}, sampling);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Plan> PlanView(const Geometry& geometry, std::string_view depth_field,
                              const v1::Options& options, const PlanLimits& limits,
                              Accuracy samples_accuracy) {
  ASSIGN_OR_RETURN(Plan plan, PlanOptions(options, geometry.zoom, limits));
  Sampling& sampling = plan.whole.sampling;
  if (!plan.palette && sampling.smooth && samples_accuracy == Accuracy::kSmoothCounts) {
    sampling.finer_bits = kSmoothCountBits;
  }
  if (!geometry.rings) plan.options.clear_projection();
  if (!geometry.transform) plan.options.clear_transform();
  if (!geometry.transform || options.rotate() == 0) plan.options.clear_rotate();
  if (!plan.options.transform().empty()) {
    plan.options.set_transform(
        absl::StrReplaceAll(cli::Normalize(options.transform()), {{" ", ""}}));
  }
  RETURN_IF_ERROR(geometry.transform ? PlanSamples(WithUnitTransform(geometry), depth_field, plan)
                                     : PlanSamples(geometry, depth_field, plan));
  return plan;
}

Sampling Plan::SamplingOf(const Rect& part) const {
  if (zones) return zones->SamplingOf(part);
  Sampling sampling = whole.sampling;
  sampling.rect = part;
  return sampling;
}

// Only tiles have them, and those are upright.
std::string Plan::SamplesKey() const {
  const Sampling& s = whole.sampling;
  const ReferenceSpec none;
  const ReferenceSpec& spec = reference ? *reference : none;
  return absl::StrFormat("%a %a %a %a %d %d %d %d %d %d %d %d %d %d %d %s %s %s %s %d %d %s",
                         s.re.origin, s.re.step, s.im.origin, s.im.step, s.rect.width,
                         s.rect.height, s.limit, static_cast<int>(s.number_type), s.exponent,
                         s.tolerance_bits(), s.antialias, s.apron, s.smooth, s.distance,
                         whole.weight(), spec.re, spec.im, spec.z_re, spec.z_im,
                         static_cast<int>(options.formula()), s.formula.power, options.julia());
}

int64_t Plan::bytes() const {
  constexpr size_t kBookKeeping = 4096;
  // The record is also a key and the file's head, and the spec a key and a computation's own.
  size_t bytes = kBookKeeping + 3 * record.capacity() + options.palette().size();
  if (reference) bytes += 3 * reference->text_bytes();
  bytes += 2 * (options.julia().size() + options.transform().size());
  if (options.palette().find(',') != std::string::npos) bytes += sizeof(Palette::Tables);
  if (!curve.empty()) bytes += sizeof(ColourTable) + 2 * options.curve().size();
  return static_cast<int64_t>(bytes);
}

bool IsQuickToPlan(const v1::RenderTileRequest& tile) {
  const bool raw = tile.options().format() == v1::FORMAT_SAMPLES;
  // A tile's samples are 2^-(z + 4) to 2^-(z + 11) apart.
  const bool follows_orbit =
      tile.z() + 11 + kSmoothCountBits * raw > kSeamlessDepthBits && tile.z() + 4 <= kFp64DepthBits;
  const bool is_simple = tile.options().julia().empty() && tile.options().transform().empty();
  return is_simple && !(follows_orbit && schema::IterationsOf(tile.options()) > 20'000) &&
         tile.z() <= 1024 && tile.x().size() + tile.y().size() <= 1024 &&
         tile.options().curve().size() <= 2048;
}

absl::StatusOr<Plan> PlanTile(v1::RenderTileRequest tile, const PlanLimits& limits) {
  ASSIGN_OR_RETURN(const Geometry geometry, TileGeometry(tile));
  ASSIGN_OR_RETURN(Plan plan, PlanView(geometry, "z", tile.options(), limits));
  if (!plan.palette) {
    int most = kTileSizes[std::size(kTileSizes) - 1];
    while (int64_t{most} * most * plan.whole.paint.bytes_per_pixel >= kRawTileBytes) most /= 2;
    if (geometry.rect.width > most) {
      const bool counts = plan.options.format() == v1::FORMAT_COUNTS;
      return FieldError("size",
                        absl::StrCat("must be at most ", most, " for ",
                                     counts ? "counts" : "samples of " + plan.options.channels()),
                        absl::StrCat(geometry.rect.width));
    }
  }
  *tile.mutable_options() = plan.options;
  plan.record = Record(tile, kPixelVersion);
  return plan;
}

absl::StatusOr<Plan> PlanFrame(v1::RenderFrameRequest frame, const PlanLimits& limits) {
  ASSIGN_OR_RETURN(const Geometry geometry, FrameGeometry(frame));
  if (geometry.rect.area() > limits.max_frame_pixels) {
    return FieldError(
        frame.has_region() ? "region" : "size (width by height)",
        absl::StrCat("must have at most ", limits.max_frame_pixels, " pixels on this server"),
        absl::StrCat(geometry.rect.width, "x", geometry.rect.height));
  }
  RETURN_IF_ERROR(CheckFormatHolds(frame, geometry.rect));
  ASSIGN_OR_RETURN(Plan plan, PlanView(geometry, frame.has_centre() ? "radius" : "bounds",
                                       frame.options(), limits));
  *frame.mutable_options() = plan.options;
  plan.record = Record(frame, kPixelVersion);
  return plan;
}

}  // namespace mandel
