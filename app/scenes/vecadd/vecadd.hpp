#pragma once

#include "scenes/scene.hpp"

namespace clscope::vecadd {

const Scene& scene();

}  // namespace clscope::vecadd
