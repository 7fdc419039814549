#pragma once

#include <utility>

#include "core/stop.hpp"

namespace clscope {

/// Tells a device that has hung from one that is slow: slow work still shows signs of life.
class Watchdog {
 public:
  /// `is_waiting` is whether there is work under way. Returns whether the device has only now hung.
  bool update(bool is_waiting) {
    const std::uint64_t signs = signs_of_life();
    if (std::exchange(signs_, signs) != signs || !is_waiting) silence_ = {};
    const bool had_hung = std::exchange(has_hung_, silence_.elapsed() > patience);
    return has_hung_ && !had_hung;
  }
  [[nodiscard]] bool has_hung() const { return has_hung_; }

  Seconds patience{30};

 private:
  std::uint64_t signs_ = 0;
  Stopwatch silence_;
  bool has_hung_ = false;
};

}  // namespace clscope
