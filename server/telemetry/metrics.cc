#include "server/telemetry/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <atomic>
#include <chrono>
#include <iterator>

namespace mandel {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Histogram;

const Histogram::BucketBoundaries kSecondsBuckets = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
    0.25,   0.5,     1,      2.5,   5,      10,    30,   120,   600,  3600};

constexpr int kStatuses = 600;

double Seconds(Duration time) { return std::chrono::duration<double>(time).count(); }

// Remembers a series, since finding one by its labels costs more than a cached tile can spare.
template <class Series>
class Lazy {
 public:
  // A family returns the same series for the same labels, so a race is harmless.
  template <class Add>
  Series& Get(Add add) {
    if (series_ == nullptr) series_ = &add();
    return *series_;
  }

 private:
  std::atomic<Series*> series_ = nullptr;
};

prometheus::Labels LabelsOf(Protocol protocol, Route route) {
  return {{"protocol", std::string(NameOf(protocol))}, {"route", std::string(NameOf(route))}};
}

prometheus::MetricFamily FamilyOf(const Reading& reading) {
  using prometheus::MetricType;
  prometheus::MetricFamily family = {
      reading.name, reading.help,
      reading.name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge};
  for (const Reading::Sample& sample : reading.samples) {
    prometheus::ClientMetric& metric = family.metric.emplace_back();
    if (!reading.label.empty()) metric.label = {{reading.label, sample.label_value}};
    metric.counter.value = metric.gauge.value = sample.value;
  }
  return family;
}

}  // namespace

struct Metrics::Families {
  struct RouteSeries {
    std::array<Lazy<Counter>, kStatuses> requests;
    Lazy<Counter> sent_bytes;
    Lazy<Histogram> seconds;
  };

  // The times of one stage of a render.
  struct Stage {
    explicit Stage(Family<Histogram>& family)
        : tile(family.Add({{"route", "tile"}}, kSecondsBuckets)),
          frame(family.Add({{"route", "frame"}}, kSecondsBuckets)) {}

    void Observe(Route route, Duration time) {
      (route == Route::kTile ? tile : frame).Observe(Seconds(time));
    }

    Histogram& tile;
    Histogram& frame;
  };

  Family<Counter>& Counters(const std::string& name, const std::string& help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  Family<Histogram>& Histograms(const std::string& name, const std::string& help) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
  }

  RouteSeries& Of(Protocol protocol, Route route) {
    return by_route[static_cast<int>(protocol)][static_cast<int>(route)];
  }
  Counter& Requests(Protocol protocol, Route route, int status) {
    return Of(protocol, route).requests.at(status).Get([&]() -> Counter& {
      prometheus::Labels labels = LabelsOf(protocol, route);
      labels["status"] = StatusName(protocol, status);
      return requests.Add(labels);
    });
  }
  Counter& SentBytes(Protocol protocol, Route route) {
    return Of(protocol, route).sent_bytes.Get([&]() -> Counter& {
      return sent_bytes.Add(LabelsOf(protocol, route));
    });
  }
  Histogram& Times(Protocol protocol, Route route) {
    return Of(protocol, route).seconds.Get([&]() -> Histogram& {
      return seconds.Add(LabelsOf(protocol, route), kSecondsBuckets);
    });
  }

  prometheus::Registry registry;
  Family<Counter>& requests = Counters("mandel_requests_total", "Requests that have ended.");
  Family<Counter>& sent_bytes =
      Counters("mandel_sent_bytes_total", "Bytes of the replies to requests that have ended.");
  Family<Histogram>& seconds = Histograms(
      "mandel_request_seconds", "Time from a successful request until its reply was sent.");
  Stage queue{Histograms("mandel_queue_seconds",
                         "Time that a render waited for devices, however it ended.")};
  Stage compute{Histograms("mandel_compute_seconds", "Time that a render spent on devices.")};
  Stage encode{Histograms("mandel_encode_seconds", "Time spent encoding a render.")};
  RouteSeries by_route[std::size(kProtocolNames)][std::size(kRouteNames)];
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {
  // Prometheus sees no rise in a series that first appears above zero.
  using enum absl::StatusCode;
  for (const Route route : {Route::kTile, Route::kFrame}) {
    for (const int status : {200, 401, 500, 503, 504}) {
      families_->Requests(Protocol::kHttp, route, status);
    }
    for (const absl::StatusCode code :
         {kOk, kUnauthenticated, kInternal, kResourceExhausted, kUnavailable, kDeadlineExceeded}) {
      families_->Requests(Protocol::kGrpc, route, static_cast<int>(code));
    }
    for (const Protocol protocol : {Protocol::kGrpc, Protocol::kHttp}) {
      families_->SentBytes(protocol, route);
      families_->Times(protocol, route);
    }
  }
}

Metrics::~Metrics() = default;

void Metrics::Count(const RequestRecord& request, Duration time) {
  families_->Requests(request.protocol, request.route, request.status).Increment();
  families_->SentBytes(request.protocol, request.route)
      .Increment(static_cast<double>(request.sent_bytes));
  // Quick refusals would make an overloaded server look fast.
  if (!request.failed()) families_->Times(request.protocol, request.route).Observe(Seconds(time));
  const bool is_picture = request.route == Route::kTile || request.route == Route::kFrame;
  if (!request.cost) {
    // Under overload, these are the longest waits.
    if (is_picture && request.vain_wait)
      families_->queue.Observe(request.route, *request.vain_wait);
    return;
  }
  families_->queue.Observe(request.route, request.cost->queue_time);
  families_->compute.Observe(request.route, request.cost->compute_time);
  families_->encode.Observe(request.route, request.cost->encode_time);
}

std::string Metrics::Text(const std::vector<Reading>& readings) const {
  std::vector<prometheus::MetricFamily> families = families_->registry.Collect();
  for (const Reading& reading : readings) families.push_back(FamilyOf(reading));
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace mandel
