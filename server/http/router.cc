#include "server/http/router.h"

#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "formats/auto_options.h"
#include "formats/schema.h"
#include "program/status_macros.h"
#include "server/http/locations.h"
#include "server/http/public_url.h"
#include "server/http/replies.h"
#include "server/http/specs.h"
#include "server/http/tile_json.h"
#include "server/plan/field_error.h"

// The bytes of //viewer:page.
extern "C" const char page_start[], page_end[];

namespace mandel::http {
namespace {

// The viewer is one file, and talks to nobody but this server.
constexpr std::string_view kViewerPolicy =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src 'self' blob: data:; connect-src 'self'; base-uri 'none'; form-action 'none'";

constexpr std::string_view kTilesPrefix = "/tiles/";
constexpr std::pair<std::string_view, Route> kPaths[] = {{"/", Route::kViewer},
                                                         {"/frame.png", Route::kFrame},
                                                         {"/tiles.json", Route::kTileJson},
                                                         {"/frame.webp", Route::kFrame},
                                                         {"/frame.samples", Route::kFrame},
                                                         {"/minibrot.json", Route::kMinibrot},
                                                         {"/survey.json", Route::kSurvey},
                                                         {"/location.json", Route::kLocation},
                                                         {"/location.kfr", Route::kKfr},
                                                         {"/progress.json", Route::kProgress},
                                                         {"/info.json", Route::kInfo},
                                                         {"/healthz", Route::kProbe},
                                                         {"/readyz", Route::kProbe},
                                                         {"/metrics", Route::kMetrics}};

bool IsAdmin(Route route) { return route == Route::kProbe || route == Route::kMetrics; }

// The viewer holds no secret, and must load in order to ask for the token.
bool IsOpen(Route route) {
  return IsAdmin(route) || route == Route::kViewer || route == Route::kOther;
}

bool IsFailure(const Outcome& outcome) {
  const auto* reply = std::get_if<Reply>(std::get_if<Decision>(&outcome));
  return reply != nullptr && reply->status >= 400;
}

// `decide` takes the order's result.
template <class T>
SurveyOrder<Decision> Then(SurveyOrder<T> order, auto decide) {
  return {.request_bytes = order.request_bytes,
          .create = std::move(order.create),
          .conclude = [conclude = std::move(order.conclude), decide = std::move(decide)](
                          const v1::SurveyResponse& survey) mutable -> absl::StatusOr<Decision> {
            ASSIGN_OR_RETURN(T result, conclude(survey));
            return decide(std::move(result));
          }};
}

std::optional<Reply> RefuseMethod(Route route, std::string_view method) {
  const bool posts = route == Route::kLocation;
  if (posts ? method == "POST" : method == "GET" || method == "HEAD") return std::nullopt;
  const char* allowed = posts ? "POST" : "GET, HEAD";
  Reply refusal = TextReply(
      405,
      FieldError("the method", absl::StrCat("must be ", allowed, " or OPTIONS"), method).message());
  refusal.headers.Add("Allow", allowed, ", OPTIONS");
  return refusal;
}

}  // namespace

Router::Router(const Options& options, const Service& service)
    : service_(service),
      routes_(options.routes),
      public_url_(options.public_url),
      page_(std::make_shared<std::string>(page_start, page_end)),
      page_tag_(EntityTag(*page_)) {}

// What decides whether a client gets a picture or keeps the one that it holds.
struct Router::Validators {
  absl::StatusOr<Decision> OrderUnlessHeld(Lane lane, absl::StatusOr<Plan> plan,
                                           Headers headers = {}) const {
    RETURN_IF_ERROR(plan.status());
    const std::string tag = EntityTag(plan->record);
    headers.Add("Cache-Control", cache_control).Add("ETag", tag);
    if (MatchesTag(if_none_match, tag)) return Reply{304, std::move(headers)};
    headers.Add("Content-Type", MediaTypeOf(plan->options.format()))
        .Add("Mandel-Iterations", plan->whole.sampling.limit);
    return Order{lane, *std::move(plan), std::move(headers)};
  }

