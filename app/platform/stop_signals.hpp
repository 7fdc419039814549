#pragma once

#include <functional>

namespace clscope {

/// The ways in which a user or the system asks the process to end. On Linux they are Ctrl+C, SIGTERM and,
/// except under nohup, SIGHUP. On Windows they are Ctrl+C, Ctrl+Break and closing the terminal.
struct StopSignals {
  bool includes_hang_up = true;
  /// Waits for a tenth of a second at most, and returns whether one has come.
  std::function<bool()> wait_briefly;
};

/// From now on they no longer end the process. Call it before any other thread starts.
StopSignals take_stop_signals();

}  // namespace clscope
