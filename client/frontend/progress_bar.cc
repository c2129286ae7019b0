#include "client/frontend/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "absl/time/clock.h"
#include "indicators/progress_bar.hpp"

namespace mandel::cli {
namespace {

constexpr absl::Duration kFirstDelay = absl::Milliseconds(300);
constexpr absl::Duration kInterval = absl::Milliseconds(100);
constexpr int kSteps = 1000;

bool OnTerminal() { return isatty(STDERR_FILENO) == 1; }

}  // namespace

ProgressBar::ProgressBar()
    : next_draw_(OnTerminal() ? absl::Now() + kFirstDelay : absl::InfiniteFuture()) {}

ProgressBar::~ProgressBar() {
  if (bar_) EraseProgressLine();
}

void ProgressBar::Show(double share, const std::string& detail) {
  namespace option = indicators::option;
  const absl::Time now = absl::Now();
  if (now < next_draw_) return;
  next_draw_ = now + kInterval;
  if (!bar_) {
    bar_ = std::make_unique<indicators::ProgressBar>(
        option::BarWidth{24}, option::MaxProgress{kSteps}, option::ShowPercentage{true},
        option::Stream{std::cerr});
  }
  // The last step is never shown, as the library would end the line there.
  const double step = share > 0 ? std::min(share * kSteps, kSteps - 1.0) : 0;
  bar_->set_option(option::PostfixText{detail});
  EraseProgressLine();
  bar_->set_progress(static_cast<size_t>(step));
}

void EraseProgressLine() {
  if (OnTerminal()) std::cerr << "\r\x1b[K";
}

}  // namespace mandel::cli
