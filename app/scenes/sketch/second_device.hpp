#pragma once

#include <functional>
#include <glm/vec3.hpp>

#include "core/check.hpp"

namespace clscope::sketch {

/// A tiny change to what a sketch is given, somewhat larger than any difference in rounding.
struct Nudge {
  glm::vec3 place{0};  ///< In elements.
  double time = 0;     ///< As a share of the time.
};

/// A reference from another driver's results, which `compute` gives.
///
/// Two right drivers round differently, and a sketch can magnify that without bound, at an edge or in a
/// fractal. So each number's tolerance is a fixed part, plus a multiple of how far nudges move that very
/// number.
Reference reference_from(const std::function<Array(const Nudge&)>& compute);

}  // namespace clscope::sketch
