#include "platform/fatal_library.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <span>
#include <string_view>

#include "platform/process.hpp"
#include "platform/win32_worker.hpp"

namespace clscope {
namespace {

/// The name of a library's file. It is not on the heap, which a crash may have damaged.
using FileName = decltype(WorkerNotes::fatal_library);

FileName file_holding(void* instruction) {
  HMODULE module = nullptr;
  std::array<char, 1024> path{};
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     static_cast<const char*>(instruction), &module);
  if (module == nullptr) return {"code that the driver generated"};
  const std::string_view whole(path.data(), GetModuleFileNameA(module, path.data(), sizeof path));
  FileName name{};
  whole.substr(whole.rfind('\\') + 1).copy(name.data(), name.size() - 1);
  return name;
}

/// A crash in these is their caller's doing.
bool is_runtime_library(const FileName& file) {
  return std::ranges::any_of(
      std::array<std::string_view, 8>{"ntdll", "kernel32", "kernelbase", "msvcrt", "ucrtbase", "vcruntime",
                                      "libstdc++", "libgcc_s"},
      [&](std::string_view start) { return _strnicmp(file.data(), start.data(), start.size()) == 0; });
}

/// Empty if it is not known.
FileName fatal_library() {
  std::array<void*, 62> stack{};
  // The innermost calls are this handler's, and then come those of the system, which called it.
  bool is_past_handler = false;
  for (void* call : std::span(stack.data(), CaptureStackBackTrace(0, stack.size(), stack.data(), nullptr))) {
    const FileName file = file_holding(call);
    if (is_runtime_library(file)) {
      is_past_handler = true;
    } else if (is_past_handler) {
      return file;
    }
  }
  return {};
}

FileName library_that_raised(const EXCEPTION_POINTERS* crash) {
  const FileName file = file_holding(crash->ExceptionRecord->ExceptionAddress);
  return is_runtime_library(file) ? fatal_library() : file;
}

/// Windows then reports no crash, and so opens no dialog.
void name_library_and_die(const FileName& library, DWORD status) {
  if (WorkerNotes* notes = own_worker_notes()) notes->fatal_library = library;
  TerminateProcess(GetCurrentProcess(), status);
}

}  // namespace

void watch_for_fatal_library() {
  std::signal(SIGABRT, [](int /*number*/) { name_library_and_die(fatal_library(), kAbortedStatus); });
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* crash) -> LONG {
    name_library_and_die(library_that_raised(crash), crash->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
  });
}

void explain_crashes(const char* advice) {
  static const char* closing_words = nullptr;
  closing_words = advice;
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* crash) -> LONG {
    // GCC's runtime expects to get its own uncaught exceptions back, and then calls std::terminate.
    constexpr DWORD kThrownByGcc = 0x20474343;
    if (crash->ExceptionRecord->ExceptionCode == kThrownByGcc) return EXCEPTION_CONTINUE_EXECUTION;
    show_last_words(fmt::format("crashed in {}. {}", library_that_raised(crash).data(), closing_words));
    exit_at_once(ExitStatus::kDeviceFailed);
  });
}

}  // namespace clscope
