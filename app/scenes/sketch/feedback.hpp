#pragma once

#include <memory>

#include "scenes/scene.hpp"

namespace clscope {

/// A workload whose state, if it is a simulation, is as large as a picture, and so stays on the device.
class FeedbackWorkload : public Workload {
 public:
  /// Like with_data, from a buffer that holds a step's first output and does not change while it is shared.
  [[nodiscard]] virtual std::unique_ptr<Workload> with_state(
      std::shared_ptr<const cl::Buffer> state) const = 0;
};

}  // namespace clscope
