#pragma once

#include "core/check.hpp"

namespace clscope::volume {

/// What lies beyond the faces: the nearest voxel, or zeros.
enum class Edge { kClamp, kZero };

/// `input` after `passes` 3x3x3 box blurs, each summed in float32 and stored in the input's format.
/// The reference refers to `input`. docs/volume.md derives its tolerance.
Reference blur_reference(const Array& input, int passes, Edge edge);

}  // namespace clscope::volume
