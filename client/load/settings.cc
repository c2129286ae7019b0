#include "client/load/settings.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "kernels/tile_grid.h"
#include "program/status_macros.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

constexpr uint32_t kClosedLoopConcurrency = 16;
// Twice a server's default queue, so that an open loop can overload one.
constexpr uint32_t kOpenLoopConcurrency = 8192;
constexpr uint32_t kMaxConcurrency = 100'000;
// Each open frame has a thread.
constexpr uint32_t kMaxOpenFrames = 1024;
// Verifying a frame holds all of it.
constexpr uint64_t kMaxVerifiedPixels = uint64_t{4096} * 4096;

// One level of load, or a rising list of them.
template <typename T>
auto Sweep(Parser<T> parse) {
  return [parse = std::move(parse)](std::string_view text) {
    absl::StatusOr<std::vector<T>> levels = ParseList(text, ',', parse);
    if (levels.ok() && !std::ranges::is_sorted(*levels)) {
      levels = absl::InvalidArgumentError("must go from low to high");
    }
    return levels;
  };
}

absl::StatusOr<Arrivals> ParseArrivals(std::string_view text) {
  return ParseChoice<Arrivals>(text, {{"even", Arrivals::kEven}, {"poisson", Arrivals::kPoisson}});
}

absl::StatusOr<WorkloadKind> ParseWorkload(std::string_view text) {
  using enum WorkloadKind;
  const auto named = [](WorkloadKind kind) { return std::pair(NameOf(kind), kind); };
  return ParseChoice(text,
                     {named(kViewer), named(kHot), named(kRandom), named(kFrames), named(kDeep)});
}

absl::StatusOr<ZoomRange> ParseZoom(std::string_view text) {
  const absl::StatusOr<std::vector<uint32_t>> ends = ParseList(Normalize(text), '-', ParseWhole);
  if (!ends.ok() || ends->size() > 2 || ends->front() > ends->back() ||
      ends->back() > kMaxTileZoom) {
    return absl::InvalidArgumentError(
        absl::StrCat("must be a level or MIN-MAX, from 0 to ", kMaxTileZoom));
  }
  return ZoomRange{static_cast<int>(ends->front()), static_cast<int>(ends->back())};
}

absl::StatusOr<ErrorLimit> ParseErrorLimit(std::string_view text) {
  if (const absl::StatusOr<uint32_t> count = ParseWhole(text); count.ok()) {
    return ErrorLimit{.value = static_cast<double>(*count)};
  }
  if (const std::string plain = Normalize(text); plain.ends_with('%')) {
    const absl::StatusOr<double> percent = ParseNumber(plain.substr(0, plain.size() - 1));
    if (percent.ok() && *percent >= 0 && *percent <= 100) return ErrorLimit{*percent, true};
  }
  return absl::InvalidArgumentError("must be a count, or a percentage such as 0.5%");
}

absl::StatusOr<std::map<std::string, absl::Duration>> ParseLatencyLimits(std::string_view text) {
  std::map<std::string, absl::Duration> limits;
  for (const std::string_view item : absl::StrSplit(text, ',')) {
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(item, absl::MaxSplits('=', 1));
    const std::string name = Normalize(parts.first);
    const absl::StatusOr<absl::Duration> limit = ParsePositiveDuration(parts.second);
    // A bare "50" would mean seconds, beside a report in milliseconds.
    const bool has_unit = !ParseNumber(parts.second).ok();
    if (std::ranges::count(kPercentiles, name, &Percentile::name) == 0 || !limit.ok() ||
        !has_unit) {
      return absl::InvalidArgumentError(
          "must be like p99=50ms,max=1s, with p50, p90, p99, p999 or max");
    }
    limits[name] = *limit;
  }
  return limits;
}

Flags PaceFlags(LoadSettings& settings) {
  return {
      {"--concurrency", "N[,N...]",
       "Requests kept open; default 16. With --rate, the most open at once. A list sweeps",
       Read(Sweep(WholeIn(1, kMaxConcurrency)),
            [&settings](const std::vector<int64_t>& levels) {
              settings.concurrencies.assign(levels.begin(), levels.end());
            })},
      {"--rate", "N[,N...]", "Requests a second, however the server keeps up. A list sweeps",
       ReadInto(Sweep(NumberIn(0.001, 1e6)), settings.rates)},
      {"--arrivals", "NAME", "How --rate spaces requests: even (default) or poisson",
       ReadInto(ParseArrivals, settings.arrivals)},
      {"--duration", "TIME", "How long to measure each step. Default 10s",
       ReadInto(ParsePositiveDuration, settings.duration)},
      {"--requests", "N", "How many requests to measure in each step",
       ReadInto(WholeIn(1, UINT32_MAX), settings.requests)},
      {"--warmup", "TIME", "Unmeasured load before each step. Default 0s",
       ReadInto(ParseDuration, settings.warmup)},
      {"--connections", "N", "Connections to each server. Default 4",
       ReadInto(WholeIn(1, 256), settings.connections)},
  };
}

