#include "server/plan/options.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "formats/auto_options.h"
#include "formats/formula.h"
#include "formats/webp/container.h"
#include "kernels/exact/rational.h"
#include "program/status_macros.h"
#include "server/plan/field_error.h"
#include "server/plan/paint.h"

namespace mandel {
namespace {

struct Range {
  double least;
  double most;
};

std::optional<Range> RangeOf(std::string_view name, const PlanLimits& limits) {
  if (name == "z") return Range{0, kMaxTileZoom};
  if (name == "width" || name == "height") return Range{1, kMaxFrameSide};
  if (name == "iterations") return Range{1, static_cast<double>(limits.max_iterations)};
  if (name == "period") return Range{0.001, 1e9};
  if (name == "antialias") return Range{1, kMaxAntialias};
  if (name == "quality") return Range{1, 100};
  if (name == "power") return Range{2, kMaxPower};
  return std::nullopt;
}

// An option that is added later has no default here, so that it stays out of older requests'
// records.
v1::Options Defaults(int64_t zoom, const PlanLimits& limits) {
  v1::Options options;
  schema::SetIterations(options, std::min(DefaultIterations(zoom), limits.max_iterations));
  options.set_format(v1::FORMAT_PNG);
  options.set_period(512);
  options.set_offset(0);
  options.set_shading(v1::SHADING_SMOOTH);
  options.set_antialias(1);
  return options;
}

// With just the digits that tell it from every other double.
std::string ShortestText(double value) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), value).ptr};
}

absl::Status CheckOption(const v1::Options& options, const schema::Field& field,
                         const PlanLimits& limits) {
  const auto& reflection = *v1::Options::GetReflection();
  if (!reflection.HasField(options, &field)) return absl::OkStatus();
  if (field.cpp_type() == schema::Field::CPPTYPE_UINT32) {
    const uint64_t value = std::min<uint64_t>(schema::GetWhole(options, field), INT64_MAX);
    return CheckWhole(field.name(), static_cast<int64_t>(value), limits);
  }
  if (field.cpp_type() == schema::Field::CPPTYPE_DOUBLE) {
    const double value = reflection.GetDouble(options, &field);
    const std::optional<Range> range = RangeOf(field.name(), limits);
    if (range ? value >= range->least && value <= range->most : std::isfinite(value)) {
      return absl::OkStatus();
    }
    const std::string rule = range
                                 ? absl::StrCat("must be from ", range->least, " to ", range->most)
                                 : "must be a finite number";
    return FieldError(field.name(), absl::StrReplaceAll(rule, {{"e+0", "e"}}), ShortestText(value));
  }
  if (field.enum_type() == nullptr) return absl::OkStatus();
  const int number = reflection.GetEnumValue(options, &field);
  if (field.enum_type()->FindValueByNumber(number) != nullptr) return absl::OkStatus();
  std::string names = absl::StrJoin(schema::Choices(field), ", ");
  names.replace(names.rfind(','), 1, " or");
  return FieldError(field.name(), "must be " + names, absl::StrCat(number));
}

