#include "server/http/locations.h"

#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "formats/auto_options.h"
#include "formats/location/messages.h"
#include "formats/location/plain_text.h"
#include "formats/location/text_formats.h"
#include "formats/schema.h"
#include "formats/transform.h"
#include "program/status_macros.h"
#include "server/http/replies.h"
#include "server/http/specs.h"

namespace mandel::http {
namespace {

absl::StatusOr<Decision> LocationReply(std::string_view body, std::string_view name) {
  ASSIGN_OR_RETURN(const v1::ReadLocationResponse reply, location::ReadAsMessage(body, name));
  nlohmann::ordered_json json = schema::ToJson(reply);
  if (reply.frame().options().iterations_auto()) json["frame"]["options"]["iterations"] = "auto";
  return JsonReply(json.dump(2) + "\n");
}

absl::StatusOr<Decision> KfrReply(const v1::RenderFrameRequest& frame, const PlanLimits& limits) {
  if (!frame.has_centre() || NeedsSurvey(frame.options())) {
    return absl::InvalidArgumentError("a .kfr file needs re, im and radius, and no auto");
  }
  ASSIGN_OR_RETURN(const Plan plan, PlanFrame(frame, limits));
  v1::Options options = plan.options;
  if (frame.flip()) {
    ASSIGN_OR_RETURN(const Transform transform, TransformOf(options));
    options.set_transform(FormatTransform(transform * Transform{.d = -1}));
    options.clear_rotate();
  }
  const v1::Centre& centre = frame.centre();
  ASSIGN_OR_RETURN(std::string kfr,
                   location::WriteKfr(
                       {cli::Normalize(centre.re()), cli::Normalize(centre.im()), centre.radius()},
                       plan.whole.sampling.limit, options));
  return FileReply("location.kfr", std::move(kfr));
}

}  // namespace

Outcome AskForLocation(const Request& request, const Target& target) {
  if (!request.body_bytes) return TextReply(411, "the body must have a Content-Length");
  if (*request.body_bytes > location::kMaxTextBytes) {
    return TextReply(413, "the body must be at most 1 MiB. Of a picture, send its two ends");
  }
  return Upload{*request.body_bytes,
                [name = std::string(target.Find("name").value_or(""))](std::string body) {
                  return Deferred{Lane::kFrame, std::ssize(body), [name, body = std::move(body)] {
                                    return LocationReply(body, name);
                                  }};
                }};
}

absl::StatusOr<Outcome> AskForKfr(const Target& target, const PlanLimits& limits, int64_t bytes) {
  ASSIGN_OR_RETURN(v1::RenderFrameRequest frame, ReadFrame(target, limits));
  return Deferred{Lane::kFrame, bytes,
                  [limits, frame = std::move(frame)] { return KfrReply(frame, limits); }};
}

}  // namespace mandel::http
