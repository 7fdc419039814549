// clscope.exe is a window program, so that a double-click opens no console. It joins the console of whatever
// started it, if that has one. packaging/windows/starter.c makes a terminal wait for it.
#include "platform/process.hpp"

#include "platform/win32.hpp"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <timeapi.h>
#include <winternl.h>

#include <cstdio>
#include <cstdlib>
#include <span>

// On a laptop with two GPUs, NVIDIA's and AMD's drivers give the fast one to a program that exports these.
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
}

namespace clscope {
namespace {

bool has_standard_error = true;
UINT earlier_code_page = 0;

/// Gives the stream the console, or else NUL, unless the parent gave it something. Returns whether it leads
/// anywhere.
bool connect_stream(std::FILE* stream, int descriptor, DWORD standard_handle) {
  const bool is_input = stream == stdin;
  bool is_connected = fileno(stream) >= 0 && GetFileType(handle_of(fileno(stream))) != FILE_TYPE_UNKNOWN;
  if (!is_connected) {
    // Asking a console for its mode takes the right to read it.
    is_connected = std::freopen(is_input ? "CONIN$" : "CONOUT$", "r+b", stream) != nullptr;
    if (!is_connected) std::freopen("NUL", "r+b", stream);
    _dup2(fileno(stream), descriptor);
  }
  SetStdHandle(standard_handle, handle_of(fileno(stream)));
  _setmode(fileno(stream), _O_BINARY);
  if (is_input) return is_connected;

  DWORD mode = 0;
  const bool is_console = GetConsoleMode(GetStdHandle(standard_handle), &mode) != 0;
  if (is_console)
    SetConsoleMode(GetStdHandle(standard_handle),
                   mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  // Windows' C library cannot buffer by lines.
  if (is_console || stream == stderr) std::setvbuf(stream, nullptr, _IONBF, 0);
  return is_connected;
}

void restore_code_page() {
  if (earlier_code_page != 0 && earlier_code_page != CP_UTF8) SetConsoleOutputCP(earlier_code_page);
}

void join_console() {
  AttachConsole(ATTACH_PARENT_PROCESS);
  connect_stream(stdin, 0, STD_INPUT_HANDLE);
  connect_stream(stdout, 1, STD_OUTPUT_HANDLE);
  has_standard_error = connect_stream(stderr, 2, STD_ERROR_HANDLE);
  earlier_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit(restore_code_page);
}

/// The manifest allows paths of over 260 letters only where an administrator has turned them on. This sets
/// the flag that Windows then sets, IsLongPathAwareProcess. It is undocumented, but Go's runtime relies on
/// it.
void allow_long_paths() {
  PROCESS_BASIC_INFORMATION process{};
  NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &process, sizeof process, nullptr);
  if (process.PebBaseAddress != nullptr) process.PebBaseAddress->Reserved2[0] |= 0x80;
}

}  // namespace

std::vector<std::string> begin_process(int /*count*/, char** /*arguments*/) {
  // A driver's library that is damaged or missing must not stop the process with a dialog.
  SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX);
  _set_error_mode(_OUT_TO_STDERR);
  // Libraries are then never taken from the current folder, which may hold anybody's files.
  SetDllDirectoryW(L"");
  // Otherwise every short wait takes 16 ms.
  timeBeginPeriod(1);
  allow_long_paths();
  join_console();

  int count = 0;
  const std::unique_ptr<wchar_t*, decltype(&LocalFree)> wide(CommandLineToArgvW(GetCommandLineW(), &count),
                                                             LocalFree);
  std::vector<std::string> arguments;
  for (const wchar_t* word : std::span(wide.get(), count).subspan(1)) arguments.push_back(narrow(word));
  return arguments;
}

void show_last_words(const std::string& message) {
  if (has_standard_error) {
    std::fputs(("clscope: " + message + '\n').c_str(), stderr);
    return;
  }
  std::wstring sentence = widen(message);
  if (!message.starts_with("clscope")) CharUpperBuffW(sentence.data(), 1);
  MessageBoxW(nullptr, sentence.c_str(), L"clscope", MB_OK | MB_ICONERROR | MB_SETFOREGROUND);
}

void exit_at_once(ExitStatus status) {
  restore_code_page();
  // ExitProcess would let each driver tidy up, and wait for one that is stuck.
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
  std::abort();
}

}  // namespace clscope
