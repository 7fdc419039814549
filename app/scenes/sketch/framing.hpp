#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "core/array.hpp"

namespace clscope::sketch {

/// How a surface is put before the camera of the mesh view.
struct Framing {
  glm::vec3 centre{0};  ///< The point that goes to the origin.
  float scale = 1;
  float facing = 1;  ///< 1 or -1: whichever turns the normals outward, or upward on an open surface.
};

/// Fits one framing to a surface at several moments. Each array is a grid of positions, of four floats each.
Framing framing_of(std::span<const Array> moments);

}  // namespace clscope::sketch
