#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/progress.hpp"

namespace clscope {

/// The outcome of one turn: a fraction of a second of load.
struct Turn {
  struct Pass {
    double frames = 1;     ///< Less than one for part of a frame.
    double kernel_ms = 0;  ///< Device time of the work,
    double check_ms = 0;   ///< and of checking it.
  };

  struct WrongWord {
    std::uint32_t expected;
    std::uint32_t actual;
  };

  std::vector<Pass> passes;             ///< Each was checked.
  int errors = 0;                       ///< How many of them were wrong.
  std::string failure;                  ///< The first of those, in words,
  std::optional<WrongWord> wrong_word;  ///< and one word of it, unless the work was not done at all.
  double reference_ms = 0;              ///< Wall time for which the device waited for the CPU's reference.
  /// The driver may have compiled, or the turn was far shorter than the later ones will be. Its times then
  /// say little about the device.
  bool is_warm_up = false;

  void fail(const std::string& how, std::optional<WrongWord> word = {}) {
    if (errors++ > 0) return;
    failure = how;
    wrong_word = word;
  }
};

/// Work that keeps a device busy, and checks all that it does.
class Load {
 public:
  virtual ~Load() = default;
  /// Throws Interrupted when a stop is requested, and then nothing of the turn counts.
  virtual Turn take_turn(Progress& progress) = 0;
};

}  // namespace clscope
