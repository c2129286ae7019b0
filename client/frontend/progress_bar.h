// A progress bar on standard error. It draws only on a terminal, only once the work has proved
// long, and at most ten times a second; it erases itself when destroyed. Not thread-safe.

#ifndef MANDEL_CLIENT_FRONTEND_PROGRESS_BAR_H_
#define MANDEL_CLIENT_FRONTEND_PROGRESS_BAR_H_

#include <memory>
#include <string>

#include "absl/time/time.h"

namespace indicators {
class ProgressBar;
}  // namespace indicators

namespace mandel::cli {

class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();

  // Shows `share` of the work, from 0 to 1, as done. `detail` is ASCII and follows the bar.
  void Show(double share, const std::string& detail);

 private:
  absl::Time next_draw_;
  std::unique_ptr<indicators::ProgressBar> bar_;  // Null until the first drawing.
};

// Clears standard error's line if that is a terminal.
void EraseProgressLine();

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_FRONTEND_PROGRESS_BAR_H_
