// The server's log: a line for each request of note, and for each ABSL_LOG message, which is how
// gRPC logs too. Clients cannot flood it, and a reader that stalls never stalls the server: lines
// past a rate, or past a backlog, are dropped and counted. Thread-safe.

#ifndef MANDEL_SERVER_TELEMETRY_LOG_H_
#define MANDEL_SERVER_TELEMETRY_LOG_H_

#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>

#include "absl/log/log_sink.h"
#include "program/mutex.h"
#include "server/telemetry/line_writer.h"
#include "server/telemetry/log_line.h"
#include "server/telemetry/request_record.h"

namespace mandel {

class Log final : private absl::LogSink {
 public:
  struct Options {
    LogFormat format = LogFormat::kText;
    absl::LogSeverity level = absl::LogSeverity::kInfo;
    // For each of three kinds: requests that went well, those that did not, and libraries'
    // messages.
    int lines_per_second = 100;
    int file = STDERR_FILENO;
  };

  explicit Log(const Options& options) : options_(options), writer_(options.file) {}
  ~Log() override;

  // Makes ABSL_LOG write here, and nowhere else. Call it once in a process.
  void CaptureMessages();

  // Leaves out successes that cost nothing, such as cached tiles and probes.
  void Write(const RequestRecord& request, Duration time);

  // Waits, but not for long, until what has been logged has been written.
  void Flush() override { writer_.Flush(); }

  int64_t dropped_lines() const { return dropped_lines_; }

 private:
  enum class Kind : uint8_t { kSuccess, kFailure, kLibrary };

  void Send(const absl::LogEntry& message) override;
  bool WithinRate(Kind kind);
  void Write(const LogEntry& entry);

  const Options options_;
  bool captures_ = false;
  std::atomic<int64_t> dropped_lines_ = 0;
  Mutex mutex_;
  Clock::time_point second_end_ ABSL_GUARDED_BY(mutex_);
  std::array<int, 3> lines_this_second_ ABSL_GUARDED_BY(mutex_) = {};
  LineWriter writer_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_TELEMETRY_LOG_H_
