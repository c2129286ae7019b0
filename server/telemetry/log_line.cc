#include "server/telemetry/log_line.h"

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "program/text.h"

namespace mandel {
namespace {

std::string TimeOf(const LogEntry& entry) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", entry.time, absl::UTCTimeZone());
}

std::string AsText(const std::string& value) {
  const std::string escaped = absl::StrReplaceAll(absl::CHexEscape(value), {{"\\'", "'"}});
  return absl::StrContains(escaped, ' ') ? absl::StrCat("\"", escaped, "\"") : escaped;
}
std::string AsText(int64_t value) { return absl::StrCat(value); }
std::string AsText(double value) { return absl::StrFormat("%.3f", value); }

std::string TextLine(const LogEntry& entry) {
  std::string line = absl::StrCat(TimeOf(entry), " ", absl::LogSeverityName(entry.level), " ",
                                  text::Printable(entry.message));
  for (const auto& [key, value] : entry.fields) {
    absl::StrAppend(&line, " ", key, "=",
                    std::visit([](const auto& held) { return AsText(held); }, value));
  }
  return line;
}

std::string JsonLine(const LogEntry& entry) {
  nlohmann::ordered_json json;
  json["time"] = TimeOf(entry);
  json["level"] = absl::AsciiStrToLower(absl::LogSeverityName(entry.level));
  json["message"] = entry.message;
  for (const auto& [key, value] : entry.fields) {
    std::visit([&field = json[std::string(key)]](const auto& held) { field = held; }, value);
  }
  return json.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string LogLine(LogFormat format, const LogEntry& entry) {
  return (format == LogFormat::kJson ? JsonLine(entry) : TextLine(entry)) + "\n";
}

}  // namespace mandel
