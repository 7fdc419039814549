#pragma once

namespace clscope {

/// On Linux, the descriptor on which a child process names the library that ended it. See
/// Subprocess::fatal_library.
constexpr int kFatalLibraryDescriptor = 4;

/// In a child process: from now on, a crash or a call of exit() first tells the parent which library it came
/// from. Call it before the drivers start, so that their own handlers pass a crash on, and again afterwards,
/// since LLVM's handler does not pass on abort().
void watch_for_fatal_library();

/// In a process that calls the drivers itself: from now on, a crash prints which library it came from, and
/// then `advice`, which must outlive the process, and exits with ExitStatus::kDeviceFailed. Call it before
/// the drivers start.
void explain_crashes(const char* advice);

}  // namespace clscope
