#include "program/interrupt_watcher.h"

#include <pthread.h>

#include <csignal>
#include <stop_token>
#include <utility>

namespace mandel::cli {
namespace {

sigset_t InterruptSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Under nohup, a hang-up stays ignored.
  struct sigaction hangup = {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  return signals;
}

}  // namespace

InterruptWatcher::InterruptWatcher(std::function<void(int signal)> on_interrupt) {
  const sigset_t signals = InterruptSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  thread_ = std::jthread(
      [signals, on_interrupt = std::move(on_interrupt)](const std::stop_token& closing) {
        for (int signal = 0; sigwait(&signals, &signal) == 0 && !closing.stop_requested();) {
          on_interrupt(signal);
        }
      });
}

InterruptWatcher::~InterruptWatcher() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), SIGINT);  // Wakes sigwait.
}

}  // namespace mandel::cli
