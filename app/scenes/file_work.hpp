#pragma once

#include <string>

#include "core/error.hpp"
#include "scenes/scene.hpp"

// What scenes share when they turn one file into another.
namespace clscope {

/// Throws Error with ExitStatus::kWrong unless the sample passed.
inline void require_right(const Verdict& sample, std::string_view variant, const DeviceInfo& device) {
  if (sample.passed()) return;
  throw ErrorOf<ExitStatus::kWrong>("{} on {} gave a wrong result, so nothing was written. In a sample, {}",
                                    variant, device.name, sample.describe());
}

}  // namespace clscope
