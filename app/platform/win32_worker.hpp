#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "platform/win32.hpp"

// What a parent and its worker agree on, on Windows.
namespace clscope {

/// Memory that both see. It is named after the worker's process.
struct WorkerNotes {
  HANDLE channel;                       ///< The worker's end.
  std::array<char, 256> fatal_library;  ///< See Subprocess::fatal_library.
};

/// Null unless this process is a worker.
WorkerNotes* own_worker_notes();

/// The status of a process that called abort().
constexpr DWORD kAbortedStatus = STATUS_FATAL_APP_EXIT;

/// A worker holds this lock on its standard output while it captures what is printed there, and its parent
/// while it reads. It covers one byte far beyond the file's end, and so hinders no writer.
class OutputLock {
 public:
  OutputLock(HANDLE file, bool waits)
      : file_(file),
        is_held_(LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY), 0, 1, 0,
                            place()) != 0) {}
  ~OutputLock() {
    if (is_held_) UnlockFileEx(file_, 0, 1, 0, place());
  }
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;

  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  OVERLAPPED* place() {
    place_.OffsetHigh = 1 << 30;
    return &place_;
  }

  HANDLE file_;
  OVERLAPPED place_{};
  bool is_held_;
};

/// The rest of a file, from `start` on. It moves the handle's position.
std::string text_from(HANDLE file, std::int64_t start);

/// Turns Windows' line ends into line feeds. Drivers' C libraries write them.
std::string with_plain_line_ends(std::string text);

}  // namespace clscope
