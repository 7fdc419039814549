#include "platform/subprocess.hpp"

#include <glib.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <map>

#include "platform/error.hpp"
#include "platform/fatal_library.hpp"
#include "platform/win32_worker.hpp"

namespace clscope {
namespace {

constexpr DWORD kPipeBytes = 128 << 10;

[[noreturn]] void fail_to_start() {
  throw DeviceError("cannot start a child process: {}", last_windows_error().message());
}

OwnedHandle own_or_fail(HANDLE made) {
  OwnedHandle handle = own(made);
  if (!handle) fail_to_start();
  return handle;
}

std::string unique_name() { return fmt::format("clscope-{}-{:08x}", GetCurrentProcessId(), g_random_int()); }

std::wstring name_of_notes(DWORD process) { return widen(fmt::format("Local\\clscope-worker-{}", process)); }

WorkerNotes* map_notes(HANDLE memory) {
  return static_cast<WorkerNotes*>(MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, sizeof(WorkerNotes)));
}

/// A copy of the handle that a child can inherit.
OwnedHandle inheritable(HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  return own_or_fail(copy);
}

/// A temporary file for one of the child's streams. It goes when both processes have closed it.
class KeptStream {
 public:
  KeptStream()
      : writer_(own_or_fail(CreateFileW((std::filesystem::temp_directory_path() / unique_name()).c_str(),
                                        GENERIC_READ | GENERIC_WRITE, kShareEverything, nullptr, CREATE_NEW,
                                        FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr))),
        reader_(own_or_fail(ReOpenFile(writer_.get(), GENERIC_READ, kShareEverything, 0))) {}

  [[nodiscard]] HANDLE writer() const { return writer_.get(); }

  std::string new_text() {
    const OutputLock lock(reader_.get(), false);
    const std::string text = lock.is_held() ? text_from(reader_.get(), read_) : "";
    read_ += std::ssize(text);
    return with_plain_line_ends(text);
  }

 private:
  OwnedHandle writer_;
  OwnedHandle reader_;
  std::int64_t read_ = 0;
};

/// Starts this program, suspended. It inherits these streams and nothing else, even while other threads
/// start children.
PROCESS_INFORMATION start_suspended(const std::vector<std::string>& arguments, HANDLE output, HANDLE errors) {
  const std::array streams{inheritable(open_existing(L"NUL", GENERIC_READ).get()), inheritable(output),
                           inheritable(errors)};
  std::array inherited{streams[0].get(), streams[1].get(), streams[2].get()};
  SIZE_T bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
  std::vector<std::byte> room(bytes);
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                                         .hStdInput = inherited[0],
                                         .hStdOutput = inherited[1],
                                         .hStdError = inherited[2]},
                         .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data())};
  if (InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &bytes) == 0) fail_to_start();
  const std::shared_ptr<_PROC_THREAD_ATTRIBUTE_LIST> list(startup.lpAttributeList,
                                                          DeleteProcThreadAttributeList);

  std::wstring line = L"clscope";
  for (const std::string& argument : arguments) line += L' ' + widen(quoted_argument(argument));
  PROCESS_INFORMATION started{};
  // In a group of its own, it does not get Ctrl+C.
  if (UpdateProcThreadAttribute(list.get(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                                sizeof inherited, nullptr, nullptr) == 0 ||
      CreateProcessW(path_of_module(nullptr).c_str(), line.data(), nullptr, nullptr, TRUE,
                     CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | EXTENDED_STARTUPINFO_PRESENT, nullptr,
                     nullptr, &startup.StartupInfo, &started) == 0)
    fail_to_start();
  return started;
}

std::string describe_ending(DWORD status) {
  // A C library other than ours aborts by reporting an overrun.
  static const std::map<DWORD, const char*> crashes{{EXCEPTION_ACCESS_VIOLATION, "Access violation"},
                                                    {EXCEPTION_IN_PAGE_ERROR, "Page cannot be read"},
                                                    {EXCEPTION_ILLEGAL_INSTRUCTION, "Illegal instruction"},
                                                    {EXCEPTION_INT_DIVIDE_BY_ZERO, "Division by zero"},
                                                    {EXCEPTION_STACK_OVERFLOW, "Stack overflow"},
                                                    {EXCEPTION_BREAKPOINT, "Breakpoint"},
                                                    {STATUS_STACK_BUFFER_OVERRUN, "Aborted"},
                                                    {kAbortedStatus, "Aborted"}};
  if (const auto crash = crashes.find(status); crash != crashes.end())
    return fmt::format("crashed ({})", crash->second);
  // The top bits mark an exception's code.
  return status >> 28 != 0 ? fmt::format("crashed (exception 0x{:08X})", status)
                           : fmt::format("ended with status {}", status);
}

/// Finishes a read or write that `start` begins, or breaks it off after `milliseconds`. Returns how many
/// bytes it moved, or nothing if the other end is closed.
template <class Start>
std::optional<DWORD> transfer(HANDLE pipe, DWORD milliseconds, const Start& start) {
  const OwnedHandle done = own(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED call{.hEvent = done.get()};
  if (start(&call) == 0 && GetLastError() != ERROR_IO_PENDING) return std::nullopt;
  if (WaitForSingleObject(done.get(), milliseconds) == WAIT_TIMEOUT) CancelIoEx(pipe, &call);
  DWORD count = 0;
  if (GetOverlappedResult(pipe, &call, &count, TRUE) == 0 && GetLastError() != ERROR_OPERATION_ABORTED)
    return std::nullopt;
  return count;
}

}  // namespace

