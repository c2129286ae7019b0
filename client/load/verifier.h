// Checks that replies decode to pictures of the size asked for, and that a repeated request gets
// the same pixels. It remembers a fixed number of recent requests. Thread-safe.

#ifndef MANDEL_CLIENT_LOAD_VERIFIER_H_
#define MANDEL_CLIENT_LOAD_VERIFIER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "client/load/workload.h"
#include "mandel/v1/renderer.pb.h"
#include "program/mutex.h"

namespace mandel::cli {

struct Verification {
  int64_t replies = 0;
  int64_t repeats = 0;  // Replies that were compared with an earlier one.
  int64_t failures = 0;
  std::string first_failure;
};

class Verifier {
 public:
  void Check(const Request& request, std::string_view data, const v1::RenderInfo& info);

  Verification result() const;

 private:
  // Hashes of a request and its reply. Bytes may differ between servers where pixels may not.
  struct Fingerprint {
    size_t request = 0;
    size_t bytes = 0;
    size_t pixels = 0;
  };

  absl::Status Compare(const Request& request, std::string_view data, const v1::RenderInfo& info);

  mutable Mutex mutex_;
  // A request has one place here, and evicts the one before it.
  std::vector<Fingerprint> recent_ ABSL_GUARDED_BY(mutex_) = std::vector<Fingerprint>(1 << 16);
  Verification result_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_LOAD_VERIFIER_H_
