#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scenes/scene.hpp"

namespace clscope {

// The built-in scenes. Each is defined in the folder of its name.
namespace deformer {
const Scene& scene();
}
namespace nlm {
const Scene& scene();
}
namespace volume {
const Scene& scene();
}
namespace nbody {
const Scene& scene();
}
namespace matmul {
const Scene& scene();
}
namespace vecadd {
const Scene& scene();
}
namespace alu {
const Scene& scene();
}

/// Every built-in scene, in the order of the keys 1 to 9.
const std::vector<const Scene*>& all_scenes();

/// A copy of `text` that lives as long as the process.
std::string_view lasting_text(std::string text);

/// A built-in scene, an example sketch, or the sketch that a .cl file holds now. Throws UsageError.
const Scene& find_scene(std::string_view name);

// These check what the rest of the program assumes about a scene. A mistake would otherwise look like a
// driver's crash, or pass with an empty picture. Both throw DeviceError.

void require_complete(const Scene& scene);

/// Whether the workload shows the arrays that this kind of view takes.
void require_drawable(ViewKind view, const Workload& workload);

}  // namespace clscope
