#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

namespace clscope {

/// One line on a terminal that is rewritten in place. It prints nothing into a file or a pipe.
class StatusLine {
 public:
  StatusLine() = default;
  ~StatusLine() { show(""); }
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  [[nodiscard]] bool is_visible() const { return is_terminal_; }

  /// The terminal is told not to wrap, or a long line could not be rewritten.
  void show(const std::string& text) {
    if (is_terminal_ && text != shown_) std::fputs(("\r\x1b[K\x1b[?7l" + text + "\x1b[?7h").c_str(), stderr);
    shown_ = text;
  }

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  std::string shown_;
};

}  // namespace clscope
