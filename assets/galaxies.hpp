#pragma once

#include <cstdint>
#include <glm/vec3.hpp>

#include "core/array.hpp"

namespace clscope {

/// One element of an array of bodies. All have the same mass; together they weigh 1, and G is 1.
struct Body {
  glm::vec3 position;
  float galaxy;  ///< 0 or 1.
  glm::vec3 velocity;
  float youth;  ///< From 0 in a bulge to 1 in a spiral arm, and -1 in the faint halo.
};

constexpr Layout bodies_layout(int count) { return {{count}, sizeof(Body) / sizeof(float)}; }

/// Two spiral galaxies, each in rough equilibrium under gravity with this Plummer softening, about to pass
/// close by each other. The bodies come in no order, so the first few are a fair sample of all.
Array colliding_galaxies(int count, double softening, std::uint32_t seed);

}  // namespace clscope
