#include "platform/standard_streams.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "platform/stop.hpp"

namespace clscope {
namespace {

/// Whether a write to standard output or error failed with `error` because nobody reads it any more.
/// A closed pipe also counts as a hang-up, since no SIGHUP tells of it.
bool notice_lost_reader(int descriptor, int error) {
  if (error == EPIPE || error == ECONNRESET) {
    hang_up();
    return true;
  }
  // From a file, EIO means a bad disk. isatty cannot tell, as it fails on a terminal that has gone.
  struct stat target = {};
  return error == EIO && fstat(descriptor, &target) == 0 && S_ISCHR(target.st_mode);
}

template <int kDescriptor>
ssize_t write_or_drop(void* /*cookie*/, const char* text, std::size_t length) {
  for (std::size_t done = 0; done < length;) {
    const ssize_t written = write(kDescriptor, text + done, length - done);
    if (written >= 0) {
      done += written;
    } else if (errno != EINTR) {
      return static_cast<ssize_t>(notice_lost_reader(kDescriptor, errno) ? length : done);
    }
  }
  return static_cast<ssize_t>(length);
}

template <int kDescriptor>
void replace_stream(std::FILE*& stream, int buffering) {
  std::FILE* forgiving = fopencookie(nullptr, "w", {.write = write_or_drop<kDescriptor>});
  if (forgiving == nullptr) return;
  // Libraries ask for it with fileno.
  forgiving->_fileno = kDescriptor;
  std::setvbuf(forgiving, nullptr, buffering, BUFSIZ);
  stream = forgiving;
}

}  // namespace

void let_output_outlive_its_reader() {
  replace_stream<STDOUT_FILENO>(stdout, isatty(STDOUT_FILENO) != 0 ? _IOLBF : _IOFBF);
  replace_stream<STDERR_FILENO>(stderr, _IONBF);
}

LiveFile::LiveFile(std::string path)
    : path_(std::move(path)),
      file_(path_ == "-" ? fdopen(dup(STDOUT_FILENO), "w") : std::fopen(path_.c_str(), "we"), std::fclose) {}

void LiveFile::append(const std::string& text) {
  if (file_ && std::fputs(text.c_str(), file_.get()) >= 0 && std::fflush(file_.get()) == 0) {
    fdatasync(fileno(file_.get()));
  } else if (path_ != "-" || !notice_lost_reader(STDOUT_FILENO, errno)) {
    throw UsageError("cannot write '{}': {}", path_, std::generic_category().message(errno));
  }
}

}  // namespace clscope
