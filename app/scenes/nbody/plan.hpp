#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "compute/device.hpp"
#include "core/shader_pass.hpp"

namespace clscope::nbody {

/// How a step is cut up.
struct Shape {
  int bodies = 0;
  int tile = 0;
  int batch = 0;
};

/// What a variant does in one step: either launches or shader passes.
struct Plan {
  std::function<std::vector<Launch>(const cl::Buffer& before, const cl::Buffer& after)> launches;
  std::vector<ShaderPass> passes;
  /// The most additions that one body's pull on another goes through, each of which rounds.
  int additions = 0;
};

Plan plan_step(Device& device, std::string_view variant, Shape shape);

}  // namespace clscope::nbody
