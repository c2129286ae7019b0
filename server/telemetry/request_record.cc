#include "server/telemetry/request_record.h"

#include <algorithm>

#include "absl/random/random.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace mandel {

std::string StatusName(Protocol protocol, int status) {
  if (protocol == Protocol::kHttp) return absl::StrCat(status);
  return absl::StatusCodeToString(static_cast<absl::StatusCode>(status));
}

uint64_t NewRequestId() {
  thread_local absl::BitGen random;
  return absl::Uniform<uint64_t>(random);
}

void RequestRecord::NoteRender(const RenderReport& report) {
  if (report.cached) return;
  cost = {report.iterations, report.queue_time, report.compute_time, report.encode_time};
}

void RequestRecord::NoteReason(std::string_view message) {
  // Clients' text enters a message only after FieldError's words, or as a location's fault.
  const size_t end = std::min(message.find("; got "),
                              route == Route::kLocation ? message.find(": ") : message.size());
  reason = absl::StripTrailingAsciiWhitespace(message.substr(0, end));
}

std::string RequestRecord::id_text() const { return absl::StrCat(absl::Hex(id, absl::kZeroPad16)); }

bool RequestRecord::cancelled() const {
  return status == (protocol == Protocol::kHttp ? kClientLeft
                                                : static_cast<int>(absl::StatusCode::kCancelled));
}

}  // namespace mandel
