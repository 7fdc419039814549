#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compute/tunings.hpp"
#include "report/report.hpp"
#include "scenes/scene.hpp"

namespace clscope {

struct Trial {
  Choice choice;
  Result result;

  /// The median kernel time. Infinite unless it passed its checks.
  [[nodiscard]] double ms() const;
};

/// Checks and times these choices in turn, giving up on one whose step takes much longer than `patience`.
using RunTrials = std::function<std::vector<Trial>(const std::vector<Choice>& choices, Seconds patience)>;

struct TuneOutcome {
  std::vector<Trial> trials;  ///< One for each choice. The first is what runs with no tuning.
  std::optional<Trial> best;  ///< None if nothing passed.
  double gain = 1;            ///< Over the first, in the final round.
};

/// Finds the fastest of a scene's OpenCL variants and their tunings.
TuneOutcome search_choices(const Scene& scene, const RunTrials& run);

}  // namespace clscope
