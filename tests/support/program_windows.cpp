#include "tests/support/program.hpp"

#include "platform/win32.hpp"

#include "platform/environment.hpp"

namespace clscope::test {
namespace {

namespace fs = std::filesystem;

/// A cross-build's paths are those of the machine that built it, which Wine finds on the current drive.
std::string putting_on_path(const fs::path& program) {
  return fmt::format("set \"PATH={};{}\"&& ", fs::absolute(program).parent_path().string(),
                     environment_variable("SystemRoot") + "\\system32");
}

OwnedHandle open_for_child(const fs::path& file) {
  SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
  return own(CreateFileW(file.c_str(), GENERIC_READ | GENERIC_WRITE, kShareEverything, &inherited,
                         OPEN_ALWAYS, 0, nullptr));
}

}  // namespace

std::string with_mock(const std::string& behaviour) {
  return fmt::format("set \"MOCK_DRIVER={}\"&& {}", behaviour, putting_on_path(CLSCOPE_MOCK_DRIVER));
}

Process::Process(const std::string& command, const fs::path& folder) {
  const std::array streams{open_for_child("NUL"), open_for_child(streams_.path() / "out"),
                           open_for_child(streams_.path() / "err")};
  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = streams[0].get(),
                       .hStdOutput = streams[1].get(),
                       .hStdError = streams[2].get()};
  std::wstring line = widen(fmt::format("cmd /d /s /c \"{}{}\"", putting_on_path(CLSCOPE_PROGRAM), command));
  PROCESS_INFORMATION started{};
  // It has a console of its own, so that it can be sent Ctrl+C.
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED | CREATE_NO_WINDOW,
                     nullptr, folder.c_str(), &startup, &started) == 0)
    throw std::runtime_error("cannot start a shell");
  pid_ = started.dwProcessId;
  shell_ = own(started.hProcess);
  job_ = own(CreateJobObjectW(nullptr, nullptr));
  AssignProcessToJobObject(job_.get(), started.hProcess);
  ResumeThread(own(started.hThread).get());
}

Process::~Process() {
  TerminateJobObject(job_.get(), 1);
  eventually([this] { return has_ended(); }, Seconds(3));
}

void Process::signal(int /*number*/) const {
  // Only a process of the same console can send it.
  FreeConsole();
  AttachConsole(static_cast<DWORD>(pid_));
  SetConsoleCtrlHandler([](DWORD /*event*/) -> BOOL { return TRUE; }, TRUE);
  GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
}

bool Process::has_ended() {
  if (DWORD status = 0; GetExitCodeProcess(shell_.get(), &status) != 0 && status != STILL_ACTIVE)
    status_ = static_cast<int>(status);
  return status_.has_value();
}

}  // namespace clscope::test
