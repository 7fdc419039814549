#pragma once

#include <memory>
#include <string>

namespace clscope {

/// While it lives, all that this process writes to standard output goes to a temporary file instead,
/// whichever thread or library writes it. Throws DeviceError if that cannot be arranged. On Windows it can
/// only where standard output is a file, as it is in a worker.
class OutputCapture {
 public:
  OutputCapture();
  ~OutputCapture();
  OutputCapture(const OutputCapture&) = delete;
  OutputCapture& operator=(const OutputCapture&) = delete;

  /// What has been written so far.
  [[nodiscard]] std::string text() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clscope
