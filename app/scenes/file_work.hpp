#pragma once

#include <string>

#include "core/error.hpp"
#include "scenes/scene.hpp"

// What scenes share when they turn one file into another.
namespace clscope {

/// Returns `build(variant)`, having replaced "auto" in `variant` with the fastest that runs.
auto build_fastest(const Scene& scene, const DeviceInfo& device, std::string& variant, auto build) {
  std::vector<std::string_view> choices = device.is_cpu ? scene.fastest_on_cpu : scene.fastest_on_gpu;
  const std::string asked = variant;
  if (asked != kAuto) choices = {asked};
  for (std::size_t choice = 0;; ++choice) {
    variant = choices[choice];
    try {
      return build(variant);
    } catch (const Unsupported& reason) {
      if (choice + 1 == choices.size())
        throw Unsupported("{} cannot run on {}: {}", variant, device.name, reason.what());
    }
  }
}

/// Throws Error with ExitStatus::kWrong unless the sample passed.
inline void require_right(const Verdict& sample, std::string_view variant, const DeviceInfo& device) {
  if (sample.passed()) return;
  throw ErrorOf<ExitStatus::kWrong>("{} on {} gave a wrong result, so nothing was written. In a sample, {}",
                                    variant, device.name, sample.describe());
}

}  // namespace clscope
