#pragma once

#include "scenes/scene.hpp"

namespace clscope::volume {

const Scene& scene();

}  // namespace clscope::volume
