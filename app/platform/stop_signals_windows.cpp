#include "platform/stop_signals.hpp"

#include "platform/win32.hpp"

namespace clscope {

StopSignals take_stop_signals() {
  static const HANDLE signalled = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  const auto handler = [](DWORD event) -> BOOL {
    SetEvent(signalled);
    // When the terminal closes, Windows ends the process as soon as this returns, or else after five seconds.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
  };
  SetConsoleCtrlHandler(handler, TRUE);
  return {.wait_briefly = [] { return WaitForSingleObject(signalled, 100) == WAIT_OBJECT_0; }};
}

}  // namespace clscope
