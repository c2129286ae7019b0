// How far long requests have got, for clients that ask on another connection: a reply has no place
// for that before its first bytes. Thread-safe.

#ifndef MANDEL_SERVER_HTTP_PROGRESS_BOARD_H_
#define MANDEL_SERVER_HTTP_PROGRESS_BOARD_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "program/mutex.h"

namespace mandel::http {

// One request's place on the board, which it keeps for as long as this exists.
class Watch {
 public:
  void Post(std::string json);
  std::string json() const;

 private:
  mutable Mutex mutex_;
  std::string json_ ABSL_GUARDED_BY(mutex_) = "{}";
};

// Each token has names of its own.
class ProgressBoard {
 public:
  // A later request takes the name from an earlier one.
  absl::StatusOr<std::shared_ptr<Watch>> Open(uint64_t token, std::string_view name);
  // An empty object, if nothing is known.
  std::string Json(uint64_t token, std::string_view name) const;

 private:
  mutable Mutex mutex_;
  std::map<std::pair<uint64_t, std::string>, std::weak_ptr<Watch>> watches_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_PROGRESS_BOARD_H_
