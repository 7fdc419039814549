#pragma once

#include "scenes/scene.hpp"

namespace clscope::matmul {

const Scene& scene();

}  // namespace clscope::matmul
