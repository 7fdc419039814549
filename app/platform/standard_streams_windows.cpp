#include "platform/standard_streams.hpp"

#include "platform/win32.hpp"

#include <io.h>

#include <atomic>
#include <cerrno>

#include "platform/stop.hpp"

namespace clscope {
namespace {

std::atomic<bool> forgives_lost_reader = false;

/// Whether the write that has just failed did so because nobody reads the pipe any more, which counts as a
/// hang-up.
bool notice_lost_reader(std::FILE* stream) {
  const DWORD error = GetLastError();
  if (error != ERROR_NO_DATA && error != ERROR_BROKEN_PIPE && error != ERROR_PIPE_NOT_CONNECTED) return false;
  std::clearerr(stream);
  hang_up();
  return true;
}

bool is_forgiven(std::FILE* stream) {
  return forgives_lost_reader && (stream == stdout || stream == stderr) && notice_lost_reader(stream);
}

}  // namespace

void let_output_outlive_its_reader() { forgives_lost_reader = true; }

LiveFile::LiveFile(std::string path)
    : path_(std::move(path)),
      file_(path_ == "-" ? _fdopen(_dup(fileno(stdout)), "wb") : _wfopen(widen(path_).c_str(), L"wb"),
            std::fclose) {}

void LiveFile::append(const std::string& text) {
  if (file_ && std::fputs(text.c_str(), file_.get()) >= 0 && std::fflush(file_.get()) == 0) {
    // For a pipe, this would wait until all has been read.
    if (const HANDLE file = handle_of(fileno(file_.get())); GetFileType(file) == FILE_TYPE_DISK)
      FlushFileBuffers(file);
  } else if (!file_ || path_ != "-" || !notice_lost_reader(file_.get())) {
    throw UsageError("cannot write '{}': {}", path_, std::generic_category().message(errno));
  }
}

}  // namespace clscope

// Windows' C library has no streams with functions of one's own, so the linker sends these two calls here.
extern "C" {

std::size_t __real_fwrite(const void* items, std::size_t size, std::size_t count, std::FILE* stream);
std::size_t __wrap_fwrite(const void* items, std::size_t size, std::size_t count, std::FILE* stream) {
  const std::size_t written = __real_fwrite(items, size, count, stream);
  return written < count && clscope::is_forgiven(stream) ? count : written;
}

int __real_fflush(std::FILE* stream);
int __wrap_fflush(std::FILE* stream) {
  return __real_fflush(stream) == 0 || clscope::is_forgiven(stream) ? 0 : EOF;
}
}
