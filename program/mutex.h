// std::mutex and its lock, annotated for clang's thread-safety analysis, which lint runs. TSan
// cannot see inside the prebuilt absl::Mutex.

#ifndef MANDEL_PROGRAM_MUTEX_H_
#define MANDEL_PROGRAM_MUTEX_H_

#include <mutex>

#include "absl/base/thread_annotations.h"

// For a function or lambda that is called only with the mutex held.
#define MANDEL_REQUIRES(mutex) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex)

namespace mandel {

class ABSL_LOCKABLE Mutex {
 public:
  // Tells the analysis, in a callback that it cannot follow.
  void AssertHeld() const ABSL_ASSERT_EXCLUSIVE_LOCK() {}

 private:
  friend class Lock;
  std::mutex mutex_;
};

// Condition variables take it as they do its base.
class ABSL_SCOPED_LOCKABLE Lock : public std::unique_lock<std::mutex> {
 public:
  explicit Lock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : unique_lock(mutex.mutex_) {}
  ~Lock() ABSL_UNLOCK_FUNCTION() = default;

  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { unique_lock::lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { unique_lock::unlock(); }
};

}  // namespace mandel

#endif  // MANDEL_PROGRAM_MUTEX_H_