Flags WorkloadFlags(LoadSettings& settings) {
  return {
      {"--workload", "NAME", "viewer (default), hot, random, deep or frames",
       ReadInto(ParseWorkload, settings.workload.kind)},
      {"--size", "N|WxH", "Pixels. Default 256 for tiles, 1920x1080 for frames",
       ReadInto(ParseSize, settings.workload.size)},
      {"--zoom", "MIN-MAX", "Zoom levels. Default 6-30, or 50-2000 for deep",
       ReadInto(ParseZoom, settings.workload.zoom)},
      {"--seed", "N", "Repeat a run's requests. By default each step has a fresh seed",
       ReadInto(ParseWhole, settings.seed)},
  };
}

Flags VerdictFlags(LoadSettings& settings) {
  return {
      {"--verify", "", "Decode every reply and check that repeats agree",
       ReadSwitch(settings.verify)},
      {"--max-errors", "N|P%", "Exit 1 if more requests fail",
       ReadInto(ParseErrorLimit, settings.thresholds.errors)},
      {"--max-latency", "LIMITS", "Exit 1 if latency is higher: p99=50ms,max=1s",
       ReadInto(ParseLatencyLimits, settings.thresholds.latency)},
      {"--json", "", "Print the report as JSON", ReadSwitch(settings.json)},
  };
}

absl::Status CheckAgreement(const LoadSettings& settings) {
  if (settings.concurrencies.size() > 1 && !settings.rates.empty()) {
    return absl::InvalidArgumentError("--concurrency must be a single number beside --rate");
  }
  if (settings.arrivals && settings.rates.empty()) {
    return absl::InvalidArgumentError("--arrivals needs --rate");
  }
  if (settings.workload.kind != WorkloadKind::kDeep &&
      settings.workload.Levels().max > kMaxWorkloadZoom) {
    return absl::InvalidArgumentError(
        absl::StrCat("--zoom must be at most ", kMaxWorkloadZoom, ", except with --workload deep"));
  }
  const Size size = settings.workload.PictureSize();
  if (settings.workload.kind != WorkloadKind::kFrames) {
    if (size.width == size.height) return absl::OkStatus();
    return absl::InvalidArgumentError("--size must be square, except with --workload frames");
  }
  if (!settings.concurrencies.empty() && settings.concurrencies.back() > kMaxOpenFrames) {
    return absl::InvalidArgumentError(
        absl::StrCat("--concurrency must be at most ", kMaxOpenFrames, " with --workload frames"));
  }
  if (settings.verify && uint64_t{size.width} * size.height > kMaxVerifiedPixels) {
    return absl::InvalidArgumentError("--size must have at most 4096x4096 pixels with --verify");
  }
  return absl::OkStatus();
}

uint32_t DefaultConcurrency(const LoadSettings& settings) {
  if (settings.rates.empty()) return kClosedLoopConcurrency;
  return settings.workload.kind == WorkloadKind::kFrames ? kMaxOpenFrames : kOpenLoopConcurrency;
}

}  // namespace

Flags LoadFlags(LoadSettings& settings) {
  return Join({PaceFlags(settings), WorkloadFlags(settings), RenderFlags(settings.workload.options),
               VerdictFlags(settings), ServerFlags(settings.server)});
}

absl::StatusOr<std::vector<Step>> PlanSteps(const LoadSettings& settings) {
  RETURN_IF_ERROR(CheckAgreement(settings));

  std::vector<uint32_t> concurrencies = settings.concurrencies;
  if (concurrencies.empty()) concurrencies = {DefaultConcurrency(settings)};
  std::vector<std::optional<double>> rates(settings.rates.begin(), settings.rates.end());
  if (rates.empty()) rates.emplace_back();
  const absl::Duration default_duration =
      settings.requests ? absl::InfiniteDuration() : absl::Seconds(10);

  absl::BitGen random;
  std::vector<Step> steps;
  for (const uint32_t concurrency : concurrencies) {
    for (const std::optional<double>& rate : rates) {
      steps.push_back({.concurrency = concurrency,
                       .rate = rate,
                       .arrivals = settings.arrivals.value_or(Arrivals::kEven),
                       .warmup = settings.warmup,
                       .duration = settings.duration.value_or(default_duration),
                       .requests = settings.requests,
                       .seed = settings.seed.value_or(absl::Uniform<uint32_t>(random))});
    }
  }
  return steps;
}

}  // namespace mandel::cli
