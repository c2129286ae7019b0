// Turns Ctrl-C, SIGTERM and SIGHUP into calls on an ordinary thread, where any code may run.
//
// Create one watcher, before any other thread starts: threads inherit its blocking of the signals,
// which lasts until the process ends.

#ifndef MANDEL_PROGRAM_INTERRUPT_WATCHER_H_
#define MANDEL_PROGRAM_INTERRUPT_WATCHER_H_

#include <functional>
#include <thread>

namespace mandel::cli {

class InterruptWatcher {
 public:
  // `on_interrupt` runs once for each signal.
  explicit InterruptWatcher(std::function<void(int signal)> on_interrupt);
  ~InterruptWatcher();

 private:
  std::jthread thread_;
};

}  // namespace mandel::cli

#endif  // MANDEL_PROGRAM_INTERRUPT_WATCHER_H_
