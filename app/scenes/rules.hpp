#pragma once

#include "scenes/scene.hpp"

// What the rest of the program takes for granted about a scene. A slip would otherwise look like a driver's
// crash, or pass with an empty picture. Both throw DeviceError.
namespace clscope {

void require_complete(const Scene& scene);

/// Whether the workload shows the arrays that this kind of view takes.
void require_drawable(ViewKind view, const Workload& workload);

}  // namespace clscope
