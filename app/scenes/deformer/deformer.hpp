#pragma once

#include "scenes/scene.hpp"

namespace clscope::deformer {

const Scene& scene();

}  // namespace clscope::deformer
