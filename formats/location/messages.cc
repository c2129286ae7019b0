#include "formats/location/messages.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "formats/location/kinds.h"
#include "formats/location/plain_text.h"
#include "formats/location/png_record.h"
#include "formats/schema.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

constexpr cli::Size kDefaultSize = {1920, 1080};

v1::Centre MessageOf(const Centre& centre) {
  v1::Centre message;
  message.set_re(centre.re);
  message.set_im(centre.im);
  message.set_radius(centre.radius);
  return message;
}

absl::StatusOr<v1::Options> TypedOptions(const Location& view) {
  v1::Options options;
  for (const schema::Field* field : schema::OptionFields()) {
    const auto option = view.options.find(std::string(field->name()));
    if (option == view.options.end()) continue;
    const auto& [name, value] = *option;
    const absl::Status status = text::IsUtf8(value)
                                    ? schema::SetField(options, *field, value)
                                    : absl::InvalidArgumentError("must be UTF-8 text");
    if (!status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " ", status.message(), ", not ", text::Quote(value)));
    }
  }
  return options;
}

absl::StatusOr<v1::ReadLocationResponse> ReadWithinLimit(std::string_view data,
                                                         std::string_view name) {
  RETURN_IF_ERROR(CheckSize(data));
  // Clients send the two ends of whatever has a zero byte.
  const bool is_excerpt = data.size() == kMaxTextBytes && absl::StrContains(data, '\0');
  if (is_excerpt && ExtensionOfPicture(data).empty()) {
    return absl::InvalidArgumentError("it is larger than 1 MiB, and is no PNG, WebP or .exr");
  }
  const absl::StatusOr<Location> view = ReadAnyKind(data, name);
  if (is_excerpt && (absl::IsDataLoss(view.status()) || view.status() == NoRecordError())) {
    return absl::InvalidArgumentError("it has no record of its view within the MiB that was sent");
  }
  if (!view.ok()) return view.status();
  ASSIGN_OR_RETURN(const v1::Options options, TypedOptions(*view));

  v1::ReadLocationResponse reply;
  for (const std::string& warning : view->warnings) reply.add_warnings(text::Printable(warning));
  reply.set_palette(view->palette.empty() ? options.palette() : view->palette);
  if (view->centre.re.empty()) return reply;
  *reply.mutable_frame() = FrameRequest(*view, options);
  reply.set_typed(view->typed);
  reply.set_auto_limit(view->auto_limit);
  reply.set_auto_curve(view->auto_curve);
  reply.set_sized(view->size.has_value());
  *reply.mutable_centre() = MessageOf(view->centre);
  if (view->tile) {
    *reply.mutable_tile() = *view->tile;
    *reply.mutable_tile()->mutable_options() = options;
  }
  if (view->pixel_version) reply.set_pixel_version(*view->pixel_version);
  return reply;
}

}  // namespace

v1::RenderFrameRequest FrameRequest(const Location& view, const v1::Options& options) {
  v1::RenderFrameRequest request;
  if (view.bounds) {
    *request.mutable_bounds() = *view.bounds;
  } else {
    *request.mutable_centre() = MessageOf(view.centre);
  }
  const cli::Size size = view.size.value_or(kDefaultSize);
  request.set_width(size.width);
  request.set_height(size.height);
  request.set_flip(view.flip);
  if (view.region) *request.mutable_region() = *view.region;
  *request.mutable_options() = options;
  return request;
}

absl::StatusOr<v1::ReadLocationResponse> ReadAsMessage(std::string_view data,
                                                       std::string_view name) {
  absl::StatusOr<v1::ReadLocationResponse> reply = ReadWithinLimit(data, name);
  if (reply.ok()) return reply;
  return absl::InvalidArgumentError(
      absl::StrCat("cannot read the location: ", reply.status().message()));
}

}  // namespace mandel::location
