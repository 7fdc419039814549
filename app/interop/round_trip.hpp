#pragma once

#include "interop/exchange.hpp"

namespace clscope {

using OnStep = std::function<void(const char* doing)>;

/// Sends random bytes from OpenCL into each kind of OpenGL object, twice, and reads them back there.
/// Throws DeviceError, or the driver's cl::Error, unless all arrive. A driver may also end the process.
/// `on_step` is told what is about to be done: "sending data".
void prove_round_trip(
    const Device& device, const Route& route, const OnStep& on_step = [](const char*) {});

}  // namespace clscope
