#pragma once

#include "scenes/scene.hpp"

namespace clscope::alu {

const Scene& scene();

}  // namespace clscope::alu
