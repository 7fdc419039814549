#pragma once

#include <string_view>
#include <vector>

#include "scenes/scene.hpp"

namespace clscope {

/// Every scene, in the order of the keys 1 to 9.
const std::vector<const Scene*>& all_scenes();

/// Throws UsageError for an unknown name.
const Scene& find_scene(std::string_view name);

}  // namespace clscope