void Channel::write(std::string_view bytes) const {
  const auto pipe = reinterpret_cast<HANDLE>(end);
  transfer(pipe, INFINITE, [&](OVERLAPPED* call) {
    return WriteFile(pipe, bytes.data(), static_cast<DWORD>(bytes.size()), nullptr, call);
  });
}

std::optional<std::string> Channel::read(Seconds wait) const {
  const auto pipe = reinterpret_cast<HANDLE>(end);
  std::array<char, 65536> chunk{};
  const std::optional<DWORD> length =
      transfer(pipe, static_cast<DWORD>(wait.count() * 1000),
               [&](OVERLAPPED* call) { return ReadFile(pipe, chunk.data(), sizeof chunk, nullptr, call); });
  return length ? std::optional(std::string(chunk.data(), *length)) : std::nullopt;
}

struct Subprocess::Child {
  OwnedHandle pipe;
  /// Standard output has a file of its own, so that OutputCapture gets nothing else.
  std::optional<KeptStream> output;
  std::optional<KeptStream> errors;
  OwnedHandle memory_of_notes;
  std::shared_ptr<WorkerNotes> notes;
  OwnedHandle process;
  /// Closing it kills the child, and Windows closes it however this process ends.
  OwnedHandle job;
};

Subprocess::Subprocess(std::vector<std::string> arguments, bool keeps_output)
    : child_(std::make_unique<Child>()) {
  // Only a named pipe can be read with a time limit. It takes one client, which is opened at once.
  const std::wstring pipe_name = LR"(\\.\pipe\)" + widen(unique_name());
  child_->pipe = own_or_fail(CreateNamedPipeW(
      pipe_name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_REJECT_REMOTE_CLIENTS, 1, kPipeBytes, kPipeBytes, 0, nullptr));
  const OwnedHandle other_end =
      own_or_fail(CreateFileW(pipe_name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                              FILE_FLAG_OVERLAPPED, nullptr));
  channel_ = {reinterpret_cast<std::intptr_t>(child_->pipe.get())};

  child_->job = own_or_fail(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(child_->job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

  const HANDLE shown = handle_of(fileno(stderr));
  const PROCESS_INFORMATION started =
      start_suspended(arguments, keeps_output ? child_->output.emplace().writer() : shown,
                      keeps_output ? child_->errors.emplace().writer() : shown);
  child_->process = own(started.hProcess);
  const OwnedHandle thread = own(started.hThread);
  if (AssignProcessToJobObject(child_->job.get(), started.hProcess) == 0) {
    TerminateProcess(started.hProcess, 1);
    fail_to_start();
  }

  child_->memory_of_notes =
      own_or_fail(CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, sizeof(WorkerNotes),
                                     name_of_notes(started.dwProcessId).c_str()));
  child_->notes.reset(map_notes(child_->memory_of_notes.get()), UnmapViewOfFile);
  if (!child_->notes || DuplicateHandle(GetCurrentProcess(), other_end.get(), started.hProcess,
                                        &child_->notes->channel, 0, FALSE, DUPLICATE_SAME_ACCESS) == 0)
    fail_to_start();
  ResumeThread(thread.get());
}

Subprocess::~Subprocess() {
  TerminateJobObject(child_->job.get(), 1);
  wait();
}

std::string Subprocess::wait() {
  // A process stuck inside a kernel driver may never end, even when killed, so the wait is bounded.
  if (DWORD status = 0; WaitForSingleObject(child_->process.get(), 1000) == WAIT_OBJECT_0 &&
                        GetExitCodeProcess(child_->process.get(), &status) != 0)
    ending_ = describe_ending(status);
  return ending_;
}

std::string Subprocess::new_output() {
  return child_->output ? child_->output->new_text() + child_->errors->new_text() : "";
}

std::string Subprocess::fatal_library() const {
  const auto& name = child_->notes->fatal_library;
  return {name.begin(), std::ranges::find(name, '\0')};
}

WorkerNotes* own_worker_notes() {
  static WorkerNotes* const notes = map_notes(
      own(OpenFileMappingW(FILE_MAP_WRITE, FALSE, name_of_notes(GetCurrentProcessId()).c_str())).get());
  return notes;
}

Channel connect_to_parent() {
  if (own_worker_notes() == nullptr) throw UsageError("only clscope itself can start this command");
  SetErrorMode(GetErrorMode() | SEM_NOGPFAULTERRORBOX);
  watch_for_fatal_library();
  // Windows does not count a busy GPU as activity, and would go to sleep during a long run.
  SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED);
  // Ctrl+Break and a closing terminal reach every process of the console. It is for the parent to end this
  // one.
  const auto leave_to_parent = [](DWORD /*event*/) -> BOOL {
    Sleep(INFINITE);
    return TRUE;
  };
  SetConsoleCtrlHandler(leave_to_parent, TRUE);
  return {reinterpret_cast<std::intptr_t>(own_worker_notes()->channel)};
}

}  // namespace clscope
