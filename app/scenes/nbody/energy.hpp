#pragma once

#include "compute/device.hpp"
#include "core/stop.hpp"

namespace clscope::nbody {

/// Kinetic plus potential energy, at the time of the bodies' velocities. It costs about as much as a step,
/// and may run on any thread beside one.
double total_energy(Device& device, const Array& state, Progress& progress);

}  // namespace clscope::nbody
