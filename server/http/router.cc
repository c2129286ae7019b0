#include "server/http/router.h"

#include <string_view>
#include <utility>

#include "absl/strings/strip.h"
#include "formats/schema.h"
#include "program/status_macros.h"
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
                                                         {"/minibrot.json", Route::kMinibrot},
                                                         {"/info.json", Route::kInfo},
                                                         {"/healthz", Route::kProbe},
                                                         {"/readyz", Route::kProbe},
                                                         {"/metrics", Route::kMetrics}};

bool IsAdmin(Route route) { return route == Route::kProbe || route == Route::kMetrics; }

// The viewer holds no secret, and must load in order to ask for the token.
bool IsOpen(Route route) {
  return IsAdmin(route) || route == Route::kViewer || route == Route::kOther;
}

}  // namespace

Router::Router(const Options& options, const Service& service)
    : service_(service),
      routes_(options.routes),
      public_url_(options.public_url),
      page_(std::make_shared<std::string>(page_start, page_end)),
      page_tag_(EntityTag(*page_)) {}

Routing Router::Decide(const Request& request) const {
  // A browser sends no token with a preflight.
  if (request.method == "OPTIONS") return {Route::kOther, PreflightReply()};
  if (request.method != "GET" && request.method != "HEAD") {
    Reply refusal = TextReply(
        405, FieldError("the method", "must be GET, HEAD or OPTIONS", request.method).message());
    refusal.headers.Add("Allow", "GET, HEAD, OPTIONS");
    return {Route::kOther, std::move(refusal)};
  }
  const absl::StatusOr<Target> target = Target::Parse(request.target);
  if (!target.ok()) return {Route::kOther, ErrorReply(target.status())};
  const Route route = RouteOf(target->path());
  absl::StatusOr<Decision> decision = Get(route, request, *target);
  if (!decision.ok()) return {route, ErrorReply(decision.status())};
  return {route, *std::move(decision)};
}

Route Router::RouteOf(std::string_view path) const {
  Route route = path.starts_with(kTilesPrefix) ? Route::kTile : Route::kOther;
  for (const auto& [known, its_route] : kPaths) {
    if (path == known) route = its_route;
  }
  const Routes elsewhere = IsAdmin(route) ? Routes::kAllButAdmin : Routes::kAdminOnly;
  return routes_ == elsewhere ? Route::kOther : route;
}

absl::StatusOr<Decision> Router::Get(Route route, const Request& request,
                                     const Target& target) const {
  if (!IsOpen(route)) {
    RETURN_IF_ERROR(
        service_.credentials.CheckToken({BearerToken(request.authorization), target.token()}));
  }
  switch (route) {
    case Route::kTile: {
      ASSIGN_OR_RETURN(
          v1::RenderTileRequest tile,
          ReadTile(absl::StripPrefix(target.path(), kTilesPrefix), target, service_.limits));
      ASSIGN_OR_RETURN(Plan plan, PlanTile(std::move(tile), service_.limits));
      return OrderUnlessHeld(Lane::kTile, std::move(plan), request, target);
    }
    case Route::kFrame: {
      ASSIGN_OR_RETURN(v1::RenderFrameRequest frame, ReadFrame(target, service_.limits));
      ASSIGN_OR_RETURN(Plan plan, PlanFrame(std::move(frame), service_.limits));
      return OrderUnlessHeld(Lane::kFrame, std::move(plan), request, target);
    }
    case Route::kMinibrot:
      return SearchPlan::Create(ReadSearch(target), service_.limits);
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

Decision Router::OrderUnlessHeld(Lane lane, Plan plan, const Request& request,
                                 const Target& target) const {
  const std::string tag = EntityTag(plan.record);
  Headers headers;
  headers
      .Add("Cache-Control",
           CacheControlFor(target.Find("v"), service_.credentials.restricts_access()))
      .Add("ETag", tag);
  if (MatchesTag(request.if_none_match, tag)) return Reply{304, std::move(headers)};
  const bool counts = plan.options.format() == v1::FORMAT_COUNTS;
  headers.Add("Content-Type", counts ? "application/octet-stream" : "image/png")
      .Add("Mandel-Iterations", plan.options.iterations());
  return Order{lane, std::move(plan), std::move(headers)};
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
