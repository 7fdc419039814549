// A driver may have a C library of its own, which keeps the handle that standard output had when it was
// loaded. So standard output stays the file that it is, and what was captured is cut off its end afterwards.
#include "platform/output_capture.hpp"

#include <io.h>

#include <cstdio>

#include "platform/error.hpp"
#include "platform/win32_worker.hpp"

namespace clscope {

std::string text_from(HANDLE file, std::int64_t start) {
  LARGE_INTEGER size{};
  if (GetFileSizeEx(file, &size) == 0 || size.QuadPart <= start) return "";
  std::string text(size.QuadPart - start, '\0');
  DWORD count = 0;
  SetFilePointerEx(file, {.QuadPart = start}, nullptr, FILE_BEGIN);
  ReadFile(file, text.data(), static_cast<DWORD>(text.size()), &count, nullptr);
  text.resize(count);
  return text;
}

std::string with_plain_line_ends(std::string text) {
  for (std::size_t at = 0; (at = text.find("\r\n", at)) != std::string::npos; ++at) text.erase(at, 1);
  return text;
}

struct OutputCapture::State {
  HANDLE output = handle_of(fileno(stdout));
  OwnedHandle reader = own(ReOpenFile(output, GENERIC_READ, kShareEverything, 0));
  OutputLock lock{reader.get(), true};
  LARGE_INTEGER start{};
};

OutputCapture::OutputCapture() {
  if (GetFileType(handle_of(fileno(stdout))) != FILE_TYPE_DISK)
    throw DeviceError("cannot capture standard output, because it is not a file");
  std::fflush(nullptr);
  state_ = std::make_unique<State>();
  if (!state_->lock.is_held() || GetFileSizeEx(state_->reader.get(), &state_->start) == 0)
    throw DeviceError("cannot capture standard output: {}", last_windows_error().message());
}

OutputCapture::~OutputCapture() {
  std::fflush(nullptr);
  SetFilePointerEx(state_->output, state_->start, nullptr, FILE_BEGIN);
  SetEndOfFile(state_->output);
}

std::string OutputCapture::text() const {
  std::fflush(nullptr);
  return with_plain_line_ends(text_from(state_->reader.get(), state_->start.QuadPart));
}

}  // namespace clscope
