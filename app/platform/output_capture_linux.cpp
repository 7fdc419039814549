#include "platform/output_capture.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "platform/error.hpp"

namespace clscope {

struct OutputCapture::State {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::tmpfile(), std::fclose};
  int original = -1;
};

OutputCapture::OutputCapture() : state_(std::make_unique<State>()) {
  std::fflush(nullptr);
  if (state_->file) state_->original = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  if (state_->original < 0) throw DeviceError("cannot capture standard output: {}", std::strerror(errno));
  dup2(fileno(state_->file.get()), STDOUT_FILENO);
}

OutputCapture::~OutputCapture() {
  std::fflush(nullptr);
  dup2(state_->original, STDOUT_FILENO);
  close(state_->original);
}

std::string OutputCapture::text() const {
  std::fflush(nullptr);
  std::string text;
  std::array<char, 4096> piece{};
  while (true) {
    const ssize_t length =
        pread(fileno(state_->file.get()), piece.data(), piece.size(), static_cast<off_t>(text.size()));
    if (length <= 0) return text;
    text.append(piece.data(), length);
  }
}

}  // namespace clscope
