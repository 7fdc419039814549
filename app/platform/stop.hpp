#pragma once

#include <cstdint>

#include "platform/clock.hpp"
#include "platform/error.hpp"

namespace clscope {

/// Makes Ctrl+C, and the other signals of platform/stop_signals.hpp, call request_stop(). If the process is
/// still there 1.5 s after a stop was requested, because it is inside a driver call that cannot be cancelled,
/// it ends with `status`. Call it before any other thread starts.
void handle_stop_signals(ExitStatus status);

/// Changes that status.
void set_status_when_stuck(ExitStatus status);

/// Removes the temporary folders and ends the process, without waiting for its other threads.
[[noreturn]] void exit_while_stuck(ExitStatus status);

/// Does what SIGHUP would.
void hang_up();

/// Asks all work in the process to end.
void request_stop();
/// Requests a stop when `wait` has passed.
void request_stop_after(Seconds wait);
bool stop_requested();
/// Throws Interrupted once a stop has been requested. All long work calls it often.
void throw_if_stopped();

/// The time since any thread last called throw_if_stopped. While it grows, the process is stuck.
class StallTimer {
 public:
  /// Its length, now that `waited` has passed since the last call.
  Seconds after(Seconds waited);

 private:
  std::uint64_t seen_ = 0;
  Seconds length_{0};
};

}  // namespace clscope