  std::string_view cache_control;  // A literal.
  std::string if_none_match;
};

Routing Router::Decide(const Request& request) const {
  const absl::StatusOr<Target> target = Target::Parse(request.target);
  const Route route = target.ok() ? RouteOf(target->path()) : Route::kOther;
  // A browser sends no token with a preflight. Some balancers probe with the same method.
  if (request.method == "OPTIONS") {
    Reply probe = route == Route::kProbe ? Probe(target->path()) : Reply();
    if (probe.status != 200) return {route, std::move(probe)};
    return {Route::kOther, PreflightReply()};
  }
  if (std::optional<Reply> refusal = RefuseMethod(route, request.method)) {
    return {Route::kOther, *std::move(refusal)};
  }
  absl::StatusOr<Routing> routing = target.ok() ? Admit(route, request, *target) : target.status();
  if (!routing.ok()) return {route, ErrorReply(routing.status())};
  return *std::move(routing);
}

absl::StatusOr<Routing> Router::Admit(Route route, const Request& request,
                                      const Target& target) const {
  uint64_t token = 0;
  if (!IsOpen(route)) {
    ASSIGN_OR_RETURN(token, service_.credentials.CheckToken(
                                {BearerToken(request.authorization), target.token()}));
  }
  ASSIGN_OR_RETURN(Outcome outcome, Get(route, request, target, token));
  // If-Match compares strongly, and all our tags are weak.
  if (!request.if_match.empty() && request.if_match != "*" && !IsFailure(outcome)) {
    outcome = TextReply(412, "If-Match can only be *, as this server's entity tags are weak");
  }
  Routing routing = {route, std::move(outcome), token};
  const bool may_be_long =
      route == Route::kFrame || route == Route::kMinibrot || route == Route::kSurvey;
  if (!request.watch.empty() && may_be_long) {
    ASSIGN_OR_RETURN(routing.watch, board_.Open(token, request.watch));
  }
  return routing;
}

Route Router::RouteOf(std::string_view path) const {
  Route route = path.starts_with(kTilesPrefix) ? Route::kTile : Route::kOther;
  for (const auto& [known, its_route] : kPaths) {
    if (path == known) route = its_route;
  }
  const Routes elsewhere = IsAdmin(route) ? Routes::kAllButAdmin : Routes::kAdminOnly;
  return routes_ == elsewhere ? Route::kOther : route;
}

absl::StatusOr<Outcome> Router::Get(Route route, const Request& request, const Target& target,
                                    uint64_t token) const {
  const PlanLimits& limits = service_.limits;
  const int64_t bytes = std::ssize(request.target) + std::ssize(request.if_none_match);
  switch (route) {
    case Route::kTile: {
      Validators held = ValidatorsOf(request, target);
      if (const auto plan = recent_plans_.Find(request.target)) {
        return held.OrderUnlessHeld(Lane::kTile, *plan);
      }
      ASSIGN_OR_RETURN(v1::RenderTileRequest tile,
                       ReadTile(absl::StripPrefix(target.path(), kTilesPrefix), target, limits));
      if (IsQuickToPlan(tile)) {
        ASSIGN_OR_RETURN(Plan plan, PlanTile(std::move(tile), limits));
        recent_plans_.Keep(request.target, plan);
        return held.OrderUnlessHeld(Lane::kTile, std::move(plan));
      }
      return Deferred{Lane::kTile, bytes,
                      [limits, tile = std::move(tile), held = std::move(held)]() mutable {
                        return held.OrderUnlessHeld(Lane::kTile, PlanTile(std::move(tile), limits));
                      }};
    }
    case Route::kFrame: {
      ASSIGN_OR_RETURN(v1::RenderFrameRequest frame, ReadFrame(target, limits));
      if (NeedsSurvey(frame.options())) {
        return Then(SurveyFrame(std::move(frame), limits),
                    [held = ValidatorsOf(request, target)](SurveyedPlan surveyed) {
                      Headers headers;
                      headers.Add("Mandel-Curve", surveyed.survey.curve());
                      const bool used = surveyed.plan.options.curve() == surveyed.survey.curve();
                      return held.OrderUnlessHeld(Lane::kFrame, std::move(surveyed.plan),
                                                  used ? headers : Headers());
                    });
      }
      return Deferred{Lane::kFrame, bytes,
                      [limits, frame = std::move(frame), held = ValidatorsOf(request, target)] {
                        return held.OrderUnlessHeld(Lane::kFrame, PlanFrame(frame, limits));
                      }};
    }
    case Route::kMinibrot: {
      ASSIGN_OR_RETURN(v1::FindMinibrotRequest search, ReadSearch(target));
      return Deferred{Lane::kFrame, bytes, [limits, search = std::move(search)] {
                        return absl::StatusOr<Decision>(SearchPlan::Create(search, limits));
                      }};
    }
    case Route::kSurvey: {
      ASSIGN_OR_RETURN(const v1::SurveyRequest view, ReadSurvey(target, limits));
      return Then(SurveyView(view, limits), [](const v1::SurveyResponse& survey) -> Decision {
        return JsonReply(schema::JsonText(survey));
      });
    }
    case Route::kLocation:
      return AskForLocation(request, target);
    case Route::kKfr:
      return AskForKfr(target, limits, bytes);
    case Route::kProgress:
      return JsonReply(board_.Json(token, target.Find("watch").value_or("")));
    case Route::kInfo:
      return JsonReply(schema::JsonText(service_.Describe()));
    case Route::kTileJson:
      return DescribeTiles(request, target);
    case Route::kViewer:
      return Viewer(request);
    case Route::kProbe:
      return Probe(target.path());
    case Route::kMetrics:
      return MetricsReply(service_.MetricsText());
    case Route::kOther:
      break;
  }
  return FieldError("the path",
                    routes_ == Routes::kAdminOnly
                        ? "must be /healthz, /readyz or /metrics"
                        : "must be a route, such as /, /tiles/0/0/0.png or /info.json",
                    target.path(), absl::StatusCode::kNotFound);
}

Router::Validators Router::ValidatorsOf(const Request& request, const Target& target) const {
  return {CacheControlFor(target.Find("v"), service_.credentials.restricts_access()),
          request.if_none_match};
}

absl::StatusOr<Reply> Router::DescribeTiles(Request request, const Target& target) const {
  if (!target.host().empty()) request.host = target.host();
  ASSIGN_OR_RETURN(const std::string url, public_url_.empty() ? PublicUrlOf(request) : public_url_);
  ASSIGN_OR_RETURN(std::string json, TileJson(url, target, service_.limits));
  return JsonReply(std::move(json));
}

Reply Router::Viewer(const Request& request) const {
  Headers headers;
  headers.Add("Cache-Control", "no-cache").Add("ETag", page_tag_);
  if (MatchesTag(request.if_none_match, page_tag_)) return {304, std::move(headers)};
  headers.Add("Content-Type", "text/html; charset=utf-8")
      .Add("Content-Security-Policy", kViewerPolicy)
      // Its address may hold the token.
      .Add("Referrer-Policy", "no-referrer");
  return {200, std::move(headers), page_};
}

Reply Router::Probe(std::string_view path) const {
  if (!service_.health.alive()) return TextReply(503, "a GPU has failed");
  if (path == "/readyz" && !service_.health.ready()) return TextReply(503, "shutting down");
  return TextReply(200, "ok");
}

}  // namespace mandel::http
