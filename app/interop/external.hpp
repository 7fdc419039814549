#pragma once

#include "interop/exchange.hpp"

namespace clscope {

/// Memory that Vulkan allocates and both OpenCL and OpenGL import. Unlike sharing, it does not depend on the
/// window system.
extern const Route kExternalRoute;

}  // namespace clscope
