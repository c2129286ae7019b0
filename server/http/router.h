// Decides what a request gets: a reply at once, or a picture or a search that needs the engine. It
// knows nothing of sockets, starts no work and never blocks. Thread-safe.

#ifndef MANDEL_SERVER_HTTP_ROUTER_H_
#define MANDEL_SERVER_HTTP_ROUTER_H_

#include <functional>
#include <memory>
#include <string>
#include <variant>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "server/http/message.h"
#include "server/http/options.h"
#include "server/http/progress_board.h"
#include "server/http/recent_plans.h"
#include "server/http/target.h"
#include "server/plan/plan.h"
#include "server/service.h"

namespace mandel::http {

// A picture to render, and the headers to send if that succeeds.
struct Order {
  Lane lane = Lane::kTile;
  Plan plan;
  Headers headers;
};

using Decision = std::variant<Reply, Order, SearchPlan>;

// A decision whose arithmetic is too long for a network's thread. It owns all that it uses.
struct Deferred {
  Lane lane = Lane::kTile;
  int64_t request_bytes = 0;
  absl::AnyInvocable<absl::StatusOr<Decision>()> decide;
};

// A decision that needs the request's body.
struct Upload {
  size_t bytes = 0;
  std::function<Deferred(std::string body)> with_body;
};

using Outcome = std::variant<Decision, Deferred, SurveyOrder<Decision>, Upload>;

struct Routing {
  Route route = Route::kOther;
  Outcome outcome;
  uint64_t token = 0;            // As in Caller.
  std::shared_ptr<Watch> watch;  // If the client means to ask how far it has got.
};

class Router {
 public:
  // The service must outlive the router.
  Router(const Options& options, const Service& service);

  // HEAD is routed like GET. Leaving the body out is the caller's part.
  Routing Decide(const Request& request) const;

 private:
  struct Validators;

  Route RouteOf(std::string_view path) const;
  absl::StatusOr<Routing> Admit(Route route, const Request& request, const Target& target) const;
  absl::StatusOr<Outcome> Get(Route route, const Request& request, const Target& target,
                              uint64_t token) const;
  Validators ValidatorsOf(const Request& request, const Target& target) const;
  absl::StatusOr<Reply> DescribeTiles(Request request, const Target& target) const;
  Reply Viewer(const Request& request) const;
  Reply Probe(std::string_view path) const;

  const Service& service_;
  const Routes routes_;
  const std::string public_url_;
  const std::shared_ptr<const std::string> page_;
  const std::string page_tag_;
  mutable ProgressBoard board_;
  mutable RecentPlans recent_plans_;
};

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_ROUTER_H_
