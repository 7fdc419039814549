#include "platform/stop_signals.hpp"

#include <csignal>

namespace clscope {

StopSignals take_stop_signals() {
  // Blocked signals reach only the thread that waits for them, whatever handlers drivers install later. LLVM
  // does.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A write to a closed pipe now fails instead, and whoever wrote decides what that means.
  sigdelset(&signals, SIGPIPE);
  struct sigaction inherited = {};
  sigaction(SIGHUP, nullptr, &inherited);
  const bool includes_hang_up = inherited.sa_handler != SIG_IGN;
  if (!includes_hang_up) sigdelset(&signals, SIGHUP);
  return {includes_hang_up, [signals] {
            const timespec tick{.tv_sec = 0, .tv_nsec = 100'000'000};
            return sigtimedwait(&signals, nullptr, &tick) >= 0;
          }};
}

}  // namespace clscope
