#pragma once

#include <climits>

#include "core/array.hpp"

namespace clscope {

/// Nested gyroid lattices around a core, in a shell that is cut open like a geode, with values between 0 and
/// 1. It has structure from the whole object down to single voxels, and grain up to the faces, so that no
/// misplaced voxel goes unseen. Every size shows the same object, stretched to fit, and the same size always
/// gives the same bytes. `scalar` is kF16 or kF32. The last two arguments take a slab of it.
Array built_in_volume(Extent size, Scalar scalar, int first_plane = 0, int most_planes = INT_MAX);

}  // namespace clscope
