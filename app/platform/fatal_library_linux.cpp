#include "platform/fatal_library.hpp"

#include "platform/error.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <span>
#include <string_view>
#include <utility>

namespace clscope {
namespace {

/// The name of the file that holds this instruction.
std::string_view file_holding(void* instruction) {
  Dl_info place{};
  if (dladdr(instruction, &place) == 0) return "code that the driver generated";
  const std::string_view path = place.dli_fname;
  return path.substr(path.rfind('/') + 1);
}

/// A crash in these is their caller's doing.
bool is_runtime_library(std::string_view file) {
  return std::ranges::any_of(std::array{"libc.so", "libstdc++", "libgcc_s", "ld-linux", "linux-vdso"},
                             [&](const char* start) { return file.starts_with(start); });
}

/// Nothing if it is not known.
std::string_view fatal_library() {
  std::array<void*, 64> stack{};
  const std::span calls(stack.data(), backtrace(stack.data(), stack.size()));
  // The innermost calls are this handler's, and then come those of the C library, which called it.
  bool is_past_handler = false;
  bool is_uncaught_exception = false;
  for (void* call : calls) {
    std::string_view file = file_holding(call);
    if (is_runtime_library(file)) {
      is_past_handler = true;
      is_uncaught_exception |= file.starts_with("libstdc++");
    } else if (is_past_handler) {
      // clscope catches all of C++'s exceptions, so one that ends it here is foreign, such as a panic of
      // Rusticl's.
      if (is_uncaught_exception && file == file_holding(calls.front())) file = "an exception from the driver";
      return file;
    }
  }
  return "";
}

void name_fatal_library() {
  const std::string_view file = fatal_library();
  [[maybe_unused]] const ssize_t written = pwrite(kFatalLibraryDescriptor, file.data(), file.size(), 0);
}

/// A bad kernel crashes all of a driver's threads at once. Only the first returns from this, so that the
/// others cannot end the process before it has said why.
void wait_unless_first() {
  static std::atomic_flag has_crashed;
  if (!has_crashed.test_and_set()) return;
  while (true) pause();
}

void name_library_and_die(int signal) {
  wait_unless_first();
  name_fatal_library();
  std::signal(signal, SIG_DFL);
  raise(signal);
}

/// The first backtrace loads a library, which a signal handler must not do.
void prepare_backtraces() {
  std::array<void*, 1> unused{};
  backtrace(unused.data(), 1);
}

constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGILL, SIGTRAP};

void handle(int signal, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_flags = SA_ONSTACK;
  // With these blocked, a crash in the handler itself ends the process.
  sigfillset(&action.sa_mask);
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void watch_for_fatal_library() {
  handle(SIGABRT, name_library_and_die);
  if (static bool has_begun = false; std::exchange(has_begun, true)) return;
  prepare_backtraces();
  for (const int signal : kCrashSignals) handle(signal, name_library_and_die);
  std::atexit(name_fatal_library);
}

void explain_crashes(const char* advice) {
  static const char* closing_words = nullptr;
  closing_words = advice;
  prepare_backtraces();
  for (const int signal : kCrashSignals) {
    handle(signal, [](int /*number*/) {
      wait_unless_first();
      const std::array<std::string_view, 5> pieces{"clscope: crashed in ", fatal_library(), ". ",
                                                   closing_words, "\n"};
      for (const std::string_view piece : pieces) {
        [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, piece.data(), piece.size());
      }
      _exit(static_cast<int>(ExitStatus::kDeviceFailed));
    });
  }
}

}  // namespace clscope
