#pragma once

#include <cstddef>

#include "core/array.hpp"

namespace clscope {

/// A brick is a cube of voxels with this side, or less at the volume's far faces.
constexpr int kBrickSide = 8;

/// The highest voxel in each brick of a volume of halves or floats, as floats. A NaN counts as plus or minus
/// infinity, by its sign.
Array find_brick_maxima(const Layout& volume, const std::byte* voxels);

}  // namespace clscope
