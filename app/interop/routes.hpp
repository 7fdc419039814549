#pragma once

#include <vector>

#include "interop/exchange.hpp"

namespace clscope {

/// cl_khr_gl_sharing. The device must have been opened with sharing_properties(). Its narrower routes copy 3D
/// textures, or all textures.
extern const Route kShareRoute;

/// The context properties that tie OpenCL to the current GLX, EGL or WGL context.
std::vector<cl_context_properties> sharing_properties();

/// Memory that Vulkan allocates and both OpenCL and OpenGL import. Unlike sharing, it does not depend on the
/// window system.
extern const Route kExternalRoute;

/// Whether the OpenCL driver lists its half of that route. Intel's and AMD's do not.
bool imports_memory(const DeviceInfo& device);

/// Through host memory. It works with any pair of drivers.
extern const Route kCopyRoute;

/// For outputs that are all hidden, and so stay with OpenCL. It makes no OpenGL call.
extern const Route kOpenClOnly;

/// An exchange that sends the outputs for which `is_copied` holds through `copy`, and the rest through
/// `share`.
std::unique_ptr<Exchange> open_split(Route::Open share, Route::Open copy, bool (*is_copied)(Use),
                                     const Device& device, const std::vector<Output>& outputs, int frames);

using OnStep = std::function<void(const char* doing)>;

/// Sends random bytes from OpenCL into each kind of OpenGL object, twice, and reads them back there.
/// Throws DeviceError, or the driver's cl::Error, unless all arrive. A driver may also end the process.
/// `on_step` is told what is about to be done: "sending data".
void prove_round_trip(
    const Device& device, const Route& route, const OnStep& on_step = [](const char*) {});

/// The milliseconds that a small frame takes from OpenCL to OpenGL on each of these routes, which must work.
/// They take turns, so that a busy moment slows all alike.
std::vector<double> time_round_trips(const Device& device, const std::vector<const Route*>& routes);

}  // namespace clscope
