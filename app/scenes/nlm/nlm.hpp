#pragma once

#include "scenes/scene.hpp"

namespace clscope::nlm {

const Scene& scene();

}  // namespace clscope::nlm
