#pragma once

#include <functional>
#include <string>
#include <thread>

namespace clscope {

/// While it lives, shows on a terminal how far one stage of work is. It prints nothing for a short stage, and
/// nothing into a file or a pipe.
class StageMeter {
 public:
  /// `fraction` is called on another thread.
  StageMeter(std::string stage, std::function<double()> fraction);

 private:
  std::jthread thread_;
};

}  // namespace clscope
