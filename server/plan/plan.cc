#include "server/plan/plan.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "formats/record.h"
#include "formats/schema.h"
#include "kernels/exact/rational.h"
#include "kernels/math/reference.h"
#include "program/status_macros.h"
#include "server/plan/field_error.h"
#include "server/plan/geometry.h"
#include "server/plan/options.h"

namespace mandel {
namespace {

// A tile of numbers must stay below what a gRPC client accepts by default.
constexpr int64_t kRawTileBytes = 4 << 20;

// A stable pixel's smooth count may climb by 32 across it. So to be right to 0.001, its place needs
// so many more bits than its count does.
constexpr int kSmoothCountBits = 10;

// Of a double's 53 bits, this leaves 16 for putting off rebases and 9 for the place in a pixel.
constexpr int kMaxSpreadBits = 28;

// The least n such that samples, `antialias` to a pixel's side, are at least 2^-n apart.
int64_t DepthBits(const Geometry& geometry, int antialias) {
  return -FloorLog2(std::min<mpq_class>(abs(geometry.re.step), abs(geometry.im.step)) / antialias);
}

// Counted from `zero`, in units of 2^exponent.
Axis Round(const ExactAxis& axis, int antialias, const mpq_class& zero = 0, int64_t exponent = 0) {
  const auto round = [&](const mpq_class& x) {
    return RoundToDouble(ScaleByPowerOfTwo(x, -exponent));
  };
  const double step = round(axis.step);
  return {.origin = round(axis.edge + axis.step / 2 - zero),
          .step = step,
          .half_spacing = step / (2 * antialias)};
}

absl::Status PlanPerturbation(const Geometry& geometry, int64_t depth_bits, Plan& plan) {
  const Disc& around = geometry.neighbourhood;
  const auto radius_exponent = static_cast<int32_t>(FloorLog2(around.radius) + 1);
  // A sample is up to 2^spread spacings from the reference, which magnifies its errors as much.
  const auto spread = static_cast<int32_t>(radius_exponent + depth_bits);
  if (spread > kMaxSpreadBits) {
    return absl::InvalidArgumentError(absl::StrCat(
        "bounds are too far from square for this depth: width plus height may be at most 2^",
        kMaxSpreadBits, " times the finer spacing of the samples. Widen the thin side"));
  }
  const auto snap = [&](const mpq_class& x) {
    const int64_t exponent = radius_exponent - kMaxSpreadBits;
    return ScaleByPowerOfTwo(mpz_class(ScaleByPowerOfTwo(x, -exponent)), exponent);
  };
  const mpq_class re = snap(around.re);
  const mpq_class im = snap(around.im);
  Sampling& sampling = plan.whole.sampling;
  sampling.exponent = static_cast<int32_t>(-depth_bits);
  sampling.re = Round(geometry.re, sampling.antialias, re, sampling.exponent);
  sampling.im = Round(geometry.im, sampling.antialias, im, sampling.exponent);
  sampling.skip_bits = kLeastSkipBits + spread;
  // At least 48 bits beyond the finest spacing.
  const int32_t bits = kMaxSpreadBits + 48 - radius_exponent;
  plan.reference = {
      re.get_str(16), im.get_str(16), bits, radius_exponent,
      static_cast<uint32_t>(std::min<uint64_t>(sampling.limit, ReferenceSpec::kMostSteps))};
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Plan> PlanView(const Geometry& geometry, std::string_view depth_field,
                              const v1::Options& options, const PlanLimits& limits,
                              Accuracy samples_accuracy) {
  ASSIGN_OR_RETURN(Plan plan, PlanOptions(options, geometry.zoom, limits));
  const int64_t pixel_bits = DepthBits(geometry, 1);
  if (pixel_bits > kMaxDepthBits) {
    return absl::InvalidArgumentError(
        absl::StrCat(depth_field, " gives too deep a view: pixels must be at least 2^-",
                     kMaxDepthBits, " apart, and these are about 2^-", pixel_bits, " apart"));
  }
  Sampling& sampling = plan.whole.sampling;
  sampling.rect = geometry.rect;
  const int64_t depth_bits =
      sampling.antialias == 1 ? pixel_bits : DepthBits(geometry, sampling.antialias);
  if (!plan.palette && sampling.smooth && samples_accuracy == Accuracy::kSmoothCounts) {
    sampling.finer_bits = kSmoothCountBits;
  }
  // A strip that is too thin for perturbation has far more bits than it needs along its length.
  const bool is_strip = FloorLog2(geometry.neighbourhood.radius) + depth_bits >= kMaxSpreadBits;
  sampling.number_type =
      ChooseNumberType(depth_bits + (is_strip ? 0 : sampling.finer_bits),
                       static_cast<int64_t>(sampling.limit), geometry.neighbourhood);
  if (sampling.number_type == NumberType::kPerturbation) {
    RETURN_IF_ERROR(PlanPerturbation(geometry, depth_bits, plan));
    return plan;
  }
  sampling.re = Round(geometry.re, sampling.antialias);
  sampling.im = Round(geometry.im, sampling.antialias);
  return plan;
}

std::string Plan::SamplesKey() const {
  const Sampling& s = whole.sampling;
  return absl::StrFormat("%a %a %a %a %d %d %d %d %d %d %d %d %d %d %d %s %s", s.re.origin,
                         s.re.step, s.im.origin, s.im.step, s.rect.width, s.rect.height, s.limit,
                         static_cast<int>(s.number_type), s.exponent, s.tolerance_bits(),
                         s.antialias, s.apron, s.smooth, s.distance, whole.weight(),
                         reference ? reference->re : "", reference ? reference->im : "");
}

int64_t Plan::bytes() const {
  constexpr size_t kBookKeeping = 4096;
  // The record is also a key and the file's head, and the spec a key and a computation's own.
  size_t bytes = kBookKeeping + 3 * record.capacity() + options.palette().size();
  if (reference) bytes += 3 * (reference->re.size() + reference->im.size());
  if (options.palette().find(',') != std::string::npos) bytes += sizeof(Palette::Tables);
  if (!curve.empty()) bytes += sizeof(ColourTable) + 2 * options.curve().size();
  return static_cast<int64_t>(bytes);
}

bool IsQuickToPlan(const v1::RenderTileRequest& tile) {
  const bool raw = tile.options().format() == v1::FORMAT_SAMPLES;
  // A tile's samples are 2^-(z + 4) to 2^-(z + 11) apart.
  const bool follows_long_orbit = tile.z() + 11 + kSmoothCountBits * raw > kSeamlessDepthBits &&
                                  tile.z() + 4 <= kFp64DepthBits &&
                                  schema::IterationsOf(tile.options()) > 20'000;
  return !follows_long_orbit && tile.z() <= 1024 && tile.x().size() + tile.y().size() <= 1024 &&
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
  ASSIGN_OR_RETURN(Plan plan, PlanView(geometry, frame.has_centre() ? "radius" : "bounds",
                                       frame.options(), limits));
  *frame.mutable_options() = plan.options;
  plan.record = Record(frame, kPixelVersion);
  return plan;
}

}  // namespace mandel
