#include <fmt/format.h>

#include <stdexcept>

#include "platform/files.hpp"
#include "platform/win32.hpp"
#include "tests/support/unix_shell.hpp"

namespace clscope::test {
namespace {

std::string unix_name_of(const std::filesystem::path& path) {
  const FARPROC convert = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "wine_get_unix_file_name");
  if (convert == nullptr)
    throw std::runtime_error("this test needs a Unix shell, so it runs only under Wine");
  char* name = reinterpret_cast<char* (*)(const wchar_t*)>(reinterpret_cast<void*>(convert))(path.c_str());
  std::string copy = name;
  HeapFree(GetProcessHeap(), 0, name);
  return copy;
}

}  // namespace

// Wine starts a Unix program, but gives no handle to wait on. So the shell leaves its results in files.
UnixShellResult run_in_unix_shell(const std::filesystem::path& folder, const std::string& command) {
  const TemporaryFolder exchange;
  write_file(exchange.path() / "command", command);
  write_file(
      exchange.path() / "start",
      R"((cd "$2" && sh "$1/command") >"$1/output"; echo $? >"$1/ending"; mv "$1/ending" "$1/status")");
  std::wstring line = widen(
      fmt::format(R"(sh "{0}/start" "{0}" "{1}")", unix_name_of(exchange.path()), unix_name_of(folder)));
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION process{};
  if (CreateProcessW(LR"(Z:\bin\sh)", line.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr, &startup,
                     &process) == 0) {
    throw std::system_error(last_windows_error(), "cannot start /bin/sh");
  }
  while (!std::filesystem::exists(exchange.path() / "status")) Sleep(5);
  return {std::stoi(read_file(exchange.path() / "status", 16)),
          read_file(exchange.path() / "output", 1 << 28)};
}

}  // namespace clscope::test
