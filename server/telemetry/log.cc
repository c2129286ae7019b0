#include "server/telemetry/log.h"

#include <chrono>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_entry.h"
#include "absl/log/log_sink_registry.h"
#include "absl/time/clock.h"

namespace mandel {
namespace {

double Milliseconds(Duration time) {
  return static_cast<double>(time / std::chrono::microseconds(1)) / 1000;
}

LogEntry EntryOf(const RequestRecord& request, Duration time, absl::LogSeverity level) {
  LogEntry entry = {absl::Now(),
                    level,
                    "request",
                    {{"id", request.id_text()},
                     {"client", request.caller.address},
                     {"protocol", std::string(NameOf(request.protocol))},
                     {"route", std::string(NameOf(request.route))},
                     {"status", StatusName(request.protocol, request.status)},
                     {"bytes", request.sent_bytes},
                     {"ms", Milliseconds(time)}}};
  if (const auto& cost = request.cost) {
    entry.fields.insert(entry.fields.end(), {{"iterations", static_cast<int64_t>(cost->iterations)},
                                             {"queue_ms", Milliseconds(cost->queue_time)},
                                             {"compute_ms", Milliseconds(cost->compute_time)},
                                             {"encode_ms", Milliseconds(cost->encode_time)}});
  }
  if (!request.reason.empty()) entry.fields.emplace_back("reason", request.reason);
  return entry;
}

}  // namespace

Log::~Log() {
  if (captures_) absl::RemoveLogSink(this);
}

void Log::CaptureMessages() {
  absl::InitializeLog();
  // Abseil itself prints only a crash, with its stack.
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(this);
  captures_ = true;
}

void Log::Write(const RequestRecord& request, Duration time) {
  const bool is_search = request.route == Route::kMinibrot || request.route == Route::kSurvey;
  if (!request.failed() && !request.cost && !is_search) return;
  // A map cancels tiles whenever it moves.
  const bool fault = request.failed() && !request.cancelled();
  const auto level = fault ? absl::LogSeverity::kWarning : absl::LogSeverity::kInfo;
  if (level >= options_.level && WithinRate(fault ? Kind::kFailure : Kind::kSuccess)) {
    Write(EntryOf(request, time, level));
  }
}

void Log::Send(const absl::LogEntry& message) {
  const absl::LogSeverity level = message.log_severity();
  if (level < options_.level || level == absl::LogSeverity::kFatal) return;
  if (!message.source_filename().starts_with("server/") && !WithinRate(Kind::kLibrary)) return;
  Write({message.timestamp(), level, message.text_message()});
}

bool Log::WithinRate(Kind kind) {
  const Clock::time_point now = Clock::now();
  const Lock lock(mutex_);
  if (now >= second_end_) {
    second_end_ = now + std::chrono::seconds(1);
    lines_this_second_ = {};
  }
  if (lines_this_second_[static_cast<int>(kind)]++ < options_.lines_per_second) return true;
  ++dropped_lines_;
  return false;
}

void Log::Write(const LogEntry& entry) {
  if (!writer_.Offer(LogLine(options_.format, entry))) ++dropped_lines_;
}

}  // namespace mandel
