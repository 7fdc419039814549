#pragma once

#include "scenes/scene.hpp"

namespace clscope::nbody {

const Scene& scene();

}  // namespace clscope::nbody
