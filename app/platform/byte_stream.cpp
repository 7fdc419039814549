#include "platform/byte_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <vector>

#include "platform/error.hpp"
#include "platform/file_identity.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

std::string cause_of_last_error() { return std::generic_category().message(errno); }

[[noreturn]] void refuse_stream(std::string_view verb, const std::filesystem::path& path,
                                std::string_view standard_name, std::string_view cause) {
  // Ctrl+C also ends the programs at the other ends of the pipes, which is then no fault of theirs.
  throw_if_stopped();
  if (path == kStandardStream) throw UsageError("cannot {} {}: {}", verb, standard_name, cause);
  throw UsageError("cannot {} '{}': {}", verb, path.string(), cause);
}

/// A pipe holds 64 KiB at first, so both ends would have to wake fifty times for one frame. This is the most
/// that Linux allows any user. For anything but a pipe the call fails, and does no harm.
void enlarge_pipe(int descriptor) {
  constexpr int kPipeBytes = 1 << 20;
  if (fcntl(descriptor, F_GETPIPE_SZ) < kPipeBytes) fcntl(descriptor, F_SETPIPE_SZ, kPipeBytes);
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

int reserved_output() {
  static const int reserved = [] {
    const int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return copy;
  }();
  return reserved;
}

}  // namespace

bool is_standard_output(const std::filesystem::path& path) {
  std::error_code absent;
  return path == kStandardStream ||
         (std::filesystem::is_fifo(path, absent) && identity_of(path) == identity_of("/dev/stdout"));
}

void reserve_standard_output() { reserved_output(); }

ByteReader::ByteReader(const std::filesystem::path& path)
    : path_(path),
      // Without O_NONBLOCK, opening a named pipe would wait for its writer, and could not be interrupted.
      file_(path == kStandardStream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                    : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status = {};
  if (file_.number() < 0 || fstat(file_.number(), &status) != 0) refuse(cause_of_last_error());
  if (isatty(file_.number()) != 0) refuse("it is a terminal; pipe a video into it, or name a file");
  enlarge_pipe(file_.number());
  if (!S_ISREG(status.st_mode)) return;
  size_ = status.st_size;
  position_ = lseek(file_.number(), 0, SEEK_CUR);
}

std::size_t ByteReader::read(std::span<std::byte> bytes) {
  std::size_t done = 0;
  while (done < bytes.size()) {
    if (!size_) wait_for_stream(file_.number(), POLLIN, is_cancelled_);
    const ssize_t count = ::read(file_.number(), &bytes[done], bytes.size() - done);
    if (count == 0) break;
    if (count < 0 && !may_try_again()) refuse(cause_of_last_error());
    done += std::max<ssize_t>(count, 0);
  }
  position_ += static_cast<std::int64_t>(done);
  return done;
}

std::size_t ByteReader::read_at(std::int64_t place, std::span<std::byte> bytes) const {
  const ssize_t count = pread(file_.number(), bytes.data(), bytes.size(), place);
  if (count < 0) refuse(cause_of_last_error());
  return count;
}

void ByteReader::refuse(std::string_view cause) const {
  refuse_stream("read", path_, "standard input", cause);
}

ByteWriter::ByteWriter(const std::filesystem::path& path) : path_(path), file_(open_target()) {
  if (file_.number() < 0) refuse(cause_of_last_error());
  if (isatty(file_.number()) != 0) refuse("it is a terminal; pipe it into a program, or name a file");
  enlarge_pipe(file_.number());
}

int ByteWriter::open_target() {
  if (path_ == kStandardStream) return fcntl(reserved_output(), F_DUPFD_CLOEXEC, 0);
  if (std::error_code absent; std::filesystem::is_other(path_, absent))
    return open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
  require_writable(path_);
  return open(pending_.emplace(path_).path().c_str(), O_WRONLY | O_CLOEXEC | O_CREAT, DEFFILEMODE);
}

void ByteWriter::write(std::initializer_list<std::span<const std::byte>> pieces) {
  std::vector<iovec> left;
  for (const std::span<const std::byte> piece : pieces) {
    if (!piece.empty()) left.push_back({const_cast<std::byte*>(piece.data()), piece.size()});
  }
  while (!left.empty()) {
    if (!pending_) wait_for_stream(file_.number(), POLLOUT);
    const ssize_t count = writev(file_.number(), left.data(), static_cast<int>(left.size()));
    if (count < 0 && !may_try_again())
      refuse(errno == EPIPE ? "the program that was reading it closed the pipe" : cause_of_last_error());
    std::size_t done = std::max<ssize_t>(count, 0);
    for (; !left.empty() && done >= left.front().iov_len; left.erase(left.begin()))
      done -= left.front().iov_len;
    if (done > 0)
      left.front() = {static_cast<char*>(left.front().iov_base) + done, left.front().iov_len - done};
  }
}

void ByteWriter::commit() {
  // A network file system may report a full disk only now.
  const int number = file_.number();
  file_.release();
  if (close(number) != 0) refuse(cause_of_last_error());
  if (pending_) pending_->commit();
}

void ByteWriter::refuse(std::string_view cause) const {
  refuse_stream("write", path_, "to standard output", cause);
}

}  // namespace clscope
