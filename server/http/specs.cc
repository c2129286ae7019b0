#include "server/http/specs.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "formats/auto_options.h"
#include "formats/formula.h"
#include "formats/schema.h"
#include "program/status_macros.h"
#include "program/values.h"
#include "server/plan/field_error.h"
#include "server/plan/options.h"

namespace mandel::http {
namespace {

struct FileKind {
  std::string_view extension;
  v1::Format format;  // If it is unspecified, the query may choose.
  std::string_view media_type = "application/octet-stream";
};
constexpr FileKind kFileKinds[] = {{".png", v1::FORMAT_UNSPECIFIED, "image/png"},
                                   {".webp", v1::FORMAT_WEBP, "image/webp"},
                                   {".u32", v1::FORMAT_COUNTS},
                                   {".samples", v1::FORMAT_SAMPLES}};

const FileKind& KindOf(v1::Format format) {
  const auto* kind = std::ranges::find(kFileKinds, format, &FileKind::format);
  return kind != std::end(kFileKinds) ? *kind : kFileKinds[0];
}

absl::StatusOr<int64_t> AnyWhole(std::string_view text) {
  return cli::WholeIn(-(int64_t{1} << 53), int64_t{1} << 53)(text);
}

// Sets the field of that name, if there is any text for it.
absl::Status Set(schema::Message& message, std::string_view name,
                 std::optional<std::string_view> text, const PlanLimits& limits = {}) {
  if (!text) return absl::OkStatus();
  const schema::Field& field = *message.GetDescriptor()->FindFieldByName(name);
  const absl::Status status = schema::SetField(message, field, *text);
  if (status.ok()) return absl::OkStatus();
  // The plan knows each field's range, and so has the better words for a number outside it.
  const absl::StatusOr<int64_t> whole = AnyWhole(*text);
  if (whole.ok() && field.cpp_type() == schema::Field::CPPTYPE_UINT32) {
    return CheckWhole(name, *whole, limits);
  }
  return FieldError(name, status.message(), *text);
}

// A format that `options` already has stays. An option that does not apply may be malformed.
absl::Status ReadOptions(const Target& target, const PlanLimits& limits, v1::Options& options) {
  for (const schema::Field* field : schema::OptionFields()) {
    if (v1::Options::GetReflection()->HasField(options, field)) continue;
    const absl::Status status = Set(options, field->name(), target.Find(field->name()), limits);
    if (status.ok()) continue;
    v1::Options others = options;
    others.set_curve(target.Find("curve").value_or(""));
    const auto palette = FindPalette(options.palette()).value_or(nullptr);
    if (!IsIgnored(*field, others, palette.get())) return status;
  }
  return absl::OkStatus();
}

absl::Status ReadView(const Target& target, v1::RenderFrameRequest& frame) {
  const std::optional<std::string_view> bounds = target.Find("bounds");
  for (const char* key : {"re", "im", "radius"}) {
    if (target.Find(key).has_value() == bounds.has_value()) {
      return absl::InvalidArgumentError(
          absl::StrCat(key, bounds ? " cannot go with bounds" : " is missing",
                       ": a frame needs re, im and radius, or bounds"));
    }
    if (!bounds) RETURN_IF_ERROR(Set(*frame.mutable_centre(), key, target.Find(key)));
  }
  if (!bounds) return absl::OkStatus();
  const absl::Status status = schema::ReadBounds(*bounds, *frame.mutable_bounds());
  return status.ok() ? status : FieldError("bounds", status.message(), *bounds);
}

}  // namespace

absl::StatusOr<v1::RenderTileRequest> ReadTile(std::string_view address, const Target& target,
                                               const PlanLimits& limits) {
  const auto* kind = std::ranges::find_if(kFileKinds, [&](const FileKind& any) {
    return absl::ConsumeSuffix(&address, any.extension);
  });
  const bool doubled = absl::ConsumeSuffix(&address, "@2x");
  std::vector<std::string_view> zxy = absl::StrSplit(address, absl::MaxSplits('/', 4));
  v1::RenderTileRequest tile;
  v1::Options& options = *tile.mutable_options();
  if (zxy.size() == 4 && Set(options, "formula", zxy[0]).ok()) zxy.erase(zxy.begin());
  if (kind == std::end(kFileKinds) || zxy.size() != 3) {
    return FieldError("a tile's path",
                      "must be /tiles/{z}/{x}/{y} and .png, @2x.png or .u32, .webp, or .samples",
                      target.path(), absl::StatusCode::kNotFound);
  }
  if (const v1::Formula in_path = options.formula(); in_path != v1::FORMULA_UNSPECIFIED) {
    RETURN_IF_ERROR(Set(options, "formula", target.Find("formula")));
    if (options.formula() != in_path) {
      return FieldError("formula", "must be the one in the path", *target.Find("formula"));
    }
  }
  tile.set_x(zxy[1]);
  tile.set_y(zxy[2]);
  RETURN_IF_ERROR(Set(tile, "z", zxy[0]));
  const std::optional<std::string_view> size = target.Find("size");
  const absl::StatusOr<int64_t> base = size ? AnyWhole(*size) : kDefaultTileSize;
  if (!doubled || !base.ok()) {
    RETURN_IF_ERROR(Set(tile, "size", size));
  } else if (std::ranges::count(kTileSizes, 2 * *base) > 0) {
    tile.set_size(2 * *base);
  } else {
    return FieldError("size",
                      "must be, once @2x has doubled it, one of " + absl::StrJoin(kTileSizes, ", "),
                      absl::StrCat(*base));
  }
  options.set_format(kind->format);
  RETURN_IF_ERROR(ReadOptions(target, limits, options));
  return tile;
}

std::string_view ExtensionOf(v1::Format format) { return KindOf(format).extension; }

std::string_view MediaTypeOf(v1::Format format) { return KindOf(format).media_type; }

absl::StatusOr<v1::RenderFrameRequest> ReadFrame(const Target& target, const PlanLimits& limits) {
  v1::RenderFrameRequest frame;
  RETURN_IF_ERROR(ReadView(target, frame));
  const std::string_view size_text = target.Find("size").value_or("1920x1080");
  const absl::StatusOr<cli::Size> size = cli::ParseSize(size_text);
  if (!size.ok()) return FieldError("size", size.status().message(), size_text);
  frame.set_width(size->width);
  frame.set_height(size->height);
  if (const std::optional<std::string_view> region = target.Find("region")) {
    const absl::Status status = schema::ReadRegion(*region, *frame.mutable_region());
    if (!status.ok()) return FieldError("region", status.message(), *region);
  }
  for (const char* key : {"flip", "width", "height"})
    RETURN_IF_ERROR(Set(frame, key, target.Find(key)));
  for (const FileKind& kind : kFileKinds) {
    if (target.path().ends_with(kind.extension)) frame.mutable_options()->set_format(kind.format);
  }
  RETURN_IF_ERROR(ReadOptions(target, limits, *frame.mutable_options()));
  return frame;
}

absl::StatusOr<v1::SurveyRequest> ReadSurvey(const Target& target, const PlanLimits& limits) {
  ASSIGN_OR_RETURN(const v1::RenderFrameRequest frame, ReadFrame(target, limits));
  return SurveyRequestFor(frame);
}

absl::StatusOr<v1::FindMinibrotRequest> ReadSearch(const Target& target) {
  v1::FindMinibrotRequest search;
  search.set_re(target.Find("re").value_or(""));
  search.set_im(target.Find("im").value_or(""));
  search.set_radius(target.Find("radius").value_or(""));
  RETURN_IF_ERROR(Set(search, "copies_only", target.Find("copies_only")));
  for (const schema::Field* field : schema::OptionFields()) {
    const std::optional<std::string_view> text = target.Find(field->name());
    if (!text || !SaysWhatIsShown(field->name())) continue;
    RETURN_IF_ERROR(Set(*search.mutable_options(), field->name(), text));
  }
  return search;
}

}  // namespace mandel::http
