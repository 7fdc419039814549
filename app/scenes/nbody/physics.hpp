#pragma once

#include "core/sources.hpp"

namespace clscope::nbody {

// As powers of two, the time step and the softening are exact in float32.
constexpr int kStepsPerUnit = 32;
constexpr int kSofteningsPerUnit = 8;

constexpr double kTimeStep = 1.0 / kStepsPerUnit;
/// Gravity acts as if any two bodies were also this far apart in a fourth direction.
constexpr double kSoftening = 1.0 / kSofteningsPerUnit;

/// The most bodies that pull on one work-item in one launch. A work-group then takes well under a second on a
/// CPU, and stays below the 65,535 loop trips after which llvmpipe gives up.
constexpr int kLargestBatch = 32768;

/// What cl/nbody/gravity.cl needs.
inline Defines physics_defines() {
  return {{"STEPS_PER_UNIT", kStepsPerUnit}, {"SOFTENINGS_PER_UNIT", kSofteningsPerUnit}};
}

}  // namespace clscope::nbody
