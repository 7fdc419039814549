#pragma once

#include <string_view>
#include <vector>

#include "graphics/view.hpp"

// What the window writes over a volume.
namespace clscope::volume_view {

/// The patient's sides, if the file names them, and the colour bar's numbers.
std::vector<Caption> captions(std::string_view subject, Storages data, const Settings& look, Extent canvas);

/// The voxel at a position on a slice.
Probe probe(glm::dvec2 position, Storages data, const Settings& look, Extent canvas);

}  // namespace clscope::volume_view
