#include "platform/raw_io.hpp"

#include "platform/win32.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "platform/byte_stream.hpp"
#include "platform/error.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

/// One call moves at most this much, since its count has 32 bits.
DWORD length_of_call(std::size_t bytes) { return static_cast<DWORD>(std::min<std::size_t>(bytes, 1 << 30)); }

/// Sets errno from Windows' last error.
int fail_with_errno() {
  const DWORD error = GetLastError();
  if (error == ERROR_OPERATION_ABORTED) throw Interrupted("interrupted");
  const std::error_condition portable =
      std::system_category().default_error_condition(static_cast<int>(error));
  if (error == ERROR_NO_DATA || error == ERROR_BROKEN_PIPE || error == ERROR_PIPE_NOT_CONNECTED) {
    errno = EPIPE;
  } else {
    errno = portable.category() == std::generic_category() ? portable.value() : EIO;
  }
  return -1;
}

int descriptor_of(OwnedHandle file) {
  if (!file) return fail_with_errno();
  return _open_osfhandle(reinterpret_cast<std::intptr_t>(file.release()), _O_BINARY | _O_NOINHERIT);
}

/// Windows cannot wait for an inherited pipe with a time limit. So the call blocks, and while this lives a
/// timer breaks it off once it is no longer wanted.
class Canceller {
 public:
  Canceller(HANDLE file, const std::atomic<bool>& is_cancelled) : file_(file), is_cancelled_(is_cancelled) {
    if (is_unwanted()) throw Interrupted("interrupted");
    constexpr DWORD kMilliseconds = 100;
    CreateTimerQueueTimer(&timer_, nullptr, check, this, kMilliseconds, kMilliseconds, WT_EXECUTEDEFAULT);
  }
  /// It waits for a check that is under way.
  ~Canceller() { DeleteTimerQueueTimer(nullptr, timer_, INVALID_HANDLE_VALUE); }
  Canceller(const Canceller&) = delete;
  Canceller& operator=(const Canceller&) = delete;

 private:
  [[nodiscard]] bool is_unwanted() const { return stop_requested() || is_cancelled_; }

  static void CALLBACK check(void* self, BOOLEAN /*has_fired*/) {
    const auto& canceller = *static_cast<const Canceller*>(self);
    if (canceller.is_unwanted()) CancelIoEx(canceller.file_, nullptr);
  }

  HANDLE file_;
  const std::atomic<bool>& is_cancelled_;
  HANDLE timer_ = nullptr;
};

std::int64_t read_once(HANDLE file, std::span<std::byte> bytes, OVERLAPPED* place) {
  DWORD count = 0;
  if (ReadFile(file, bytes.data(), length_of_call(bytes.size()), &count, place) != 0) return count;
  return GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF ? 0 : fail_with_errno();
}

}  // namespace

bool is_standard_output(const std::filesystem::path& path) { return path == kStandardStream; }

namespace raw_io {

int reserved_output() {
  static const int reserved = [] {
    const int copy = _dup(fileno(stdout));
    _dup2(fileno(stderr), fileno(stdout));
    SetStdHandle(STD_OUTPUT_HANDLE, handle_of(fileno(stdout)));
    return copy;
  }();
  return reserved;
}

int open_to_read(const std::filesystem::path& path) {
  return path == kStandardStream ? _dup(fileno(stdin)) : descriptor_of(open_existing(path, GENERIC_READ));
}

int open_to_write(const std::filesystem::path& path) {
  return path == kStandardStream ? _dup(reserved_output())
                                 : descriptor_of(open_existing(path, GENERIC_WRITE));
}

int create(const std::filesystem::path& path) {
  return descriptor_of(own(CreateFileW(path.c_str(), GENERIC_WRITE, kShareEverything, nullptr, CREATE_ALWAYS,
                                       FILE_ATTRIBUTE_NORMAL, nullptr)));
}

bool close(int descriptor) { return _close(descriptor) == 0; }

/// isatty would take NUL for a terminal.
bool is_terminal(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) != 0;
}

std::optional<std::int64_t> size_of(int descriptor) {
  if (GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK) return std::nullopt;
  return _filelengthi64(descriptor);
}

std::int64_t position_in(int descriptor) { return _telli64(descriptor); }

std::int64_t read(int descriptor, std::span<std::byte> bytes, bool may_wait,
                  const std::atomic<bool>& is_cancelled) {
  std::optional<Canceller> canceller;
  if (may_wait) canceller.emplace(handle_of(descriptor), is_cancelled);
  return read_once(handle_of(descriptor), bytes, nullptr);
}

std::int64_t read_at(int descriptor, std::int64_t place, std::span<std::byte> bytes) {
  // A read from a given place still moves the position, so it goes through a handle of its own.
  const OwnedHandle file = own(ReOpenFile(handle_of(descriptor), GENERIC_READ, kShareEverything, 0));
  OVERLAPPED from{};
  from.Offset = static_cast<DWORD>(place);
  from.OffsetHigh = static_cast<DWORD>(place >> 32);
  return file ? read_once(file.get(), bytes, &from) : fail_with_errno();
}

bool write(int descriptor, std::initializer_list<std::span<const std::byte>> pieces, bool may_wait) {
  static const std::atomic<bool> never = false;
  std::optional<Canceller> canceller;
  if (may_wait) canceller.emplace(handle_of(descriptor), never);
  for (std::span<const std::byte> left : pieces) {
    for (DWORD count = 0; !left.empty(); left = left.subspan(count)) {
      if (WriteFile(handle_of(descriptor), left.data(), length_of_call(left.size()), &count, nullptr) == 0)
        return fail_with_errno() == 0;
    }
  }
  return true;
}

}  // namespace raw_io
}  // namespace clscope