// Those that are at their defaults are dropped, so that the record stays as older readers know it.
absl::Status PlanFormula(Plan& plan) {
  v1::Options& options = plan.options;
  Sampling& sampling = plan.whole.sampling;
  sampling.formula = FormulaOf(options);
  sampling.julia = HasJulia(options);
  if (options.formula() == v1::FORMULA_MANDELBROT) options.clear_formula();
  if (options.power() == 2) options.clear_power();
  if (!sampling.julia) {
    options.clear_julia();
    return absl::OkStatus();
  }
  absl::StatusOr<JuliaParameter> c = ParseJulia(options.julia());
  if (!c.ok()) return FieldError("julia", c.status().message(), options.julia());
  options.set_julia(c->text);
  // Subnormal numbers are slow, and would be lost in any sum.
  const auto rounded = [](const mpq_class& x) { return abs(x) < 0x1p-100 ? 0 : RoundToDouble(x); };
  sampling.julia_re = rounded(c->re);
  sampling.julia_im = rounded(c->im);
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckWhole(std::string_view name, int64_t value, const PlanLimits& limits) {
  if (name == "size" && std::ranges::count(kTileSizes, value) == 0) {
    return FieldError(name, "must be one of " + absl::StrJoin(kTileSizes, ", "),
                      absl::StrCat(value));
  }
  const Range range = RangeOf(name, limits).value_or(Range{0, UINT32_MAX});
  return CheckRange(name, value, std::llround(range.least), std::llround(range.most));
}

bool IsIgnored(const schema::Field& option, const v1::Options& options, const Palette* palette) {
  const std::string_view name = option.name();
  const bool raw = schema::IsRaw(options.format());
  if (name == "channels") return options.format() != v1::FORMAT_SAMPLES;
  if (name == "quality") return options.format() != v1::FORMAT_WEBP;
  if (name == "palette" || name == "shading") return raw;
  if (name != "period" && name != "offset" && name != "curve") return false;
  return raw || palette == nullptr || palette->kind() != Paint::Kind::kGradient ||
         (name == "period" && !options.curve().empty());
}

absl::Status CheckFormatHolds(const v1::RenderFrameRequest& frame, const Rect& picture) {
  if (frame.options().format() != v1::FORMAT_WEBP ||
      std::max(picture.width, picture.height) <= webp::kMaxSide) {
    return absl::OkStatus();
  }
  return FieldError(frame.has_region() ? "region" : "size",
                    absl::StrCat("must be at most ", webp::kMaxSide, " a side for format webp"),
                    absl::StrCat(picture.width, "x", picture.height));
}

void DescribeOptions(const PlanLimits& limits, v1::GetServerInfoResponse& info) {
  for (const schema::Field* field : schema::OptionFields()) {
    v1::OptionInfo& option = *info.add_options();
    option.set_name(field->name());
    option.set_type(field->type_name());
    for (const std::string& choice : schema::Choices(*field)) option.add_choices(choice);
    if (const std::optional<Range> range = RangeOf(field->name(), limits)) {
      option.set_least(range->least);
      option.set_most(range->most);
    }
  }
  *info.mutable_defaults() = PlanOptions({}, 0, limits)->options;
}

int64_t DefaultIterations(int64_t zoom) { return 1000 + 250 * std::max<int64_t>(zoom, 0); }

absl::StatusOr<Plan> PlanOptions(const v1::Options& asked, int64_t zoom, const PlanLimits& limits) {
  Plan plan = {.options = Defaults(zoom, limits)};
  v1::Options& options = plan.options;
  options.MergeFrom(asked);
  schema::SetIterations(options, schema::IterationsOf(options));
  if (!schema::IsRaw(options.format())) {
    ASSIGN_OR_RETURN(plan.palette, FindPalette(options.palette()));
    options.set_palette(plan.palette->name());
  }
  for (const schema::Field* field : schema::OptionFields()) {
    if (IsIgnored(*field, options, plan.palette.get())) {
      v1::Options::GetReflection()->ClearField(&options, field);
    }
    RETURN_IF_ERROR(CheckOption(options, *field, limits));
  }
  if (NeedsSurvey(options)) {
    return FieldError(options.iterations_auto() ? "iterations" : "curve",
                      "must be the same for all tiles of a view: take it from the view's survey",
                      "auto");
  }
  if (options.antialias() > 1 && (!plan.palette || options.format() == v1::FORMAT_PNG8)) {
    const auto& format = *v1::Options::descriptor()->FindFieldByName("format");
    return FieldError("antialias",
                      "must be 1 for format " + schema::ChoiceName(format, options.format()),
                      absl::StrCat(options.antialias()));
  }
  if (options.format() == v1::FORMAT_COUNTS && options.has_iterations64()) {
    return FieldError(
        "iterations",
        "must be below 2^32 for format counts, whose numbers have 32 bits: use samples",
        absl::StrCat(options.iterations64()));
  }
  plan.whole.sampling.limit = schema::IterationsOf(options);
  plan.whole.sampling.antialias = static_cast<int>(options.antialias());
  RETURN_IF_ERROR(PlanFormula(plan));
  RETURN_IF_ERROR(PlanPaint(plan));
  return plan;
}

}  // namespace mandel
