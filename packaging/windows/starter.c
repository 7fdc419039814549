// clscope.com. Shells do not wait for a window program such as clscope.exe, but for `clscope` they choose
// this console program, because .com comes first in PATHEXT. It runs clscope.exe with its own arguments and
// streams, waits, and passes the exit status on.
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

enum { kNothingRan = 125 };

// clscope.exe joins this console, gets Ctrl+C itself, and needs time to write its reports. When the terminal
// closes, Windows would end this process as soon as the handler returned.
static BOOL WINAPI wait_for_program(DWORD event) {
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

int main(int count, char** arguments) {
  (void)arguments;
  static wchar_t program[UNICODE_STRING_MAX_CHARS + 1];
  const DWORD length = GetModuleFileNameW(NULL, program, ARRAYSIZE(program));
  wmemcpy(program + length - 3, L"exe", 3);
  SetConsoleCtrlHandler(wait_for_program, TRUE);

  // If this process is killed, so is clscope.exe.
  const HANDLE job = CreateJobObjectW(NULL, NULL);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                     JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);

  STARTUPINFOW startup = {.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  const HANDLE streams[] = {startup.hStdInput, startup.hStdOutput, startup.hStdError};
  for (size_t i = 0; i < ARRAYSIZE(streams); i++)
    SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

  // After a double-click nobody else uses the console, so it is closed, and clscope.exe shows message boxes.
  DWORD users[2];
  if (count == 1 && GetConsoleProcessList(users, ARRAYSIZE(users)) == 1 && FreeConsole()) startup.dwFlags = 0;

  PROCESS_INFORMATION started;
  if (!CreateProcessW(program, GetCommandLineW(), NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup,
                      &started)) {
    fprintf(stderr, "clscope: cannot start clscope.exe, which must be beside clscope.com (error %lu)\n",
            GetLastError());
    return kNothingRan;
  }
  AssignProcessToJobObject(job, started.hProcess);
  ResumeThread(started.hThread);

  DWORD status = kNothingRan;
  WaitForSingleObject(started.hProcess, INFINITE);
  GetExitCodeProcess(started.hProcess, &status);
  return (int)status;
}
