#include "platform/raw_io.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "platform/byte_stream.hpp"
#include "platform/error.hpp"
#include "platform/file_identity.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

/// A pipe holds 64 KiB at first, so both ends would have to wake fifty times for one frame. This is the most
/// that Linux allows any user. For anything but a pipe the call fails, and does no harm.
int with_large_pipe(int descriptor) {
  constexpr int kPipeBytes = 1 << 20;
  if (descriptor >= 0 && fcntl(descriptor, F_GETPIPE_SZ) < kPipeBytes)
    fcntl(descriptor, F_SETPIPE_SZ, kPipeBytes);
  return descriptor;
}

/// It does not call throw_if_stopped, which would tell the watchdog of a hung driver that work goes on.
void wait_for_stream(int descriptor, short event, const std::atomic<bool>& is_cancelled = false) {
  constexpr int kMilliseconds = 100;
  pollfd waiting{descriptor, event, 0};
  do {
    if (stop_requested() || is_cancelled) throw Interrupted("interrupted");
  } while (poll(&waiting, 1, kMilliseconds) == 0);
}

bool may_try_again() { return errno == EINTR || errno == EAGAIN; }

}  // namespace

bool is_standard_output(const std::filesystem::path& path) {
  std::error_code absent;
  return path == kStandardStream ||
         (std::filesystem::is_fifo(path, absent) && identity_of(path) == identity_of("/dev/stdout"));
}

namespace raw_io {

int reserved_output() {
  static const int reserved = [] {
    const int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return copy;
  }();
  return reserved;
}

int open_to_read(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for its writer, and could not be interrupted.
  return with_large_pipe(path == kStandardStream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                 : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

int open_to_write(const std::filesystem::path& path) {
  return with_large_pipe(path == kStandardStream ? fcntl(reserved_output(), F_DUPFD_CLOEXEC, 0)
                                                 : open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
}

int create(const std::filesystem::path& path) {
  return open(path.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT, DEFFILEMODE);
}

bool close(int descriptor) { return ::close(descriptor) == 0; }

bool is_terminal(int descriptor) { return isatty(descriptor) != 0; }

std::optional<std::int64_t> size_of(int descriptor) {
  struct stat status = {};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

std::int64_t position_in(int descriptor) { return lseek(descriptor, 0, SEEK_CUR); }

std::int64_t read(int descriptor, std::span<std::byte> bytes, bool may_wait,
                  const std::atomic<bool>& is_cancelled) {
  while (true) {
    if (may_wait) wait_for_stream(descriptor, POLLIN, is_cancelled);
    const ssize_t count = ::read(descriptor, bytes.data(), bytes.size());
    if (count >= 0 || !may_try_again()) return count;
  }
}

std::int64_t read_at(int descriptor, std::int64_t place, std::span<std::byte> bytes) {
  return pread(descriptor, bytes.data(), bytes.size(), place);
}

bool write(int descriptor, std::initializer_list<std::span<const std::byte>> pieces, bool may_wait) {
  std::vector<iovec> left;
  for (const std::span<const std::byte> piece : pieces) {
    if (!piece.empty()) left.push_back({const_cast<std::byte*>(piece.data()), piece.size()});
  }
  while (!left.empty()) {
    if (may_wait) wait_for_stream(descriptor, POLLOUT);
    const ssize_t count = writev(descriptor, left.data(), static_cast<int>(left.size()));
    if (count < 0 && !may_try_again()) return false;
    std::size_t done = std::max<ssize_t>(count, 0);
    for (; !left.empty() && done >= left.front().iov_len; left.erase(left.begin()))
      done -= left.front().iov_len;
    if (done > 0)
      left.front() = {static_cast<char*>(left.front().iov_base) + done, left.front().iov_len - done};
  }
  return true;
}

}  // namespace raw_io
}  // namespace clscope
